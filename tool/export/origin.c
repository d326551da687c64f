#include "tool/export/origin.h"

#include "tool/base/text.h"

#include <string.h>

enum origin *origin_of_functions(const struct profile *profile)
{
    struct keys programs = {0};
    for (size_t i = 0; i < profile->processes.count; i++) {
        const char *name = text_file_name(profile->processes.items[i].path);
        keys_add(&programs, name, strlen(name));
    }
    enum origin *origins = allocate(profile->functions.count, sizeof *origins);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        const char *module = profile_module_name(profile, function);
        uint32_t number;
        if (function->kind == FUNCTION_LABEL)
            origins[i] = ORIGIN_LABEL;
        else if (function->module == NO_MODULE)
            origins[i] = ORIGIN_OTHER;
        else if (function->module == profile->executable ||
                 keys_find(&programs, module, strlen(module), &number))
            origins[i] = ORIGIN_PROGRAM;
        else
            origins[i] = ORIGIN_LIBRARY;
    }
    keys_free(&programs);
    return origins;
}

const char *origin_title(const struct profile *profile)
{
    const char *name = profile->modules.items[profile->executable].name;
    return *name ? name : "Profile";
}
