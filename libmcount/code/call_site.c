#include "libmcount/code/call_site.h"

#include "libmcount/arch/patching.h"

#include <sys/mman.h>

enum { MEMBARRIER_SYNC_CORES = 1 << 5, MEMBARRIER_REGISTER_SYNC_CORES = 1 << 6 };

static struct code_range runtime_code; /* run-time addresses */

bool call_sites_start(void)
{
    struct image image;
    const struct module *own = modules_find((uintptr_t)call_sites_start, &image);
    if (!ARCH_CAN_PATCH || !own)
        return false;
    runtime_code.low = image.bias + own->profiler_code.low;
    runtime_code.high = image.bias + own->profiler_code.high;
    /* A forked child inherits the registration. */
    return SYS(membarrier, MEMBARRIER_REGISTER_SYNC_CORES) == 0;
}

static bool is_hook(const struct module *module, const struct image *image, uintptr_t address)
{
    return code_range_holds(module->profiler_code, address - image->bias) ||
           code_range_holds(runtime_code, address);
}

uintptr_t code_slot_of(const struct image *image, uintptr_t address)
{
    uintptr_t slot = image_can_read(image, address, LINKAGE_BYTES)
                         ? arch_linkage_slot((const unsigned char *)address)
                         : 0;
    return image_can_read_slot(image, slot) ? slot : 0;
}

/* Code cannot be decoded backwards: the bytes may end some other call, or a call of a function that
 * jumps to the hook. Only where they lead can tell. */
static bool read_hook_call(uintptr_t site, struct image *image, struct arch_call *call)
{
    const struct module *module = modules_find(site - 1, image);
    if (!module || !image_can_read(image, site - BRANCH_BYTES, BRANCH_BYTES) ||
        !arch_read_call((unsigned char *)site, call))
        return false;
    if (!call->is_indirect && is_hook(module, image, call->target))
        return true;
    uintptr_t slot = call->is_indirect ? call->target : code_slot_of(image, call->target);
    return slot != 0 && image_can_read_slot(image, slot) &&
           is_hook(module, image, *(const uintptr_t *)slot);
}

bool call_site_is_hooks(uintptr_t site)
{
    return read_hook_call(site, &(struct image){0}, &(struct arch_call){0});
}

int code_allow_writing(const struct image *image, struct code_range range, bool allows)
{
    struct code_range pages = segment_pages(&(struct code_segment){.code = range}, 0);
    bool is_writable =
        allows || (image && image_readable_segment(image, range.low - image->bias)->p_flags & PF_W);
    return (int)SYS(mprotect, pages.low, pages.high - pages.low,
                    PROT_READ | PROT_EXEC | (is_writable ? PROT_WRITE : 0));
}

int call_site_switch(uintptr_t site, bool on)
{
    struct image image;
    struct arch_call call;
    if (!read_hook_call(site, &image, &call))
        return -ENOENT;
    unsigned char wanted = on ? call.on : call.off;
    struct code_range byte = {(uintptr_t)call.opcode, (uintptr_t)call.opcode + 1};
    int result = *call.opcode == wanted ? -EALREADY : code_allow_writing(&image, byte, true);
    if (result == 0) {
        STORE(*call.opcode, wanted);
        code_allow_writing(&image, byte, false);
    }
    return result;
}

void code_publish(void)
{
    SYS(membarrier, MEMBARRIER_SYNC_CORES);
}
