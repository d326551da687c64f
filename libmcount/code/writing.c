#include "libmcount/code/writing.h"

#include "libmcount/base/arithmetic.h"

#include <sys/mman.h>

enum { MEMBARRIER_SYNC_CORES = 1 << 5, MEMBARRIER_REGISTER_SYNC_CORES = 1 << 6 };

/* Runs of pages that are writable now. One is listed first, so that a child which another thread
 * forks meanwhile can close it too. */
static struct code_range open_pages[64];
static size_t open_count;

bool writing_start(void)
{
    /* A forked child inherits the registration. */
    return SYS(membarrier, MEMBARRIER_REGISTER_SYNC_CORES) == 0;
}

static int protect(struct code_range pages, int protection)
{
    return (int)SYS(mprotect, pages.low, pages.high - pages.low,
                    PROT_READ | PROT_EXEC | protection);
}

int writing_open(const struct image *image, uintptr_t address, size_t size)
{
    struct code_range pages =
        segment_pages(&(struct code_segment){.code = {address, address + size}}, 0);
    if (image && image_readable_segment(image, address - image->bias)->p_flags & PF_W)
        return protect(pages, PROT_WRITE);
    struct code_range *run = NULL;
    for (struct code_range *old = open_pages; old < open_pages + open_count; old++) {
        if (old->low <= pages.low && pages.high <= old->high)
            return 0;
        run = old->low <= pages.high && pages.low <= old->high ? old : run;
    }
    if (run) {
        *run = (struct code_range){least(run->low, pages.low), greatest(run->high, pages.high)};
    } else {
        if (open_count == COUNT_OF(open_pages))
            writing_close();
        open_pages[open_count] = pages;
        STORE(open_count, open_count + 1);
    }
    int result = protect(pages, PROT_WRITE);
    if (result < 0)
        writing_close();
    return result;
}

void writing_close(void)
{
    for (; open_count > 0; STORE(open_count, open_count - 1))
        protect(open_pages[open_count - 1], 0);
}

void writing_publish(void)
{
    SYS(membarrier, MEMBARRIER_SYNC_CORES);
}
