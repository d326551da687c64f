/* soak SECONDS LIBRARY: every feature at once. Prints its memory ten times, then its calls of leaf.
 */
#include <dlfcn.h>
#include <mcount.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALLS = 20000, HELD_BLOCKS = 1000 };

static atomic_long leaf_calls;
static atomic_int is_over;
static void *_Atomic held[HELD_BLOCKS];

static void require(int holds)
{
    if (!holds)
        abort();
}

void leaf(void)
{
    __asm__ volatile("");
}

void work(void)
{
    for (int i = 0; i < CALLS; i++)
        leaf();
    leaf_calls += CALLS;
}

static void *serve(void *number)
{
    char name[32];
    long request = (long)number;
    snprintf(name, sizeof name, "request %ld", request % 500);
    MCOUNT_THREAD_NAME(name);
    MCOUNT_LABEL(name);
    MCOUNT_SPAN_BEGIN("request", name);
    work();
    free(atomic_exchange(&held[request % HELD_BLOCKS], malloc(request % 100 * 1000)));
    MCOUNT_BUCKET_ENTER("tidying");
    work();
    MCOUNT_BUCKET_LEAVE();
    MCOUNT_MARK_STACK("done", NULL);
    MCOUNT_SPAN_END();
    return NULL;
}

static void *churn(void *path)
{
    for (long request = 0; !is_over; request++) {
        pthread_t thread;
        require(pthread_create(&thread, NULL, serve, (void *)request) == 0);
        void *library = request % 10 ? NULL : dlopen(path, RTLD_NOW);
        if (library) {
            ((void (*)(void (*)(void)))dlsym(library, "in_module"))(work);
            dlclose(library);
        }
        require(pthread_join(thread, NULL) == 0);
        usleep(1000);
    }
    return NULL;
}

static void fork_a_worker(void)
{
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        work();
        _exit(0);
    }
    require(waitpid(child, &status, 0) == child && status == 0);
    leaf_calls += CALLS;
}

static long resident_kib(void)
{
    char line[100] = "";
    char *rest = line;
    FILE *sizes = fopen("/proc/self/statm", "r");
    require(sizes && fgets(line, sizeof line, sizes) && fclose(sizes) == 0);
    strtol(line, &rest, 10);
    return strtol(rest, NULL, 10) * (sysconf(_SC_PAGESIZE) / 1024);
}

int main(int count, char **words)
{
    pthread_t threads[2];
    require(count == 3);
    long seconds = strtol(words[1], NULL, 10);
    for (int i = 0; i < 2; i++)
        require(pthread_create(&threads[i], NULL, churn, words[2]) == 0);
    for (long second = 1; second <= seconds; second++) {
        char name[40];
        sleep(1);
        fork_a_worker();
        raise(SIGUSR2);
        snprintf(name, sizeof name, "part%ld.pprof", second);
        require(second % 5 || mcount_rotate(name) == 0);
        if (second * 10 / seconds > (second - 1) * 10 / seconds)
            printf("%ld ", resident_kib());
    }
    is_over = 1;
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    printf("\n%ld\n", leaf_calls);
    return 0;
}
