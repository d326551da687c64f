#include "libmcount/code/call_site.h"

#include "libmcount/arch/rewriting.h"
#include "libmcount/base/sys.h"
#include "libmcount/module/module.h"

#include <errno.h>
#include <sys/mman.h>

enum { MEMBARRIER_SYNC_CORES = 1 << 5, MEMBARRIER_REGISTER_SYNC_CORES = 1 << 6 };

static struct code_range runtime_code; /* run-time addresses */

bool call_sites_start(void)
{
    struct image image;
    const struct module *own = modules_find((uintptr_t)call_sites_start, &image);
    if (!ARCH_CAN_REWRITE || !own)
        return false;
    runtime_code.low = image.bias + own->profiler_code.low;
    runtime_code.high = image.bias + own->profiler_code.high;
    /* A forked child inherits the registration. */
    return SYS(membarrier, MEMBARRIER_REGISTER_SYNC_CORES) == 0;
}

static bool can_read(const struct image *image, uintptr_t address, size_t size)
{
    struct code_range readable = image_readable_around(image, address - image->bias);
    return code_range_holds(readable, address - image->bias + size - 1);
}

static bool is_hook(const struct module *module, const struct image *image, uintptr_t address)
{
    return code_range_holds(module->profiler_code, address - image->bias) ||
           code_range_holds(runtime_code, address);
}

/* Code cannot be decoded backwards: the bytes may end some other call, or a call of a function that
 * jumps to the hook. Only where they lead can tell. */
static bool leads_to_hook(const struct module *module, const struct image *image,
                          const struct arch_call *call)
{
    uintptr_t slot = call->target;
    if (!call->is_indirect) {
        if (is_hook(module, image, call->target))
            return true;
        if (!can_read(image, call->target, ARCH_JUMP_BYTES))
            return false;
        slot = arch_read_jump((const unsigned char *)call->target);
    }
    return slot != 0 && slot % sizeof slot == 0 && can_read(image, slot, sizeof slot) &&
           is_hook(module, image, *(const uintptr_t *)slot);
}

/* The page stays executable throughout, since other threads may be running in it. */
static int write_code(const struct image *image, unsigned char *place, unsigned char value)
{
    uintptr_t address = (uintptr_t)place;
    struct code_range page =
        segment_pages(&(struct code_segment){.code = {address, address + 1}}, 0);
    int protection = PROT_READ | PROT_EXEC;
    if (image_readable_segment(image, address - image->bias)->p_flags & PF_W)
        protection |= PROT_WRITE;

    int result = (int)SYS(mprotect, page.low, page.high - page.low, protection | PROT_WRITE);
    if (result == 0) {
        STORE(*place, value);
        SYS(mprotect, page.low, page.high - page.low, protection);
    }
    return result;
}

int call_site_switch(uintptr_t site, bool on)
{
    struct image image;
    struct arch_call call;
    const struct module *module = modules_find(site - 1, &image);
    if (!module || !can_read(&image, site - ARCH_CALL_BYTES, ARCH_CALL_BYTES) ||
        !arch_read_call((unsigned char *)site, &call) || !leads_to_hook(module, &image, &call))
        return -ENOENT;
    unsigned char wanted = on ? call.on : call.off;
    return *call.opcode == wanted ? -EALREADY : write_code(&image, call.opcode, wanted);
}

void call_sites_publish(void)
{
    SYS(membarrier, MEMBARRIER_SYNC_CORES);
}
