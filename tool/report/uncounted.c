#include "tool/report/uncounted.h"

#include "tool/base/text.h"
#include "tool/report/hookless.h"
#include "tool/report/stems.h"

#include <string.h>

/* What a profile shows of its functions and modules. */
struct evidence {
    const struct profile *profile;
    bool *is_counted, *has_counted_module; /* by function; by module */
    bool *has_run;                         /* by function: its own code is in a stack */
    bool has_calls;
};

static struct evidence evidence_of(const struct profile *profile)
{
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    struct evidence evidence = {profile, allocate(profile->functions.count, sizeof(bool)),
                                allocate(profile->modules.count, sizeof(bool)),
                                allocate(profile->functions.count, sizeof(bool)),
                                calls && calls->total > 0};
    for (size_t i = 0; calls && i < profile->samples.count; i++) {
        if (calls->values[i] == 0)
            continue;
        uint32_t leaf = profile_stack(profile, profile->samples.items[i].stack).frames[0];
        evidence.is_counted[profile->frames.items[leaf].function] = true;
        evidence.has_counted_module[profile_function_of(profile, leaf)->module] = true;
    }
    /* A gmon.out's addresses are rounded, and a window may begin after a function was called. */
    bool is_exact = profile->processes.count > 0 && !profile_comment(profile, COMMENT_PARTIAL);
    for (size_t i = 0; is_exact && i < profile->frames.count; i++)
        evidence.has_run[profile->frames.items[i].function] |= !profile->frames.items[i].is_inlined;
    return evidence;
}

static void evidence_free(struct evidence *evidence)
{
    free(evidence->is_counted);
    free(evidence->has_counted_module);
    free(evidence->has_run);
}

static bool is_program(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->processes.count; i++)
        if (strcmp(text_file_name(profile->processes.items[i].path), name) == 0)
            return true;
    return false;
}

struct search {
    struct evidence old, new;
    struct keys strings;
    struct keys counted; /* the stems of NEW's symbols that have calls */
    enum uncounted *states;
};

static const char *symbol_of(struct search *search, const struct function *function)
{
    return stem_of_symbol(&search->strings,
                          function->system_name[0] ? function->system_name : function->name,
                          STEM_ALL);
}

static bool has(const struct keys *symbols, const char *symbol)
{
    return keys_find(symbols, symbol, strlen(symbol), &(uint32_t){0});
}

/* The state of all of one of OLD's modules. An executable may have been renamed, and may then be
 * started by a wrapper; if so, its functions `have_moved` to where they are counted. */
static enum uncounted state_of_whole(const struct search *search, uint32_t module, bool have_moved)
{
    const struct evidence *new = &search->new;
    const char *name = search->old.profile->modules.items[module].name;
    if (!new->has_calls)
        return UNCOUNTED_PROGRAM;
    for (size_t i = 0; i < new->profile->modules.count; i++)
        if (new->has_counted_module[i] && strcmp(new->profile->modules.items[i].name, name) == 0)
            return UNCOUNTED_NOT;
    if (module == search->old.profile->executable && !have_moved &&
        !new->has_counted_module[new->profile->executable])
        return UNCOUNTED_PROGRAM;
    return is_program(new->profile, name) && !profile_comment(new->profile, COMMENT_PARTIAL)
               ? UNCOUNTED_HELPER
               : UNCOUNTED_NOT;
}

static bool has_module(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->modules.count; i++)
        if (hookless_is_version_of(profile->modules.items[i].name, name))
            return true;
    return false;
}

/* Adds the symbols that ran in a version of OLD's module. If NEW has none, the module may have been
 * renamed, so any module that only NEW has will do. Every program has a `main`, though. */
static void add_seen(struct keys *symbols, struct search *search, const char *module)
{
    const struct profile *new = search->new.profile;
    bool is_gone = !has_module(new, module);
    bool *is_heir = allocate(new->modules.count, sizeof *is_heir);
    for (size_t i = NO_MODULE + 1; i < new->modules.count; i++)
        is_heir[i] = is_gone ? !has_module(search->old.profile, new->modules.items[i].name)
                             : hookless_is_version_of(new->modules.items[i].name, module);
    for (size_t i = 0; i < new->functions.count; i++) {
        const struct function *function = &new->functions.items[i];
        if (search->new.has_run[i] && is_heir[function->module] &&
            function->kind == FUNCTION_NATIVE && !(is_gone && strcmp(function->name, "main") == 0))
            keys_intern(symbols, symbol_of(search, function));
    }
    free(is_heir);
}

static void check_module(struct search *search, uint32_t module)
{
    const struct profile *old = search->old.profile;
    ARRAY(size_t) called = {0};
    size_t found = 0;
    for (size_t i = 0; i < old->functions.count; i++) {
        if (search->old.is_counted[i] && old->functions.items[i].module == module) {
            ARRAY_ADD(called, i);
            found += has(&search->counted, symbol_of(search, &old->functions.items[i]));
        }
    }
    enum uncounted whole = state_of_whole(search, module, found > called.count / 2);
    struct keys hookless = {0};
    if (!whole && found < called.count) {
        add_seen(&hookless, search, old->modules.items[module].name);
        hookless_add(&hookless, search->new.profile, &old->modules.items[module]);
    }
    for (size_t i = 0; i < called.count; i++) {
        const char *symbol = symbol_of(search, &old->functions.items[called.items[i]]);
        search->states[called.items[i]] =
            has(&hookless, symbol) && !has(&search->counted, symbol) ? UNCOUNTED_FUNCTION : whole;
    }
    keys_free(&hookless);
    free(called.items);
}

enum uncounted *uncounted_functions(const struct profile *old, const struct profile *new)
{
    struct search search = {evidence_of(old), evidence_of(new),
                            .states = allocate(old->functions.count, sizeof *search.states)};
    for (size_t i = 0; i < new->functions.count; i++)
        if (search.new.is_counted[i])
            keys_intern(&search.counted, symbol_of(&search, &new->functions.items[i]));
    for (uint32_t i = 0; i < old->modules.count; i++)
        if (search.old.has_counted_module[i])
            check_module(&search, i);
    keys_free(&search.counted);
    keys_free(&search.strings);
    evidence_free(&search.new);
    evidence_free(&search.old);
    return search.states;
}
