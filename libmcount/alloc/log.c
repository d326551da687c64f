#include "libmcount/alloc/log.h"

#include "libmcount/alloc/allocator.h"
#include "libmcount/alloc/exports.h"
#include "libmcount/base/hash.h"
#include "libmcount/module/files.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

THREAD_LOCAL struct log_thread log_thread;
struct heap_filter log_filter;
bool log_realloc_is_plain;

static const struct heap_log *runtime;
static bool has_asked;

/* Without a new seed, all the children of a server would pick the same blocks. */
static void reseed_child(void)
{
    log_thread.picker = (struct picker){0};
}

static bool try_realloc(void)
{
    size_t before = log_progress();
    void *small = allocator.realloc(NULL, 1);
    void *large = allocator.realloc(small, 4096);
    allocator.free(large ? large : small);
    return log_progress() == before;
}

/* The library whose malloc comes before ours, unless that passes its calls on to us. `mcount
 * report` finds an allocator in the executable. */
static const struct link_map *find_rival(void)
{
    const struct link_map *first = files_defining(files_executable(), "malloc");
    if (!files_own() || first == files_own() || first == files_executable())
        return NULL;
    size_t before = log_progress();
    free(malloc(1));
    return log_progress() == before ? first : NULL;
}

__attribute__((constructor)) static void connect_to_runtime(void)
{
    /* What these allocate is not the program's. */
    size_t left = log_thread.picker.left;
    int errno_before = errno;
    log_thread.picker.left = SIZE_MAX;
    allocator_find_all();
    log_realloc_is_plain = try_realloc();
    pthread_atfork(NULL, NULL, reseed_child);
    STORE(runtime, __mcount_heap_v1(&log_filter, true));
    const struct link_map *rival = runtime ? find_rival() : NULL;
    if (rival)
        __mcount_heap_missed_v1(rival->l_name);
    else if (runtime)
        exports_redirect();
    STORE(has_asked, true);
    errno = errno_before;
    log_thread.picker.left = left;
}

static uint64_t make_seed(void)
{
    struct timespec now = {0, 0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return hash_mix(hash_mix((uint64_t)now.tv_nsec, (uintptr_t)&now), (uint64_t)now.tv_sec) | 1;
}

__attribute__((noinline)) void *log_weigh(void *block, size_t size)
{
    struct picker *picker = &log_thread.picker;
    log_thread.weighed++;
    /* Other libraries' constructors come before ours. The runtime may have started for them, but
     * cannot be started from here: it takes locks that malloc's caller may hold. */
    bool is_final = LOAD(has_asked);
    if (!is_final && !LOAD(runtime))
        SWAP_IF(runtime, NULL, __mcount_heap_v1(&log_filter, false));
    if (is_final && !LOAD(runtime))
        picker->left = SIZE_MAX;
    if (!LOAD(runtime) || !block)
        return block;
    if (!picker->random)
        picker_seed(picker, make_seed(), runtime->mean_bytes);
    struct pick pick = picker_weigh(picker, size, runtime->mean_bytes);
    if (pick.objects > 0 || pick.bytes > 0)
        runtime->allocated((uintptr_t)block, pick.objects, pick.bytes, (uintptr_t)log_weigh);
    return block;
}

bool log_release(void *block, struct heap_receipt *receipt)
{
    return block && runtime && runtime->released((uintptr_t)block, receipt);
}

void log_keep(const struct heap_receipt *receipt)
{
    runtime->kept(receipt);
}
