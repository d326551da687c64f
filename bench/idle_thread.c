/* Preloaded, it gives a program a second thread, which only sleeps. MCOUNT_PATCH then counts as it
 * does in any program with threads. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static void *sleep_on(void *unused)
{
    while (pause() != 0)
        continue;
    return unused;
}

static __attribute__((constructor)) void start(void)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, sleep_on, NULL) != 0)
        abort();
}
