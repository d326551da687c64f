/* Both profiles are drawn as one tree. Each stack is as wide as the larger of its two weights, so
 * what has gone takes room just as what is new does. */
#include "tool/export/export.h"

#include "tool/export/origin.h"
#include "tool/export/svg.h"
#include "tool/model/build.h"
#include "tool/report/diff_noise.h"
#include "tool/report/diff_table.h"

#include <math.h>

enum { WIDTHS = SIDES, SHADES = 4 };

struct painting {
    const struct diff *diff;
    int64_t (*totals)[SIDES]; /* by node */
};

static void add_side(struct profile *both, const struct diff *diff, enum side side)
{
    const struct profile *profile = diff->profiles[side];
    int64_t *weights = profile_stack_weights(profile, diff->types[side]);
    struct tags none = profile_no_tags(both);
    uint32_t tags = profile_add_tags(both, &none);
    for (uint32_t s = EMPTY_STACK + 1; s < profile_stack_count(profile); s++) {
        struct stack stack = profile_stack(profile, s);
        if (weights[s] == 0)
            continue;
        size_t depth = diff->types[side]->is_arcs && stack.depth > 2 ? 2 : stack.depth;
        uint32_t *frames = allocate(depth, sizeof *frames);
        for (size_t i = 0; i < depth; i++)
            frames[i] =
                diff->matching.numbers[side][profile->frames.items[stack.frames[i]].function];
        size_t sample = profile_add_sample(both, profile_add_stack(both, frames, depth), tags);
        profile_add_weight(both, sample, side, weights[s]);
        free(frames);
    }
    free(weights);
}

/* The joint profile has a function and a frame for each matched function, under the match's number.
 * Its types are OLD, NEW and WIDTHS. */
static struct profile *union_of(const struct diff *diff)
{
    static const char *const types[] = {"old", "new", "widths"};
    struct profile *both = profile_new();
    for (size_t i = 0; i < COUNT_OF(types); i++)
        profile_add_type(both, types[i], "", &(size_t){0}, &(struct error){""});
    for (uint32_t i = 0; i < diff->matching.list.count; i++) {
        struct function function = {.name = diff->matching.list.items[i].function.name,
                                    .system_name = "",
                                    .file = "",
                                    .line = i + 1};
        profile_add_frame(
            both, &(struct frame){.file = "", .function = profile_add_function(both, &function)});
    }
    add_side(both, diff, OLD);
    add_side(both, diff, NEW);
    for (size_t i = 0; i < both->samples.count; i++) {
        int64_t old = both->types.items[OLD].values[i];
        int64_t new = both->types.items[NEW].values[i];
        profile_add_weight(both, i, WIDTHS, old > new ? old : new);
    }
    return both;
}

static void add_up(struct painting *painting, const struct profile *both, const struct tree *tree)
{
    struct keys steps = {0};
    for (size_t i = TREE_ROOT + 1; i < tree->nodes.count; i++) {
        uint32_t step[] = {tree->nodes.items[i].parent, tree->nodes.items[i].function};
        keys_add(&steps, step, sizeof step);
    }
    for (size_t s = 0; s < both->samples.count; s++) {
        struct stack stack = profile_stack(both, both->samples.items[s].stack);
        uint32_t node = TREE_ROOT;
        for (size_t i = stack.depth;; node++) {
            for (enum side side = OLD; side < SIDES; side++)
                amount_add(&painting->totals[node][side], both->types.items[side].values[s]);
            if (i == 0 ||
                !keys_find(&steps, (uint32_t[]){node, stack.frames[--i]}, 2 * sizeof node, &node))
                break;
        }
    }
    keys_free(&steps);
}

static struct flame_box describe(const struct flame *flame, uint32_t node)
{
    static const char *const reds[SHADES] = {"#f8d9d4", "#f5b8ae", "#f19788", "#ec7663"};
    static const char *const blues[SHADES] = {"#d6e5f5", "#b4d0ee", "#92bbe6", "#70a6de"};
    const struct painting *painting = flame->context;
    const int64_t *totals = painting->totals[node];
    const char *unit = painting->diff->types[OLD]->unit;
    double size = fabs((double)growth_of(totals));
    const char *fill = "#dcdde0";
    if (size > diff_margin(painting->diff, totals)) {
        double part = size / fmax((double)totals[OLD], (double)totals[NEW]);
        fill = (growth_of(totals) > 0 ? reds : blues)[(size_t)(part * (SHADES - 1) + 0.25)];
    }
    const char *remark = totals[OLD] == 0 ? ", new" : totals[NEW] == 0 ? ", gone" : "";
    return (struct flame_box){fill, format_string("%s to %s, %s%s",
                                                  amount_format((double)totals[OLD], unit).text,
                                                  amount_format((double)totals[NEW], unit).text,
                                                  diff_growth(totals, unit).text, remark)};
}

void diff_svg(const struct diff *diff, size_t top, FILE *out)
{
    (void)top;
    const struct sample_type *type = diff->types[OLD];
    struct profile *both = union_of(diff);
    struct tree tree = tree_of(both, &both->types.items[WIDTHS]);
    struct painting painting = {diff, allocate(tree.nodes.count, sizeof *painting.totals)};
    add_up(&painting, both, &tree);
    char *title = format_string("%s: %s, %s to %s. Red grew; blue shrank or has gone.",
                                origin_title(diff->profiles[NEW]), type->name,
                                amount_format((double)diff->all.self[OLD], type->unit).text,
                                amount_format((double)diff->all.self[NEW], type->unit).text);
    svg_write_flame(&(struct flame){both, tree, title, describe, &painting}, out);
    free(title);
    free(painting.totals);
    free(tree.nodes.items);
    profile_free(both);
}
