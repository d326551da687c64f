#include "tool/report/originals.h"

#include "tool/base/text.h"
#include "tool/model/runs.h"
#include "tool/model/summary.h"
#include "tool/report/stems.h"

#include <string.h>

/* Returns, for free(), whether each function is in a stack that has any weight. */
static bool *find_used(const struct profile *profile)
{
    bool *has_weight = allocate(profile_stack_count(profile), sizeof *has_weight);
    for (size_t type = 0; type < profile->types.count; type++)
        for (size_t i = 0; i < profile->samples.count; i++)
            has_weight[profile->samples.items[i].stack] |= profile->types.items[type].values[i] > 0;
    bool *is_used = allocate(profile->functions.count, sizeof *is_used);
    for (uint32_t i = 0; i < profile_stack_count(profile); i++) {
        struct stack stack = profile_stack(profile, i);
        for (size_t k = 0; has_weight[i] && k < stack.depth; k++)
            is_used[profile->frames.items[stack.frames[k]].function] = true;
    }
    free(has_weight);
    return is_used;
}

/* What a function shares with its clones, and with itself in another build in the same profile.
 * With no line, only the symbols tell overloads and statics apart. */
struct identity {
    const char *name, *symbol, *module, *file;
    uintptr_t line;
};

static struct identity identity_of(struct keys *strings, const struct profile *profile,
                                   const struct function *function)
{
    return (struct identity){
        stem_of_name(strings, function, function->line ? STEM_CLONE | STEM_PRIVATE : STEM_CLONE),
        stem_of_symbol(strings, function->line ? "" : function->system_name, STEM_CLONE),
        keys_intern(strings, profile_module_name(profile, function)),
        keys_intern(strings, function->file), function->line};
}

/* Rust's older symbols end in "17h", 16 digits and "E". Only that hash tells closures apart, and it
 * changes with their numbers. */
static bool has_rust_hash(const char *symbol)
{
    const size_t hash = strlen("17h0123456789abcdefE");
    size_t length = strlen(symbol);
    return length > hash && text_starts_with(symbol, "_ZN") &&
           text_starts_with(symbol + length - hash, "17h");
}

static struct original original_of(struct keys *strings, const struct function *function,
                                   const char *module)
{
    struct original original = {.function = function,
                                .name = keys_intern(strings, function->name),
                                .stem = stem_of_name(strings, function, STEM_ALL),
                                .symbol = stem_of_symbol(strings, function->system_name, STEM_ALL),
                                .order = stem_of_name(strings, function,
                                                      strstr(function->name, ".lto_priv.")
                                                          ? STEM_CLONE
                                                          : STEM_CLONE | STEM_PRIVATE),
                                .exact = stem_of_symbol(strings, function->system_name, STEM_CLONE),
                                .module = module};
    bool has_hash = has_rust_hash(original.symbol) && original.symbol != original.stem;
    if (has_hash)
        original.order = original.symbol;
    original.is_unordered = has_hash && function->line == 0;
    /* An ordinal that is mangled into the symbol cannot be taken out. */
    if (original.order != original.stem &&
        (has_hash || strchr(original.stem, '{') || strstr(function->name, "$_")))
        original.symbol = keys_intern(strings, "");
    if (original.order != original.stem)
        original.exact = original.symbol;
    return original;
}

/* The clones come last. Without debug data, that of a global function has a file, which the
 * function itself lacks. */
static uint32_t *join_clones(originals *list, struct keys *strings, const struct profile *profile)
{
    uint32_t *places = allocate(profile->functions.count, sizeof *places);
    memset(places, 0xff, profile->functions.count * sizeof *places);
    bool *is_used = find_used(profile);
    struct keys known = {0};
    size_t first = list->count;
    for (int clones = 0; clones <= 1; clones++) {
        for (size_t i = 0; i < profile->functions.count; i++) {
            const struct function *function = &profile->functions.items[i];
            if (!is_used[i] || clones != (strcmp(stem_of_name(strings, function, STEM_CLONE),
                                                 function->name) != 0))
                continue;
            struct identity own = identity_of(strings, profile, function);
            struct identity global = own;
            global.file = keys_intern(strings, "");
            uint32_t number;
            if (!keys_find(&known, &own, sizeof own, &number) &&
                !(clones && keys_find(&known, &global, sizeof global, &number)))
                number = keys_add(&known, &own, sizeof own);
            places[i] = (uint32_t)first + number;
            if (places[i] >= list->count)
                ARRAY_ADD(*list, original_of(strings, function, own.module));
            else if (strcmp(list->items[places[i]].name, function->name) != 0)
                list->items[places[i]].name = own.name;
        }
    }
    keys_free(&known);
    free(is_used);
    return places;
}

static uint64_t mix(uint64_t value)
{
    value *= UINT64_C(0x9e3779b97f4a7c15);
    return value ^ value >> 32;
}

/* The wrappers of two lambdas call the same stems, so the hash follows those that have ordinals. */
static void hash_callees(originals *list, const uint32_t *places, const struct summary *summary)
{
    enum { MOST_WRAPPERS = 6 };
    uint64_t *hashes = allocate(list->count, sizeof *hashes);
    for (int round = 0; round < MOST_WRAPPERS; round++) {
        for (size_t i = 0; i < summary->edges.count; i++) {
            const struct edge *edge = &summary->edges.items[i];
            const struct original *callee = &list->items[places[edge->callee]];
            uint64_t below = callee->order != callee->stem ? callee->callees : 0;
            if (edge->calls > 0 && places[edge->caller] != places[edge->callee])
                hashes[places[edge->caller]] += mix(mix((uintptr_t)callee->stem) + below);
        }
        for (size_t i = 0; i < list->count; i++) {
            list->items[i].callees = hashes[i] ? hashes[i] : list->items[i].callees;
            hashes[i] = 0;
        }
    }
    free(hashes);
}

uint32_t *originals_add(originals *list, struct keys *strings, const struct profile *profile,
                        const struct sample_type *type)
{
    uint32_t *places = join_clones(list, strings, profile);
    struct summary summary = summary_of(profile, type);
    double runs = (double)runs_count(profile);
    for (size_t i = 0; i < profile->functions.count; i++) {
        if (places[i] >= list->count)
            continue;
        list->items[places[i]].weight += (double)summary.functions[i].self / runs;
        list->items[places[i]].calls += (double)summary.functions[i].calls / runs;
    }
    hash_callees(list, places, &summary);
    summary_free(&summary);
    return places;
}
