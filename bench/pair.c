/* pair ROUNDS BASE OTHER [ARGUMENTS...]
 *
 * Runs two programs in turn, in alternating order, and prints the medians of: OTHER's CPU time over
 * BASE's next to it, the difference in milliseconds, OTHER's CPU seconds, and OTHER's peak memory
 * less BASE's in KiB. A shared machine's speed drifts too much to compare runs that are far apart.
 * With TOGETHER set the two run at the same time. Pinned to one core they then meet the same drift,
 * which shows differences of 1%; but they share its caches.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ROUNDS = 1001, FIGURES = 4 };

struct cost {
    double seconds, kib;
};

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static pid_t start(char *program, char **words)
{
    words[0] = program;
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execv(program, words);
        _exit(127);
    }
    return child;
}

static struct cost finish(pid_t child, const char *program)
{
    int status = -1;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) < 0 || status != 0) {
        fprintf(stderr, "pair: %s failed with wait status %d\n", program, status);
        exit(1);
    }
    return (struct cost){seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime),
                         (double)usage.ru_maxrss};
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int count, char **words)
{
    static double figures[FIGURES][MOST_ROUNDS];
    long rounds = count >= 4 ? strtol(words[1], NULL, 10) : 0;
    if (rounds < 1 || rounds > MOST_ROUNDS) {
        fprintf(stderr, "usage: pair ROUNDS BASE OTHER [ARGUMENTS...], 1 to %d rounds\n",
                MOST_ROUNDS);
        return 2;
    }
    char *programs[] = {words[2], words[3]};
    for (long round = 0; round < rounds; round++) {
        struct cost costs[2];
        long first = round % 2;
        long second = 1 - first;
        pid_t earlier = start(programs[first], words + 3);
        pid_t later = getenv("TOGETHER") ? start(programs[second], words + 3) : 0;
        costs[first] = finish(earlier, programs[first]);
        costs[second] =
            finish(later ? later : start(programs[second], words + 3), programs[second]);
        figures[0][round] = costs[1].seconds / costs[0].seconds;
        figures[1][round] = (costs[1].seconds - costs[0].seconds) * 1e3;
        figures[2][round] = costs[1].seconds;
        figures[3][round] = costs[1].kib - costs[0].kib;
    }
    for (int figure = 0; figure < FIGURES; figure++) {
        qsort(figures[figure], (size_t)rounds, sizeof(double), compare);
        printf("%f%c", figures[figure][rounds / 2], figure + 1 < FIGURES ? ' ' : '\n');
    }
    return 0;
}
