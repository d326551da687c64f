#include "tool/report/matching.h"

#include "tool/base/amount.h"
#include "tool/model/summary.h"

#include <limits.h>
#include <string.h>

enum { SAME_SYSTEM_NAME = 1, SAME_MODULE = 2, SAME_LINE = 4, WHOLE_PATH = INT_MAX };

/* What two functions must share besides the name. */
struct rule {
    int path_parts; /* at the end of the source file's path */
    unsigned fields;
};

struct candidate {
    struct match match;
    enum side side;
    uint32_t group; /* shared by those that are equal under the rule in force */
};

typedef ARRAY(struct candidate) candidates;

static const char *path_end(const char *path, int parts)
{
    const char *start = path + strlen(path);
    while (start > path && parts > 0)
        parts -= *--start == '/';
    return start + (*start == '/');
}

static uint32_t group_of(struct keys *groups, const struct match *match, struct rule rule)
{
    const struct function *function = match->function;
    char *key = format_string("%s\n%s\n%s\n%s\n%lu", function->name,
                              path_end(function->file, rule.path_parts),
                              rule.fields & SAME_SYSTEM_NAME ? function->system_name : "",
                              rule.fields & SAME_MODULE ? match->module : "",
                              rule.fields & SAME_LINE ? (unsigned long)function->line : 0);
    uint32_t group = keys_add(groups, key, strlen(key));
    free(key);
    return group;
}

/* A profile of several builds of one program has a function once for each. Those are added up.
 * Returns each function's origin: its place in `list`, counted from 1. */
static uint32_t *add_side(candidates *list, const struct profile *profile,
                          const struct sample_type *type, enum side side)
{
    const struct rule identical = {WHOLE_PATH, SAME_SYSTEM_NAME | SAME_MODULE | SAME_LINE};
    struct summary summary = summary_of(profile, type);
    uint32_t *origins = allocate(profile->functions.count, sizeof *origins);
    bool *is_caller = allocate(profile->functions.count, sizeof *is_caller);
    for (size_t i = 0; i < summary.edges.count; i++)
        is_caller[summary.edges.items[i].caller] = true;
    struct keys groups = {0};
    size_t first = list->count;
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        const struct cost *cost = &summary.functions[i];
        if (cost->total == 0 && cost->calls == 0 && !is_caller[i])
            continue;
        struct match match = {function, profile_module_name(profile, function), {0}, {0}};
        size_t place = first + group_of(&groups, &match, identical);
        origins[i] = match.origins[side] = (uint32_t)place + 1;
        if (place >= list->count)
            ARRAY_ADD(*list, (struct candidate){match, side, 0});
        amount_add(&list->items[place].match.weights[side], cost->self);
    }
    keys_free(&groups);
    free(is_caller);
    summary_free(&summary);
    return origins;
}

static int by_group_side_and_place(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = COMPARE(a->group, b->group);
    order = order ? order : COMPARE(a->side, b->side);
    order = order ? order : strcmp(a->match.function->file, b->match.function->file);
    order = order ? order : COMPARE(a->match.function->line, b->match.function->line);
    order = order ? order : strcmp(a->match.function->system_name, b->match.function->system_name);
    return order ? order : strcmp(a->match.module, b->match.module);
}

static size_t end_of_run(const candidates *list, size_t place, uint32_t group, enum side side)
{
    while (place < list->count && list->items[place].group == group &&
           list->items[place].side == side)
        place++;
    return place;
}

/* Moves the pairs that the rule allows from `list` to `found`. Where it allows several, they are
 * paired in their order in the source. */
static void pair_by(struct rule rule, candidates *list, matches *found)
{
    struct keys groups = {0};
    struct candidate *items = list->items;
    for (size_t i = 0; i < list->count; i++)
        items[i].group = group_of(&groups, &items[i].match, rule);
    keys_free(&groups);
    sort(items, list->count, sizeof *items, by_group_side_and_place);

    size_t kept = 0;
    for (size_t earlier = 0, end; earlier < list->count; earlier = end) {
        size_t middle = end_of_run(list, earlier, items[earlier].group, OLD);
        end = end_of_run(list, middle, items[earlier].group, NEW);
        size_t later = middle;
        for (; earlier < middle && later < end; earlier++, later++) {
            items[later].match.weights[OLD] = items[earlier].match.weights[OLD];
            items[later].match.origins[OLD] = items[earlier].match.origins[OLD];
            ARRAY_ADD(*found, items[later].match);
        }
        while (earlier < middle)
            items[kept++] = items[earlier++];
        while (later < end)
            items[kept++] = items[later++];
    }
    list->count = kept;
}

matches matching_functions(const struct profile *const profiles[SIDES],
                           const struct sample_type *const types[SIDES], uint32_t *numbers[SIDES])
{
    /* From strict to loose. Two checkouts have different paths that end alike. */
    static const int path_parts[] = {WHOLE_PATH, 4, 3, 2, 1, 0};
    static const unsigned fields[] = {SAME_SYSTEM_NAME | SAME_MODULE | SAME_LINE,
                                      SAME_SYSTEM_NAME | SAME_MODULE,
                                      SAME_SYSTEM_NAME | SAME_LINE,
                                      SAME_SYSTEM_NAME,
                                      SAME_MODULE,
                                      0};
    candidates list = {0};
    matches found = {0};
    for (enum side side = OLD; side < SIDES; side++)
        numbers[side] = add_side(&list, profiles[side], types[side], side);
    uint32_t *by_origin = allocate(list.count + 1, sizeof *by_origin);
    for (size_t i = 0; i < COUNT_OF(path_parts); i++)
        for (size_t k = 0; k < COUNT_OF(fields); k++)
            pair_by((struct rule){path_parts[i], fields[k]}, &list, &found);
    for (size_t i = 0; i < list.count; i++)
        ARRAY_ADD(found, list.items[i].match);
    for (enum side side = OLD; side < SIDES; side++) {
        for (uint32_t i = 0; i < found.count; i++)
            by_origin[found.items[i].origins[side]] = i;
        for (size_t i = 0; i < profiles[side]->functions.count; i++)
            numbers[side][i] = by_origin[numbers[side][i]];
    }
    free(by_origin);
    free(list.items);
    return found;
}
