#include "tool/report/pairing.h"

#include "tool/report/stems.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>

enum { STEM = 1, SYMBOL = 2, MODULE = 4, LINE = 8, CALLEES = 16, EXACT = 32, WHOLE_PATH = INT_MAX };

/* Larger sets of siblings are paired in their order alone. */
enum { MOST_CHOICES = 1 << 20 };

/* What two functions must share. */
struct rule {
    int path_parts; /* at the end of the source file's path */
    unsigned fields;
};

struct candidate {
    const struct original *original;
    uint32_t place;
    enum side side;
    uint32_t group; /* shared by those that are equal under the rule in force */
    double size;    /* its shares of all the weight and of all the calls, added up */
};

typedef ARRAY(struct candidate) candidates;

/* The candidates of one side in one group, in the order of the source. */
struct siblings {
    struct candidate *items;
    size_t count;
};

static const char *path_end(const char *path, int parts)
{
    const char *start = path + strlen(path);
    while (start > path && parts > 0)
        parts -= *--start == '/';
    return start + (*start == '/');
}

static bool has_ordinal(const struct original *original)
{
    return original->order != original->stem;
}

/* A group of folded functions has the symbol of only one of them. */
static bool applies(unsigned fields, const struct original *original)
{
    if (fields & CALLEES)
        return has_ordinal(original) && original->callees;
    return (fields & STEM) || (original->symbol[0] && !strstr(original->stem, FOLDED_SEPARATOR));
}

/* What moves an ordinal moves lines too, so an equal line may be that of another sibling. */
static uint32_t group_of(struct keys *groups, const struct candidate *candidate, struct rule rule)
{
    const struct original *original = candidate->original;
    if (!applies(rule.fields, original))
        return keys_add(groups, &candidate->place, sizeof candidate->place);
    char *key = format_string(
        "%p %p %p %" PRIu32 " %" PRIu64 " %s", rule.fields & STEM ? original->stem : NULL,
        rule.fields & EXACT    ? original->exact
        : rule.fields & SYMBOL ? original->symbol
                               : NULL,
        rule.fields & MODULE ? original->module : NULL,
        rule.fields & LINE && !has_ordinal(original) ? original->function->line : 0,
        rule.fields & CALLEES ? original->callees : 0,
        path_end(original->function->file, rule.path_parts));
    uint32_t group = keys_add(groups, key, strlen(key));
    free(key);
    return group;
}

static int by_group_side_and_place(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = COMPARE(a->group, b->group);
    order = order ? order : COMPARE(a->side, b->side);
    order = order ? order : strcmp(a->original->function->file, b->original->function->file);
    order = order ? order : COMPARE(a->original->function->line, b->original->function->line);
    order = order ? order : strverscmp(a->original->order, b->original->order);
    order = order ? order : strcmp(a->original->module, b->original->module);
    order = order ? order : COMPARE(a->size, b->size);
    return order ? order : COMPARE(a->place, b->place);
}

static int by_size(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    return a->size != b->size ? COMPARE(a->size, b->size) : COMPARE(a->place, b->place);
}

static void pair(uint32_t *partners, const struct candidate *a, const struct candidate *b)
{
    partners[a->place] = b->place;
    partners[b->place] = a->place;
}

static bool have_same_ordinals(struct siblings old, struct siblings new)
{
    bool are_same = old.count == new.count;
    for (size_t i = 0; are_same && i < old.count; i++)
        are_same = old.items[i].original->order == new.items[i].original->order;
    return are_same;
}

/* A small function may lack samples by chance, but never calls. So a pair with calls is worth more
 * than all sizes together, and siblings that trade their calls do not look merely renumbered. */
static double worth_of(const struct candidate *a, const struct candidate *b)
{
    const double counted = 4;
    const double same_ordinal = 1e-12; /* breaks a tie */
    return fmin(a->size, b->size) + (a->original->calls > 0 && b->original->calls > 0) * counted +
           (a->original->order == b->original->order) * same_ordinal;
}

/* Siblings come and go, but keep their order. Of all such ways to pair them, this finds the one
 * that is worth most. best[i][k] is that worth for OLD's from i on and NEW's from k on. */
static void align(uint32_t *partners, struct siblings old, struct siblings new)
{
    bool is_unchanged = have_same_ordinals(old, new);
    if (!is_unchanged && old.items[0].original->is_unordered) {
        sort(old.items, old.count, sizeof *old.items, by_size);
        sort(new.items, new.count, sizeof *new.items, by_size);
    }
    if (is_unchanged || old.count > MOST_CHOICES / new.count) {
        for (size_t i = 0; i < old.count && i < new.count; i++)
            pair(partners, &old.items[i], &new.items[i]);
        return;
    }
    size_t width = new.count + 1;
    double *best = allocate((old.count + 1) * width, sizeof *best);
    for (size_t i = old.count; i-- > 0;) {
        for (size_t k = new.count; k-- > 0;) {
            double *here = &best[i * width + k];
            *here = fmax(worth_of(&old.items[i], &new.items[k]) + here[width + 1],
                         fmax(here[width], here[1]));
        }
    }
    for (size_t i = 0, k = 0; i < old.count && k < new.count;) {
        const double *here = &best[i * width + k];
        if (worth_of(&old.items[i], &new.items[k]) + here[width + 1] >= fmax(here[width], here[1]))
            pair(partners, &old.items[i++], &new.items[k++]);
        else if (here[width] >= here[1])
            i++;
        else
            k++;
    }
    free(best);
}

static struct siblings siblings_at(const candidates *list, size_t first, uint32_t group,
                                   enum side side)
{
    size_t end = first;
    while (end < list->count && list->items[end].group == group && list->items[end].side == side)
        end++;
    return (struct siblings){list->items + first, end - first};
}

/* Pairs those that the rule allows, and takes them out of the list. */
static void pair_by(struct rule rule, candidates *list, uint32_t *partners)
{
    struct keys groups = {0};
    for (size_t i = 0; i < list->count; i++)
        list->items[i].group = group_of(&groups, &list->items[i], rule);
    keys_free(&groups);
    sort(list->items, list->count, sizeof *list->items, by_group_side_and_place);
    for (size_t i = 0; i < list->count;) {
        struct siblings old = siblings_at(list, i, list->items[i].group, OLD);
        struct siblings new = siblings_at(list, i + old.count, list->items[i].group, NEW);
        if (old.count > 0 && new.count > 0 && (old.count == new.count || !(rule.fields & CALLEES)))
            align(partners, old, new);
        i += old.count + new.count;
    }
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (partners[list->items[i].place] == list->items[i].place)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

uint32_t *pairing_find(const originals *list, size_t old_count)
{
    /* From strict to loose. Two checkouts have different paths that end alike. */
    static const int path_parts[] = {WHOLE_PATH, 4, 3, 2, 1, 0};
    static const unsigned fields[] = {STEM | SYMBOL | CALLEES,
                                      STEM | EXACT | MODULE | LINE,
                                      STEM | EXACT | MODULE,
                                      STEM | EXACT | LINE,
                                      STEM | EXACT,
                                      STEM | SYMBOL,
                                      SYMBOL,
                                      STEM | MODULE,
                                      STEM};
    double weight = 1;
    double calls = 1;
    for (size_t i = 0; i < list->count; i++) {
        weight += list->items[i].weight;
        calls += list->items[i].calls;
    }
    uint32_t *partners = allocate(list->count, sizeof *partners);
    candidates left = {0};
    for (uint32_t i = 0; i < list->count; i++) {
        const struct original *original = &list->items[i];
        partners[i] = i;
        ARRAY_ADD(left, (struct candidate){original, i, i < old_count ? OLD : NEW, 0,
                                           original->weight / weight + original->calls / calls});
    }
    for (size_t i = 0; i < COUNT_OF(path_parts); i++)
        for (size_t k = 0; k < COUNT_OF(fields); k++)
            pair_by((struct rule){path_parts[i], fields[k]}, &left, partners);
    free(left.items);
    return partners;
}
