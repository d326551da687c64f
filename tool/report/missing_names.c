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

/* A binary that is missing or rebuilt has had a message of its own. */
static void add_module(remarks *list, const struct module *module, const char *share)
{
    struct binary *binary = binary_open(module->path, &(struct error){""});
    if (binary && strcasecmp(binary->build_id, module->build_id) == 0) {
        bool is_systems =
            text_starts_with(binary->path, "/usr/") || text_starts_with(binary->path, "/lib") ||
            text_starts_with(binary->path, "/bin/") || text_starts_with(binary->path, "/sbin/");
        char *advice = is_systems ? package_advice(binary->path) : NULL;
        REMARK(list, "no_symbols", 0,
               "%s is in functions with no names, since %s is stripped: %s, or give mcount %s.",
               share, module->name, advice ? advice : "profile a build that is not",
               is_systems ? "--debuginfod" : "its debug file with --exe");
        free(advice);
    }
    if (binary)
        binary_close(binary);
}

void remarks_add_missing_names(remarks *list, const struct remark_subject *subject)
{
    const struct profile *profile = subject->profile;
    int64_t total = subject->type->total;
    int64_t *weights = profile_stack_weights(profile, subject->type);
    int64_t *unnamed = allocate(profile->modules.count, sizeof *unnamed);
    int64_t generated = 0;
    for (uint32_t i = EMPTY_STACK + 1; i < profile_stack_count(profile); i++) {
        const struct function *leaf =
            profile_function_of(profile, profile_stack(profile, i).frames[0]);
        if (leaf->kind == FUNCTION_UNNAMED)
            amount_add(&unnamed[leaf->module], weights[i]);
        if (leaf->kind == FUNCTION_SPECIAL && strcmp(leaf->name, NAME_GENERATED) == 0)
            amount_add(&generated, weights[i]);
    }
    for (size_t i = NO_MODULE + 1; i < profile->modules.count; i++)
        if (unnamed[i] > total / LEAST_SHARE)
            add_module(list, &profile->modules.items[i],
                       amount_format_share(unnamed[i], total).text);
    if (generated > total / LEAST_SHARE)
        REMARK(list, "no_perf_map", 0,
               "%s is in generated code with no names: have the program write a perf map, as "
               "'node --perf-basic-prof' does; see 'man mcount'.",
               amount_format_share(generated, total).text);
    free(unnamed);
    free(weights);
}
