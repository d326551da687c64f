#include "libmcount/code/call_site.h"

#include "libmcount/arch/patching.h"
#include "libmcount/code/writing.h"

static struct code_range runtime_code; /* run-time addresses */

bool call_sites_start(void)
{
    struct image image;
    const struct module *own = modules_find((uintptr_t)call_sites_start, &image);
    if (!ARCH_CAN_PATCH || !own)
        return false;
    runtime_code.low = image.bias + own->profiler_code.low;
    runtime_code.high = image.bias + own->profiler_code.high;
    return writing_start();
}

static bool is_hook(const struct module *module, const struct image *image, uintptr_t address)
{
    return code_range_holds(module->profiler_code, address - image->bias) ||
           code_range_holds(runtime_code, address);
}

uintptr_t call_site_slot_of(const struct image *image, uintptr_t address)
{
    uintptr_t slot = image_can_read(image, address, LINKAGE_BYTES)
                         ? arch_linkage_slot((const unsigned char *)address)
                         : 0;
    return image_can_read_slot(image, slot) ? slot : 0;
}

/* Returns the hook, or 0. Code cannot be decoded backwards: the bytes may end some other call, or a
 * call of a function that jumps to the hook. Only where they lead can tell. */
static uintptr_t read_hook_call(uintptr_t site, struct image *image, struct arch_call *call)
{
    const struct module *module = modules_find(site - 1, image);
    if (!module || !image_can_read(image, site - BRANCH_BYTES, BRANCH_BYTES) ||
        !arch_read_call((unsigned char *)site, call))
        return 0;
    if (!call->is_indirect && is_hook(module, image, call->target))
        return call->target;
    uintptr_t slot = call->is_indirect ? call->target : call_site_slot_of(image, call->target);
    uintptr_t hook = slot != 0 && image_can_read_slot(image, slot) ? *(const uintptr_t *)slot : 0;
    return hook && is_hook(module, image, hook) ? hook : 0;
}

uintptr_t call_site_hook(uintptr_t site)
{
    return read_hook_call(site, &(struct image){0}, &(struct arch_call){0});
}

int call_site_switch(uintptr_t site, bool on)
{
    struct image image;
    struct arch_call call;
    if (!read_hook_call(site, &image, &call))
        return -ENOENT;
    unsigned char wanted = on ? call.on : call.off;
    int result =
        *call.opcode == wanted ? -EALREADY : writing_open(&image, (uintptr_t)call.opcode, 1);
    if (result == 0)
        STORE(*call.opcode, wanted);
    return result;
}
