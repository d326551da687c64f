#include "tool/report/matching.h"

#include "tool/base/text.h"
#include "tool/report/stems.h"

#include <string.h>

typedef ARRAY(const char *) names;

/* The originals of both profiles, in sets that become the matches. */
struct sets {
    originals list;
    size_t old_count;
    uint32_t *partners;
    uint32_t *leaders; /* each leads towards the last of its set, which is NEW's if any is */
    struct keys *strings;
};

static uint32_t leader_of(const struct sets *sets, uint32_t place)
{
    while (sets->leaders[place] != place)
        place = sets->leaders[place] = sets->leaders[sets->leaders[place]];
    return place;
}

static void unite(const struct sets *sets, uint32_t a, uint32_t b)
{
    a = leader_of(sets, a);
    b = leader_of(sets, b);
    sets->leaders[MIN(a, b)] = MAX(a, b);
}

/* Adds each name in "a = b = c". */
static void add_members(names *members, struct keys *strings, const char *name)
{
    for (const char *rest = name; rest;) {
        const char *part = rest;
        char *member = format_string("%.*s", (int)text_take_part(&rest, FOLDED_SEPARATOR), part);
        ARRAY_ADD(*members, keys_intern_and_free(strings, member));
    }
}

static bool is_folded(const struct original *original)
{
    return original->function->kind == FUNCTION_NATIVE && strstr(original->stem, FOLDED_SEPARATOR);
}

/* A name that a function goes by: its stem, that of one of its members, or its symbol. */
struct alias {
    const char *name;
    uint32_t place;
};

static int by_name_and_place(const void *left, const void *right)
{
    const struct alias *a = left;
    const struct alias *b = right;
    int order = COMPARE((uintptr_t)a->name, (uintptr_t)b->name);
    return order ? order : COMPARE(a->place, b->place);
}

static bool is_single(const struct sets *sets, uint32_t place)
{
    return sets->partners[place] == place;
}

/* Joins a folded group to the other side's functions of one name that have no partner. If there is
 * only one of that name, its partner is a clone that was not folded, and it is joined too. */
static void join_group(const struct sets *sets, uint32_t group, const struct alias *others,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (count == 1 || is_single(sets, others[i].place))
            unite(sets, group, others[i].place);
}

static void join_folded(const struct sets *sets)
{
    ARRAY(struct alias) aliases = {0};
    for (uint32_t i = 0; i < sets->list.count; i++) {
        const struct original *original = &sets->list.items[i];
        names own = {0};
        add_members(&own, sets->strings, original->stem);
        bool is_symbol_new = original->symbol[0];
        for (size_t k = 0; k < own.count; k++) {
            ARRAY_ADD(aliases, (struct alias){own.items[k], i});
            is_symbol_new &= own.items[k] != original->symbol;
        }
        if (is_symbol_new)
            ARRAY_ADD(aliases, (struct alias){original->symbol, i});
        free(own.items);
    }
    sort(aliases.items, aliases.count, sizeof *aliases.items, by_name_and_place);
    for (size_t first = 0, end = 0; first < aliases.count; first = end) {
        size_t middle = first;
        for (; end < aliases.count && aliases.items[end].name == aliases.items[first].name; end++)
            middle += aliases.items[end].place < sets->old_count;
        for (size_t i = first; i < end; i++) {
            uint32_t place = aliases.items[i].place;
            if (is_single(sets, place) && is_folded(&sets->list.items[place]))
                join_group(sets, place, aliases.items + (i < middle ? middle : first),
                           i < middle ? end - middle : middle - first);
        }
    }
    free(aliases.items);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* The members of both, each once. */
static const char *joint_name(struct keys *strings, const char *a, const char *b)
{
    names members = {0};
    add_members(&members, strings, a);
    add_members(&members, strings, b);
    sort((void *)members.items, members.count, sizeof *members.items, by_text);
    char *name = copy_string("");
    for (size_t i = 0; i < members.count; i++) {
        if (i > 0 && members.items[i] == members.items[i - 1])
            continue;
        char *longer = format_string("%s%s%s", name, i ? FOLDED_SEPARATOR : "", members.items[i]);
        free(name);
        name = longer;
    }
    free((void *)members.items);
    return keys_intern_and_free(strings, name);
}

/* Returns, for free(), each original's place among the matches. */
static uint32_t *add_matches(struct matching *matching, const struct sets *sets)
{
    uint32_t *numbers = allocate(sets->list.count, sizeof *numbers);
    for (uint32_t i = (uint32_t)sets->list.count; i-- > 0;) {
        const struct original *original = &sets->list.items[i];
        uint32_t leader = leader_of(sets, i);
        numbers[i] = leader == i ? (uint32_t)matching->list.count : numbers[leader];
        if (numbers[i] >= matching->list.count) {
            struct match match = {*original->function, original->module};
            match.function.name = original->name;
            ARRAY_ADD(matching->list, match);
        } else if (i >= sets->old_count || (is_single(sets, i) && is_folded(original))) {
            struct function *shown = &matching->list.items[numbers[i]].function;
            shown->name = joint_name(sets->strings, shown->name, original->name);
        }
    }
    return numbers;
}

struct matching matching_of(struct profile *const profiles[SIDES],
                            const struct sample_type *const types[SIDES])
{
    struct matching matching = {0};
    struct sets sets = {.strings = &matching.strings};
    matching.numbers[OLD] = originals_add(&sets.list, sets.strings, profiles[OLD], types[OLD]);
    sets.old_count = sets.list.count;
    matching.numbers[NEW] = originals_add(&sets.list, sets.strings, profiles[NEW], types[NEW]);
    sets.partners = pairing_find(&sets.list, sets.old_count);
    sets.leaders = allocate(sets.list.count, sizeof *sets.leaders);
    for (uint32_t i = 0; i < sets.list.count; i++)
        sets.leaders[i] = MAX(i, sets.partners[i]);
    join_folded(&sets);

    uint32_t *numbers = add_matches(&matching, &sets);
    for (enum side side = OLD; side < SIDES; side++) {
        for (size_t i = 0; i < profiles[side]->functions.count; i++) {
            uint32_t *number = &matching.numbers[side][i];
            *number = *number == NO_ORIGINAL ? 0 : numbers[*number];
        }
    }
    free(numbers);
    free(sets.leaders);
    free(sets.partners);
    free(sets.list.items);
    return matching;
}

void matching_free(struct matching *matching)
{
    free(matching->list.items);
    free(matching->numbers[OLD]);
    free(matching->numbers[NEW]);
    keys_free(&matching->strings);
}
