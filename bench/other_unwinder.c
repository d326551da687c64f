/* Preloaded, it walks the stack at each SIGPROF with libgcc's unwinder, or with libunwind's. */
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>

#ifdef WITH_LIBUNWIND
#define UNW_LOCAL_ONLY
#include <libunwind.h>
#define WALK unw_backtrace
#else
#include <execinfo.h>
#define WALK backtrace
#endif

static void sample(int number)
{
    void *frames[128];
    (void)number;
    WALK(frames, 128);
}

__attribute__((constructor)) static void start(void)
{
    static char stack[256 << 10];
    struct timeval every = {0, 1000};
    sample(0); /* the first walk loads and allocates */
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    sigaction(SIGPROF,
              &(struct sigaction){.sa_handler = sample, .sa_flags = SA_RESTART | SA_ONSTACK}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){every, every}, NULL);
}
