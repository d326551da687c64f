#include "crt/mlock.h"

#include "libmcount/base/arithmetic.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"
#include "libmcount/entry/recorder.h"
#include "libmcount/module/module.h"

#include <sys/mman.h>
#include <sys/resource.h>

/* MCL_ONFAULT and MLOCK_ONFAULT, which some C libraries do not define. */
enum { ALL_ON_FAULT = 4, RANGE_ON_FAULT = 1 };

/* One pass over the program's mappings. */
struct pass {
    bool locks, on_fault;
    uint64_t bytes;
};

static uintptr_t read_address(const char **text)
{
    uint64_t address;
    *text = text_read_hexadecimal(*text, &address) + 1;
    return (uintptr_t)address;
}

/* The kernel merges adjacent mappings, so a line may include memory of ours, which is skipped. Like
 * mlockall, this ignores what cannot be locked. */
static void take_mapping(const char *line, void *context)
{
    struct pass *pass = context;
    uintptr_t at = read_address(&line);
    for (uintptr_t end = read_address(&line); at < end;) {
        struct page_range own = pages_own_after(at);
        uintptr_t size = (uintptr_t)excess(least(own.start, end), at);
        pass->bytes += size;
        if (size > 0 && pass->locks && pass->on_fault)
            SYS(mlock2, at, size, RANGE_ON_FAULT);
        else if (size > 0 && pass->locks)
            SYS(mlock, at, size);
        at = own.end;
    }
}

static uint64_t make_pass(struct pass pass)
{
    sys_read_lines("/proc/thread-self/maps", take_mapping, &pass);
    return pass.bytes;
}

/* Counts the segments of libmcount.so as the runtime's memory, so that they are not locked. */
static void adopt_own_file(void)
{
    static flag is_done;
    struct image image;
    const struct module *own = modules_find((uintptr_t)adopt_own_file, &image);
    if (!own || own == modules_executable() || EXCHANGE(is_done, true))
        return;
    for (size_t i = 0; i < image.segment_count; i++) {
        const ElfW(Phdr) *part = &image.segments[i];
        struct code_segment segment = {{part->p_vaddr, part->p_vaddr + part->p_memsz}, 0};
        struct code_range pages = segment_pages(&segment, image.bias);
        if (part->p_type == PT_LOAD)
            pages_adopt((struct page_range){pages.low, pages.high});
    }
}

/* If the program's memory exceeds the limit, a trial mlockall shows whether that is allowed. */
static int lock_current(int flags)
{
    adopt_own_file();
    uint64_t bytes = make_pass((struct pass){0});
    if (bytes == 0)
        return (int)SYS(mlockall, flags);
    long result = bytes > sys_limit(RLIMIT_MEMLOCK) ? SYS(mlockall, flags | ALL_ON_FAULT) : 0;
    if (result == 0)
        result = SYS(munlockall);
    if (result == 0 && (flags & MCL_FUTURE))
        result = SYS(mlockall, flags & ~MCL_CURRENT);
    if (result == 0)
        make_pass((struct pass){.locks = true, .on_fault = flags & ALL_ON_FAULT});
    return (int)result;
}

int mlock_program(int flags)
{
    if (!recorder_is_here() || (flags & ~(MCL_CURRENT | MCL_FUTURE | ALL_ON_FAULT)))
        return (int)SYS(mlockall, flags);
    if (flags & MCL_FUTURE)
        pages_avoid_locking();
    return flags & MCL_CURRENT ? lock_current(flags) : (int)SYS(mlockall, flags);
}
