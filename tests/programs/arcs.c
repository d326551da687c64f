/* Many arcs, and memory. */
#include "grid.h"
#include "scenario.h"

#include <fcntl.h>
#include <sys/resource.h>

void *three_rounds(void *unused)
{
    REPEAT (3)
        call_grid(0, GRID_SIZE);
    return unused;
}

SCENARIO(in_two_threads)
{
    pthread_t other = start_thread(three_rounds, NULL);
    three_rounds(NULL);
    pthread_join(other, NULL);
}

SCENARIO(out_of_memory)
{
    call_grid(0, 1);
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){0, 0}) == 0);
    call_grid(1, GRID_SIZE);
}

static long mapped_pages(void)
{
    char text[100] = "";
    int fd = open("/proc/self/statm", O_RDONLY);
    CHECK(read(fd, text, sizeof text - 1) > 0);
    close(fd);
    return strtol(text, NULL, 10);
}

void *one_site(void *unused)
{
    call_grid(0, 1);
    return unused;
}

/* Prints how many pages 3000 more threads have added. */
SCENARIO(many_threads_in_turn)
{
    REPEAT (100)
        run_thread(one_site, NULL);
    long before = mapped_pages();
    REPEAT (3000)
        run_thread(one_site, NULL);
    printf("%ld\n", mapped_pages() - before);
}
