/* Programs that rotate their profile. Each rotation writes part.N.pprof. */
#include "scenario.h"
#include "ticks.h"

#include <mcount.h>
#include <sys/stat.h>

static UNPROFILED void rotate(void)
{
    static int count;
    char name[32];
    CHECK(snprintf(name, sizeof name, "part.%d.pprof", count++) > 0);
    CHECK(mcount_rotate(name) == 0);
}

SCENARIO(fail_then_make_folder)
{
    burn(0.4);
    CHECK(mcount_rotate(NULL) == -1);
    CHECK(mkdir("later", 0777) == 0);
}

INTACT void burn_to_a_tick(long long since)
{
    BURN_TO_A_TICK(since);
}

/* A rotation reads the thread's clock, and time that no tick meets for long is rightly unknown. So
 * one must come in every four windows. These vary in length, so as not to keep step with it. */
SCENARIO(rotate_often)
{
    double before = thread_seconds();
    long long ticked = ticked_ns();
    double writing = 0;
    unsigned seed = 1;
    REPEAT (400) {
        burn(0.0005 + 0.001 * rand_r(&seed) / RAND_MAX);
        if (repeat_ % 4 == 3) {
            burn_to_a_tick(ticked);
            ticked = ticked_ns();
        }
        writing -= thread_seconds();
        rotate();
        writing += thread_seconds();
    }
    printf("%f %f\n", thread_seconds() - before, writing);
}

/* Prints the most milliseconds that the long span can have in the second and the third file. */
SCENARIO(span_across_rotations)
{
    MCOUNT_SPAN_BEGIN("long", "its text");
    MCOUNT_SPAN_BEGIN("short", NULL);
    usleep(100000);
    MCOUNT_SPAN_END();
    double first = seconds_on(CLOCK_MONOTONIC);
    rotate();
    usleep(100000);
    double second = seconds_on(CLOCK_MONOTONIC);
    rotate();
    printf("%f\n", (seconds_on(CLOCK_MONOTONIC) - first) * 1000);
    usleep(100000);
    MCOUNT_SPAN_END();
    printf("%f\n", (seconds_on(CLOCK_MONOTONIC) - second) * 1000);
    usleep(300000);
    rotate();
}

static void *mark(void *unused)
{
    MCOUNT_MARK("here", NULL);
    return unused;
}

/* More labels and threads in all than there is room for at once. One block outlives them all. */
SCENARIO(many_names)
{
    MCOUNT_LABEL_PUSH("the first label");
    void *volatile block = malloc(1000);
    MCOUNT_LABEL_POP();
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 30000; i++) {
            char name[32];
            CHECK(snprintf(name, sizeof name, "label %d.%d", round, i) > 0);
            MCOUNT_LABEL_PUSH(name);
            MCOUNT_MARK_STACK("labelled", NULL);
            MCOUNT_LABEL_POP();
        }
        REPEAT (2000)
            run_thread(mark, NULL);
        rotate();
    }
    free(block);
}

SCENARIO(many_threads)
{
    REPEAT (5000)
        run_thread(mark, NULL);
}
