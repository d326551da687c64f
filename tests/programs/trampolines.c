/* Busy direct calls under MCOUNT_PATCH. Each scenario prints how often it made its call. */
#include "rewritten.h"
#include "scenario.h"
#include "two_children.h"

#include <dlfcn.h>
#include <mcount.h>
#include <stdatomic.h>

enum { PATIENCE_SECONDS = 20, WORKERS = 3 };

/* It has arguments to keep, and a frame to make. */
INTACT long callee(long a, long b, double c)
{
    volatile long locals[40];
    locals[a] = b;
    leaf();
    return locals[a] + (long)c;
}

__attribute__((aligned(128))) INTACT long site(void)
{
    static volatile long one = 1;
    return callee(one, 2 * one, (double)one) - 3;
}

static UNPROFILED long redirect(const struct code *code)
{
    long calls = call_until_rewritten(code, PATIENCE_SECONDS);
    CHECK(is_rewritten(code));
    return calls;
}

static UNPROFILED long call_site(long times)
{
    REPEAT (times)
        CHECK(site() == 0);
    return times;
}

SCENARIO(plain)
{
    struct code code = code_of(site);
    long calls = redirect(&code);
    printf("%ld\n", calls + call_site(100000));
}

SCENARIO(never_rewritten)
{
    struct code code = code_of(site);
    printf("%ld\n", call_until_rewritten(&code, 0.2));
    CHECK(!is_rewritten(&code));
}

#ifndef PRELOADED
static void *call_in_thread(void *unused)
{
    call_site(1000);
    return unused;
}

/* Prints the calls of the last profile and of each child's. `first` gets 100,000. */
SCENARIO(controlled)
{
    struct code code = code_of(site);
    redirect(&code);
    mcount_reset();
    call_site(100000);
    CHECK(mcount_rotate("first") == 0);
    long calls = call_site(10);
    mcount_pause();
    call_site(100000);
    mcount_resume();
    calls += call_site(100);
    calls += redirect(&code);
    REPEAT (20)
        run_thread(call_in_thread, NULL);
    call_in_two_children(call_site, 7000);
    printf("%ld\n", calls + 20000);
}

static atomic_bool is_over;
static atomic_long calls_made;

static long (*in_library)(void);

static void *run_through(void *unused)
{
    for (; !is_over; calls_made += 1000)
        REPEAT (1000)
            CHECK(in_library() == 0);
    return unused;
}

static UNPROFILED void call_in_handler(int number)
{
    (void)number;
    CHECK(in_library() == 0);
    calls_made++;
}

/* Each dlclose puts the calls of a library without notice back, while threads run through them.
 * The second argument is the function that changes. */
SCENARIO(rewritten_under_threads)
{
    void *library = dlopen(arguments[0], RTLD_NOW);
    struct code changing = code_of(dlsym(library, arguments[1]));
    in_library = (long (*)(void))dlsym(library, "checked_call");
    pthread_t workers[WORKERS];
    set_handler(SIGUSR1, call_in_handler, 0);
    for (int i = 0; i < WORKERS; i++)
        workers[i] = start_thread(run_through, NULL);
    for (int round = 0; round < 40; round++) {
        while (!is_rewritten(&changing)) {
            CHECK(pthread_kill(workers[round % WORKERS], SIGUSR1) == 0);
            usleep(200);
        }
        CHECK(dlclose(dlopen(NULL, RTLD_NOW)) == 0);
    }
    is_over = 1;
    for (int i = 0; i < WORKERS; i++)
        CHECK(pthread_join(workers[i], NULL) == 0);
    printf("%ld\n", (long)calls_made);
}
#endif

static UNPROFILED void *symbol(void *library, const char *name)
{
    void *address = dlsym(library, name);
    CHECK(address);
    return address;
}

/* The rest use call_sites.S, in the libraries that the arguments name, or in the executable. */

SCENARIO(across_cache_lines)
{
    long calls = 0;
    for (void **site = symbol(dlopen(arguments[0], RTLD_NOW), "sites_across_lines"); *site;
         site++) {
        struct code code = code_of(*site);
        calls += redirect(&code);
        calls += call_until_rewritten(&code, PATIENCE_SECONDS);
    }
    printf("%ld\n", calls);
}

SCENARIO(left_alone)
{
    struct code code = code_of(symbol(RTLD_DEFAULT, arguments[0]));
    printf("%ld\n", call_until_rewritten(&code, 0.2));
    CHECK(!is_rewritten(&code));
}

SCENARIO(libraries_in_turn)
{
    for (char **path = arguments; *path; path++) {
        void *library = dlopen(*path, RTLD_NOW);
        struct code code = code_of(symbol(library, "checked_call"));
        long calls = redirect(&code);
        printf("%s %ld\n", *path, calls + call_until_rewritten(&code, PATIENCE_SECONDS));
        CHECK(dlclose(library) == 0);
    }
}
