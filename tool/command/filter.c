#include "tool/command/filter.h"

#include "tool/base/message.h"
#include "tool/model/build.h"

#include <inttypes.h>
#include <regex.h>
#include <stdio.h>

static void compile(regex_t *pattern, const char *option, const char *text)
{
    char cause[200];
    int error = regcomp(pattern, text, REG_EXTENDED);
    if (!error)
        return;
    regerror(error, pattern, cause, sizeof cause);
    fatal("%s %s: not a regular expression: %s", option, text, cause);
}

static bool matches(const regex_t *pattern, const char *text)
{
    return text[0] && regexec(pattern, text, 0, NULL, 0) == 0;
}

/* An id must match as a whole: 12 does not mean thread 3125. */
static bool matches_id(const regex_t *pattern, int64_t id)
{
    char text[24];
    regmatch_t match;
    snprintf(text, sizeof text, "%" PRId64, id);
    return id != ABSENT && regexec(pattern, text, 1, &match, 0) == 0 && match.rm_so == 0 &&
           !text[match.rm_eo];
}

static void keep_threads(struct profile *profile, const char *text)
{
    regex_t pattern;
    compile(&pattern, "--thread", text);
    bool has_kept = false;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        if (matches(&pattern, tags->thread) || matches_id(&pattern, tags->tid))
            has_kept = true;
        else
            profile_drop_sample(profile, i);
    }
    regfree(&pattern);
    if (!has_kept)
        fatal("--thread %s: no thread has such a name or id; see 'mcount report --by thread'",
              text);
}

static void ignore_stacks(struct profile *profile, const char *text)
{
    regex_t pattern;
    compile(&pattern, "--ignore", text);
    bool *is_ignored = allocate(profile->frames.count, sizeof *is_ignored);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct function *function = profile_function_of(profile, i);
        is_ignored[i] = matches(&pattern, function->name) ||
                        matches(&pattern, profile->frames.items[i].file) ||
                        matches(&pattern, profile_module_name(profile, function));
    }
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        size_t at = 0;
        while (at < stack.depth && !is_ignored[stack.frames[at]])
            at++;
        if (at < stack.depth)
            profile_drop_sample(profile, i);
    }
    free(is_ignored);
    regfree(&pattern);
}

void filter_apply(const struct filter *filter, struct profile *profile,
                  const struct sample_type *type)
{
    if (filter->thread && type->is_arcs)
        fatal("--thread %s: calls are not kept by thread", filter->thread);
    if (filter->thread)
        keep_threads(profile, filter->thread);
    if (!filter->ignore || type->total == 0)
        return;
    ignore_stacks(profile, filter->ignore);
    if (type->total == 0)
        fatal("--ignore %s: every stack has such a function, file or module", filter->ignore);
}
