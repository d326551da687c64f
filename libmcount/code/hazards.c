#include "libmcount/code/hazards.h"

#include "libmcount/module/module.h"

enum { ARE_KNOWN = 1 << 8 };

unsigned hazards_at(uintptr_t address)
{
    struct image image;
    struct module *module = modules_at(address);
    if (!module || !LOAD(module->is_profiled))
        return 0;
    if (!module->hazards && modules_find(address, &image) == module) {
        bool unwinds =
            image_names(&image, "pthread_setcanceltype") && image_names(&image, "_personality_v0");
        bool has_fibers =
            image_names(&image, "makecontext") || image_names(&image, "make_fcontext");
        module->hazards =
            ARE_KNOWN | (unwinds ? HAZARD_UNWINDS_ANYWHERE : 0) | (has_fibers ? HAZARD_FIBERS : 0);
    }
    return module->hazards & ~(unsigned)ARE_KNOWN;
}
