/* Allocations of known sizes. */
#include "scenario.h"

#include <malloc.h>
#include <mcount.h>
#include <stdint.h>
#include <sys/mman.h>

static void *volatile kept;
static volatile size_t too_much = SIZE_MAX - 100000;

#define ALLOCATOR(name, expression) \
    INTACT void *name(void)         \
    {                               \
        kept = (expression);        \
        CHECK(kept);                \
        return kept;                \
    }

static inline UNPROFILED void *aligned_by_posix(void)
{
    void *block = NULL;
    CHECK(posix_memalign(&block, 64, 500) == 0 && (uintptr_t)block % 64 == 0);
    return block;
}

ALLOCATOR(by_malloc, malloc(100))
ALLOCATOR(by_calloc, calloc(2, 100))
ALLOCATOR(by_realloc, realloc(malloc(1), 299))
ALLOCATOR(by_reallocarray, reallocarray(NULL, 4, 100))
ALLOCATOR(by_posix_memalign, aligned_by_posix())
ALLOCATOR(by_aligned_alloc, aligned_alloc(8, 600))
ALLOCATOR(by_memalign, memalign(128, 700))
ALLOCATOR(by_valloc, valloc(800))
ALLOCATOR(by_libc, strdup(program))

/* Each way three times, of which two are freed. */
SCENARIO(every_way)
{
    void *(*ways[])(void) = {by_malloc,       by_calloc,         by_realloc,
                             by_reallocarray, by_posix_memalign, by_aligned_alloc,
                             by_memalign,     by_valloc,         by_libc};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++)
        REPEAT (3)
            free(repeat_ ? ways[i]() : (ways[i](), NULL));
}

#pragma weak free_sized
#pragma weak free_aligned_sized
#pragma weak dallocx
#pragma weak sdallocx
#pragma weak sized_frees
void free_sized(void *block, size_t size);
void free_aligned_sized(void *block, size_t alignment, size_t size);
void dallocx(void *block, int flags);
void sdallocx(void *block, size_t size, int flags);
extern long sized_frees; /* heap_allocator.c counts them */

/* All are allocated first, as a new block at the same address would show that one was freed. */
SCENARIO(freed_with_sizes)
{
    void *plain[] = {by_malloc(), by_malloc(), by_malloc()};
    void *aligned[] = {by_aligned_alloc(), by_aligned_alloc(), by_aligned_alloc()};
    REPEAT (2) {
        free_sized(plain[repeat_], 100);
        free_aligned_sized(aligned[repeat_], 8, 600);
    }
    free_sized(NULL, 0);
    CHECK(!&sized_frees || sized_frees == 4);
}

SCENARIO(freed_with_flags)
{
    void *plain[] = {by_malloc(), by_malloc(), by_malloc()};
    dallocx(plain[0], 0);
    sdallocx(plain[1], 100, 0);
}

SCENARIO(failures)
{
    void *block = by_malloc();
    errno = 0;
    CHECK(!realloc(block, too_much) && errno == ENOMEM);
    CHECK(!(kept = malloc(too_much)) && !(kept = calloc(too_much, 4)));
    errno = 0;
    CHECK(!reallocarray(kept, too_much, 4) && errno == ENOMEM);
    CHECK(posix_memalign(&block, 3, 8) == EINVAL);
    errno = EDOM;
    free(by_calloc());
    CHECK(errno == EDOM);
}

static void *blocks[1000];

void *free_them(void *count)
{
    REPEAT ((long)count)
        free(blocks[repeat_]);
    return NULL;
}

SCENARIO(elsewhere)
{
    REPEAT (1000)
        blocks[repeat_] = by_malloc();
    pid_t child = fork();
    if (child == 0) {
        free_them((void *)1000);
        by_calloc();
        _exit(0);
    }
    CHECK(wait_for(child) == 0);
    printf("%d\n", (int)child);
    run_thread(free_them, (void *)700);
}

SCENARIO(evicted)
{
    for (int i = 0; i < 1000; i++) {
        char name[16];
        CHECK(snprintf(name, sizeof name, "site %d", i) > 0);
        MCOUNT_LABEL(name);
        blocks[i] = by_malloc();
    }
    free_them((void *)900);
}

SCENARIO(in_parts)
{
    by_valloc();
    mcount_reset();
    void *block = by_malloc();
    by_malloc();
    CHECK(mcount_rotate("part.pprof") == 0);
    mcount_pause();
    by_memalign();
    free(block);
    mcount_resume();
    by_calloc();
}

static void spike(void *(*allocate)(void), long count)
{
    REPEAT (count)
        blocks[repeat_] = allocate();
    free_them((void *)count);
}

/* The second spike is the highest, and the third asks for more than it in all. */
SCENARIO(spikes)
{
    by_memalign();
    spike(by_malloc, 20);
    spike(by_calloc, 20);
    REPEAT (10)
        spike(by_valloc, 4);
    pid_t child = fork();
    if (child == 0) {
        spike(by_malloc, 3);
        _exit(0);
    }
    CHECK(wait_for(child) == 0);
    printf("%d\n", (int)child);
}

SCENARIO(spikes_in_parts)
{
    spike(by_valloc, 100);
    mcount_reset();
    by_memalign();
    spike(by_calloc, 20);
    CHECK(mcount_rotate("absent/part.pprof") != 0);
    spike(by_valloc, 2);
    CHECK(mcount_rotate("part.pprof") == 0);
    spike(by_malloc, 5);
}

/* Touches 40 MB that is not the heap's. */
SCENARIO(mapped)
{
    enum { SIZE = 40000000 };
    char *pages = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED);
    memset(pages, 1, SIZE);
    CHECK(munmap(pages, SIZE) == 0);
}

ALLOCATOR(small, malloc(24))
ALLOCATOR(medium, realloc(NULL, 40000))
ALLOCATOR(large, malloc(1000000))

void *briefly(void *unused)
{
    REPEAT (10)
        free(by_valloc());
    return unused;
}

/* The sizes come in a fixed rhythm, which a fixed interval between samples would fall in with. */
SCENARIO(sampled)
{
    REPEAT (2000) {
        for (int i = 0; i < 1064; i++)
            free(small());
        if (repeat_ % 2)
            medium();
        else
            free(medium());
        free(large());
        run_thread(briefly, NULL);
    }
}

/* Each child allocates less than the mean between samples. */
SCENARIO(in_children)
{
    free(small());
    REPEAT (200) {
        pid_t child = fork();
        if (child == 0) {
            medium();
            _exit(0);
        }
        CHECK(wait_for(child) == 0);
    }
}
