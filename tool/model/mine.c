#include "tool/model/mine.h"

#include "tool/base/text.h"
#include "tool/model/system_names.h"

#include <string.h>

/* What a module's functions tell of it. */
struct facts {
    bool is_system;
    bool has_libc;       /* it was linked statically */
    bool is_rust;        /* so its `main` is the compiler's */
    uint64_t main, libc; /* addresses in main and in __libc_start_main, or 0 */
};

static void note(struct keys *names, const char *name)
{
    keys_add(names, name, strlen(name));
}

static bool is_noted(const struct keys *names, const char *name)
{
    return keys_find(names, name, strlen(name), &(uint32_t){0});
}

void mine_note_calls(struct mine *mine, const struct profile *profile)
{
    const struct sample_type *calls = profile_find_type(profile, TYPE_CALLS);
    for (size_t i = 0; calls && i < profile->samples.count; i++) {
        if (calls->values[i] == 0)
            continue;
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        const struct function *callee = profile_function_of(profile, stack.frames[0]);
        if (callee->system_name[0])
            note(&mine->functions, callee->system_name);
        note(&mine->modules, profile_module_name(profile, callee));
    }
}

/* Returns, for free(), an address in each function, or 0. It is the highest that the profile has,
 * since the linker moves the cold parts of functions to the front. */
static uint64_t *addresses_of(const struct profile *profile)
{
    uint64_t *addresses = allocate(profile->functions.count, sizeof *addresses);
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        addresses[frame->function] = MAX(addresses[frame->function], frame->address);
    }
    return addresses;
}

static struct facts *facts_of(const struct mine *mine, const struct profile *profile,
                              const uint64_t *addresses)
{
    struct facts *all = allocate(profile->modules.count, sizeof *all);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const char *name = profile->functions.items[i].name;
        struct facts *facts = &all[profile->functions.items[i].module];
        facts->has_libc |= system_is_inside_libc(name);
        facts->is_rust |= text_starts_with(name, "std::rt::lang_start");
        if (strcmp(name, "main") == 0)
            facts->main = addresses[i];
        if (strcmp(name, "__libc_start_main") == 0)
            facts->libc = addresses[i];
    }
    for (size_t i = 0; i < profile->modules.count; i++)
        all[i].is_system = !is_noted(&mine->modules, profile->modules.items[i].name) &&
                           system_has_module(&profile->modules.items[i]);
    return all;
}

/* Without debug data, a function's file is at most the bare name that the symbol table has. */
static bool has_source(const struct function *function)
{
    return function->line > 0 || strchr(function->file, '/');
}

/* The linker puts the C library behind the program's own objects, and its start-up code first. */
static bool is_linked_in(const struct facts *facts, const struct function *function,
                         uint64_t address)
{
    bool is_behind = facts->main > 0 && facts->libc > facts->main && address >= facts->libc;
    return facts->has_libc && (is_behind || system_has_static_function(function));
}

static bool is_system(const struct profile *profile, const struct facts *facts,
                      const struct function *function, bool has_calls, uint64_t address)
{
    if (function->kind == FUNCTION_LABEL || function->kind == FUNCTION_SPECIAL)
        return strcmp(function->name, NAME_PROFILER) == 0;
    if (strcmp(profile->modules.items[function->module].path, NAME_GENERATED) == 0)
        return false;
    if (facts->is_system || system_has_file(function->file))
        return true;
    if (has_source(function))
        return false;
    if (system_has_function(function))
        return true;
    if (facts->is_rust && strcmp(function->name, "main") == 0)
        return true;
    return !has_calls && is_linked_in(facts, function, address);
}

bool *mine_functions(const struct mine *mine, const struct profile *profile)
{
    uint64_t *addresses = addresses_of(profile);
    struct facts *facts = facts_of(mine, profile, addresses);
    bool *is_mine = allocate(profile->functions.count, sizeof *is_mine);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        is_mine[i] = !is_system(profile, &facts[function->module], function,
                                is_noted(&mine->functions, function->system_name), addresses[i]);
    }
    free(facts);
    free(addresses);
    return is_mine;
}

bool *mine_hidden_frames(const struct mine *mine, const struct profile *profile)
{
    bool *is_mine = mine_functions(mine, profile);
    bool *is_hidden = allocate(profile->frames.count, sizeof *is_hidden);
    for (size_t i = 0; i < profile->frames.count; i++)
        is_hidden[i] = !is_mine[profile->frames.items[i].function];
    free(is_mine);
    return is_hidden;
}

void mine_free(struct mine *mine)
{
    keys_free(&mine->functions);
    keys_free(&mine->modules);
}
