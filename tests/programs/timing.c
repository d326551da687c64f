/* Known amounts of CPU time. */
#include "kernel.h"
#include "scenario.h"

#include <sys/resource.h>
#include <sys/time.h>

SCENARIO(plain)
{
    call_leaf(10);
    burn(0.4);
}

void *heavy(void *unused)
{
    BURN(0.3);
    return unused;
}

UNPROFILED void *never_reaches_the_hook(void *unused)
{
    BURN(0.2);
    return unused;
}

SCENARIO(threads)
{
    pthread_t others[] = {start_thread(heavy, NULL), start_thread(heavy, NULL),
                          start_thread(never_reaches_the_hook, NULL)};
    usleep(200000);
    for (int i = 0; i < 3; i++)
        pthread_join(others[i], NULL);
}

void *brief(void *seconds)
{
    BURN(*(double *)seconds);
    return NULL;
}

/* Prints the time that they used: a burn overshoots, and these are short. */
SCENARIO(short_threads)
{
    double before = (double)clock() / CLOCKS_PER_SEC - thread_seconds();
    for (int i = 0; i < 800; i++)
        run_thread(brief, &(double){0.001 + 0.0002 * (i % 11)});
    printf("%f\n", (double)clock() / CLOCKS_PER_SEC - thread_seconds() - before);
}

static void leave(int number)
{
    _exit(number != SIGVTALRM);
}

SCENARIO(one_instruction)
{
    set_handler(SIGVTALRM, leave, 0);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {1, 500000}}, NULL);
    for (;;)
        KEEP();
}

SCENARIO(no_timer)
{
    CHECK(setrlimit(RLIMIT_SIGPENDING, &(struct rlimit){0, 0}) == 0);
    run_thread(heavy, NULL);
    call_leaf(10);
}

SCENARIO(blocked_behind_our_back)
{
    set_real_mask(UINT64_MAX);
    burn(0.3);
}

#ifdef PADDING_BYTES
#define STRING(value) STRING_(value)
#define STRING_(value) #value
__asm__(".pushsection .text.padding, \"ax\"\n.zero " STRING(PADDING_BYTES) "\n.popsection");
#endif
