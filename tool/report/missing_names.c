/* How to get names for the code that has much of the weight and none. */
#include "tool/report/remarks.h"

#include "tool/base/amount.h"
#include "tool/base/subprocess.h"
#include "tool/base/text.h"
#include "tool/symbol/binary.h"

#include <string.h>

enum { LEAST_SHARE = 20 }; /* a twentieth of the weight */

/* Returns, for free(), the start of what a command prints, up to any of `ends`; or NULL. */
static char *ask(const char *const *command, const char *ends)
{
    char *answer = subprocess_output(command, &(struct error){""});
    if (answer)
        answer[strcspn(answer, ends)] = '\0';
    return answer;
}

/* Returns, for free(), how to install a file's symbols; NULL if no package owns it. dpkg may know
 * the file with or without /usr. */
static char *package_advice(const char *path)
{
    char *pattern =
        format_string("*%s", path + (text_starts_with(path, "/usr/") ? strlen("/usr") : 0));
    char *deb = ask((const char *[]){"dpkg-query", "--search", pattern, NULL}, ":, \n");
    char *rpm =
        deb ? NULL : ask((const char *[]){"rpm", "-qf", "--qf", "%{NAME}\n", path, NULL}, "\n");
    char *advice = deb && strcmp(deb, "libc6") == 0 ? copy_string("install libc6-dbg")
                   : deb
                       ? format_string("install %s-dbgsym from the archive of debug packages", deb)
                   : rpm ? format_string("run 'dnf debuginfo-install %s'", rpm)
                         : NULL;
    free(rpm);
    free(deb);
    free(pattern);
    return advice;
}

/* Returns, for free(), how to get a module's names. NULL if its binary is missing or rebuilt, which
 * has had a message of its own. */
static char *module_advice(const struct module *module)
{
    struct binary *binary = binary_open(module->path, &(struct error){""});
    char *text = NULL;
    if (binary && strcasecmp(binary->build_id, module->build_id) == 0) {
        bool is_systems =
            text_starts_with(binary->path, "/usr/") || text_starts_with(binary->path, "/lib") ||
            text_starts_with(binary->path, "/bin/") || text_starts_with(binary->path, "/sbin/");
        char *advice = is_systems ? package_advice(binary->path) : NULL;
        text =
            format_string("functions with no names, since %s is stripped: %s, or give mcount %s.",
                          module->name, advice ? advice : "profile a build that is not",
                          is_systems ? "--debuginfod" : "its debug file with --exe");
        free(advice);
    }
    if (binary)
        binary_close(binary);
    return text;
}

/* The module whose missing names a function stands for: NO_MODULE for generated code, or ABSENT. */
static int64_t unnamed_module(const struct function *function)
{
    if (function->kind == FUNCTION_SPECIAL && strcmp(function->name, NAME_GENERATED) == 0)
        return NO_MODULE;
    return function->kind == FUNCTION_UNNAMED && function->module != NO_MODULE
               ? (int64_t)function->module
               : ABSENT;
}

static void add_module(remarks *list, const struct remark_subject *subject, int64_t module,
                       int64_t weight)
{
    const struct profile *profile = subject->profile;
    char *text =
        module != NO_MODULE
            ? module_advice(&profile->modules.items[module])
            : copy_string("generated code with no names: have the program write a perf map, as "
                          "'node --perf-basic-prof' does; see 'man mcount'.");
    if (!text)
        return;
    struct remark *remark =
        REMARK(list, module != NO_MODULE ? "no_symbols" : "no_perf_map", 0, "%s is in %s",
               amount_format_share(weight, subject->type->total).text, text);
    for (uint32_t i = 0; i < profile->functions.count; i++)
        if (unnamed_module(&profile->functions.items[i]) == module)
            ARRAY_ADD(remark->part.functions, i);
    free(text);
}

void remarks_add_missing_names(remarks *list, const struct remark_subject *subject)
{
    const struct profile *profile = subject->profile;
    int64_t *weights = profile_stack_weights(profile, subject->type);
    int64_t *unnamed = allocate(profile->modules.count, sizeof *unnamed);
    for (uint32_t i = EMPTY_STACK + 1; i < profile_stack_count(profile); i++) {
        int64_t module =
            unnamed_module(profile_function_of(profile, profile_stack(profile, i).frames[0]));
        if (module != ABSENT)
            amount_add(&unnamed[module], weights[i]);
    }
    for (size_t i = 0; i < profile->modules.count; i++)
        if (unnamed[i] > subject->type->total / LEAST_SHARE)
            add_module(list, subject, (int64_t)i, unnamed[i]);
    free(unnamed);
    free(weights);
}
