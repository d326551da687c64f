/* glibc's entry points and <mcount.h>, called by the program. */
#include "scenario.h"

#include <mcount.h>
#include <stdatomic.h>
#include <sys/stat.h>

void monstartup(unsigned long low, unsigned long high);
void moncontrol(int mode);
void _mcleanup(void);

/* Runs a script: a number is that many calls of leaf, and a word names a function. */
SCENARIO(script)
{
    for (char **word = arguments; *word; word++) {
        if (strcmp(*word, "monstartup") == 0)
            monstartup((unsigned long)leaf, (unsigned long)main);
        else if (strcmp(*word, "off") == 0 || strcmp(*word, "on") == 0)
            moncontrol(strcmp(*word, "on") == 0);
        else if (strcmp(*word, "mcleanup") == 0)
            _mcleanup();
        else if (strcmp(*word, "pause") == 0)
            mcount_pause();
        else if (strcmp(*word, "resume") == 0)
            mcount_resume();
        else if (strcmp(*word, "reset") == 0)
            mcount_reset();
        else if (strcmp(*word, "dump") == 0)
            CHECK(mcount_dump(NULL) == 0);
        else if (strncmp(*word, "dump=", 5) == 0)
            printf("%s\n", mcount_dump(*word + 5) == 0 ? "done" : strerror(errno));
        else if (strncmp(*word, "rotate=", 7) == 0)
            printf("%s\n", mcount_rotate(*word + 7) == 0 ? "done" : strerror(errno));
        else if (strncmp(*word, "cd=", 3) == 0)
            CHECK(mkdir(*word + 3, 0777) == 0 && chdir(*word + 3) == 0);
        else if (strncmp(*word, "env=", 4) == 0)
            CHECK(putenv(*word + 4) == 0);
        else if (strcmp(*word, "burn") == 0)
            burn(0.3);
        else if (strcmp(*word, "kill") == 0)
            kill(getpid(), SIGKILL);
        else
            call_leaf(strtol(*word, NULL, 10));
        KEEP();
    }
}

SCENARIO(mcleanup_as_handler)
{
    call_leaf(5);
    set_handler(SIGUSR1, (void (*)(int))_mcleanup, 0);
    kill(getpid(), SIGUSR1);
    kill(getpid(), SIGKILL);
}

static pthread_barrier_t barrier;

void *three_rounds(void *unused)
{
    REPEAT (3) {
        pthread_barrier_wait(&barrier);
        call_leaf(100);
        pthread_barrier_wait(&barrier);
    }
    return unused;
}

SCENARIO(pause_reaches_other_threads)
{
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_t other = start_thread(three_rounds, NULL);
    for (int round = 0; round < 3; round++) {
        (round == 1 ? mcount_pause : mcount_resume)();
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
    }
    pthread_join(other, NULL);
}

static atomic_bool done;
static atomic_long calls;

void *busy(void *unused)
{
    for (; !done; calls += 100)
        call_leaf(100);
    return unused;
}

void rotate_in_handler(int number)
{
    static char name[] = "part.aa";
    (void)number;
    CHECK(mcount_rotate(name) == 0);
    if (name[6]++ == 'z') {
        name[6] = 'a';
        name[5]++;
    }
}

/* Prints how often leaf was called. */
SCENARIO(rotate_while_threads_run)
{
    set_handler(SIGUSR1, rotate_in_handler, 0);
    pthread_t threads[] = {start_thread(busy, NULL), start_thread(busy, NULL)};
    REPEAT (60) {
        pthread_kill(threads[0], SIGUSR1);
        usleep(2000);
    }
    done = 1;
    pthread_join(threads[0], NULL);
    pthread_join(threads[1], NULL);
    printf("%ld\n", calls);
}

SCENARIO(serve)
{
    if (arguments[0])
        block_all_signals();
    call_leaf(1000);
    puts("ready");
    for (;;)
        pause();
}

void *outlive_main(void *unused)
{
    usleep(200000);
    call_leaf(10);
    return unused;
}

SCENARIO(main_thread_exits)
{
    start_thread(outlive_main, NULL);
    pthread_exit(NULL);
}

SCENARIO(child_is_killed)
{
    pid_t child = fork();
    if (child == 0) {
        char name[32];
        CHECK(snprintf(name, sizeof name, "gmon.out.%d", getpid()) > 0);
        call_leaf(30);
        REPEAT (2) { /* the second file is begun after the calls */
            unlink(name);
            while (access(name, F_OK) != 0)
                usleep(1000);
        }
        kill(getpid(), SIGKILL);
    }
    CHECK(WTERMSIG(wait_for(child)) == SIGKILL);
}
