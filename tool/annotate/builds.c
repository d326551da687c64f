#include "tool/annotate/builds.h"

#include <strings.h>

struct evidence {
    bool has_names, has_lines;
};

/* The build time is the binary's modification time, but no later than when the profile was written,
 * as the file may have been copied since. Without the binary, it is that of the first run. */
int64_t build_done_by_ns(const struct module *module, const struct binary *binary)
{
    if (!binary || !binary->modified_ns)
        return module->first_run_ns;
    return module->last_written_ns ? MIN(binary->modified_ns, module->last_written_ns)
                                   : binary->modified_ns;
}

static struct build build_of(const struct module *module, struct evidence evidence)
{
    struct build build = {module->first_run_ns, evidence.has_names && !evidence.has_lines};
    struct error error;
    struct binary *binary = binary_open(module->path, &error);
    if (!binary)
        return build;
    if (!module->build_id[0] || strcasecmp(binary->build_id, module->build_id) == 0)
        build.done_by_ns = build_done_by_ns(module, binary);
    GElf_Shdr header;
    build.lacks_debug_data = !evidence.has_lines &&
                             !binary_section(binary, ".debug_line", &header) &&
                             !binary_section(binary, ".zdebug_line", &header) &&
                             !binary_section(binary, ".gnu_debuglink", &header);
    binary_close(binary);
    return build;
}

struct build *builds_of(const struct profile *profile)
{
    struct evidence *evidence = allocate(profile->modules.count, sizeof *evidence);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct function *function = profile_function_of(profile, i);
        evidence[function->module].has_names |= function->kind == FUNCTION_NATIVE;
        evidence[function->module].has_lines |= profile->frames.items[i].line > 0;
    }
    struct build *builds = allocate(profile->modules.count, sizeof *builds);
    for (size_t i = 0; i < profile->modules.count; i++)
        builds[i] = build_of(&profile->modules.items[i], evidence[i]);
    free(evidence);
    return builds;
}
