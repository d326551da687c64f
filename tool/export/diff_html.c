/* The page gets one joint profile, in which matching functions are merged, and OLD and NEW are two
 * processes. So every view of a profile also works for each side. */
#include "tool/export/export.h"

#include "tool/export/html.h"
#include "tool/model/build.h"
#include "tool/model/mine.h"
#include "tool/model/sampling.h"
#include "tool/report/diff_noise.h"
#include "tool/report/diff_print.h"
#include "tool/report/diff_table.h"
#include "tool/report/remarks.h"

#include <string.h>

struct pairing {
    const struct diff *diff;
    struct profile *const *sides;
    struct profile *both;
    uint32_t *functions; /* the number in `both` of each match */
    /* By function. `both` lacks the paths and addresses that decide it, so the sides are asked. */
    bool *is_mine, *is_mine_on[SIDES];
};

/* The two chosen types go together even if their names are spelt differently. */
static const struct sample_type *type_of(const struct diff *diff, enum side side, const char *name)
{
    bool is_chosen = strcmp(name, diff->types[NEW]->name) == 0;
    return is_chosen ? diff->types[side] : profile_find_named_type(diff->profiles[side], name);
}

static void add_common_types(const struct pairing *pairing)
{
    for (size_t i = 0; i < pairing->sides[NEW]->types.count; i++) {
        const struct sample_type *new = &pairing->sides[NEW]->types.items[i];
        const struct sample_type *old = type_of(pairing->diff, OLD, new->name);
        if (old && strcmp(old->unit, new->unit) == 0)
            profile_add_type(pairing->both, new->name, new->unit, &(size_t){0},
                             &(struct error){""});
    }
}

static uint32_t add_module(struct profile *both, const char *name)
{
    return profile_add_module(both, &(struct module){.path = name, .build_id = ""});
}

static void add_functions(struct pairing *pairing)
{
    const struct matching *matching = &pairing->diff->matching;
    pairing->functions = allocate(matching->list.count, sizeof *pairing->functions);
    for (size_t i = 0; i < matching->list.count; i++) {
        struct function function = matching->list.items[i].function;
        function.module = add_module(pairing->both, matching->list.items[i].module);
        pairing->functions[i] = profile_add_function(pairing->both, &function);
    }
}

static void find_mine(struct pairing *pairing)
{
    struct mine mine = {0};
    for (enum side side = OLD; side < SIDES; side++)
        mine_note_calls(&mine, pairing->sides[side]);
    for (enum side side = OLD; side < SIDES; side++)
        pairing->is_mine_on[side] = mine_functions(&mine, pairing->sides[side]);
    pairing->is_mine = allocate(pairing->both->functions.count, sizeof(bool));
    mine_free(&mine);
}

/* Lines move between versions, so they are left out. */
static uint32_t add_stack(const struct pairing *pairing, enum side side, uint32_t number)
{
    struct stack stack = profile_stack(pairing->sides[side], number);
    uint32_t *frames = allocate(stack.depth, sizeof *frames);
    for (size_t i = 0; i < stack.depth; i++) {
        const struct frame *frame = &pairing->sides[side]->frames.items[stack.frames[i]];
        uint32_t function =
            pairing->functions[pairing->diff->matching.numbers[side][frame->function]];
        pairing->is_mine[function] |= pairing->is_mine_on[side][frame->function];
        frames[i] =
            profile_add_frame(pairing->both, &(struct frame){.file = frame->file,
                                                             .function = function,
                                                             .is_inlined = frame->is_inlined});
    }
    uint32_t added = profile_add_stack(pairing->both, frames, stack.depth);
    free(frames);
    return added;
}

static void add_side(const struct pairing *pairing, enum side side)
{
    const struct profile *profile = pairing->sides[side];
    struct profile *both = pairing->both;
    struct tags process = profile_no_tags(both);
    process.pid = side;
    uint32_t tags = profile_add_tags(both, &process);
    profile_add_process(both, side, profile->modules.items[profile->executable].path);
    for (size_t i = 0; i < profile->processes.count; i++)
        profile_add_process(both, side, profile->processes.items[i].path);
    for (size_t type = 0; type < both->types.count; type++) {
        int64_t *weights = profile_stack_weights(
            profile, type_of(pairing->diff, side, both->types.items[type].name));
        for (uint32_t s = EMPTY_STACK + 1; s < profile_stack_count(profile); s++)
            if (weights[s] > 0)
                profile_add_weight(both,
                                   profile_add_sample(both, add_stack(pairing, side, s), tags),
                                   type, weights[s]);
        free(weights);
    }
}

/* Replaces the remarks on a type of the joint profile with those of the diff. */
static void describe_type(json_t *entry, const struct diff *diff)
{
    struct diff_table table = diff_table_of(diff, SIZE_MAX, 0);
    json_t *noise = json_array();
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profile *profile = diff->profiles[side];
        remarks own = {0};
        remarks_add_missing_stacks(&own,
                                   &(struct remark_subject){profile, .type = diff->types[side]});
        for (size_t i = 0; i < own.count; i++)
            REMARK(&table.remarks, own.items[i].code, own.items[i].flags, "In the %s run %s",
                   side == OLD ? "old" : "new", own.items[i].text);
        remarks_free(&own);
        json_array_append_new(
            noise, json_pack("{sf sf}", "grain", sampling_sample_weight(profile, diff->types[side]),
                             "whole", sampling_unfiltered_total(profile, diff->types[side])));
    }
    json_object_set_new(entry, "remarks", html_remarks(&table.remarks));
    json_object_set_new(entry, "absence", json_array());
    json_object_set_new(entry, "noise", noise);
    diff_table_free(&table);
}

static void describe_types(json_t *data, const struct profile *both, const struct diff *chosen)
{
    for (size_t i = 0; i < both->types.count; i++) {
        struct diff other = {.limits = {-1, -1}};
        for (enum side side = OLD; side < SIDES; side++) {
            other.profiles[side] = chosen->profiles[side];
            other.types[side] = type_of(chosen, side, both->types.items[i].name);
        }
        bool is_chosen = other.types[NEW] == chosen->types[NEW];
        other.all = diff_of_totals(other.types);
        describe_type(json_array_get(json_object_get(data, "types"), i),
                      is_chosen ? chosen : &other);
    }
}

/* The functions that are over the limit. */
static json_t *over_list(const struct pairing *pairing)
{
    const struct diff *diff = pairing->diff;
    json_t *list = json_array();
    for (size_t i = 0; i < diff->list.count; i++) {
        const struct change *change = &diff->list.items[i];
        if (change->is_over)
            json_array_append_new(
                list, json_integer(pairing->functions[change->match - diff->matching.list.items]));
    }
    return list;
}

static json_t *comparison_of(const struct pairing *pairing, size_t top)
{
    const struct diff *diff = pairing->diff;
    json_t *sides = json_array();
    for (enum side side = OLD; side < SIDES; side++) {
        const struct profile *profile = pairing->sides[side];
        json_array_append_new(sides, json_pack("{so sI}", "path", json_text(diff->paths[side]),
                                               "startMilliseconds",
                                               (json_int_t)(profile->start_ns / 1000000)));
    }
    struct diff_table table = diff_table_of(diff, SIZE_MAX, 0);
    json_t *verdicts = json_array();
    for (size_t i = 0; i < table.verdicts.count; i++)
        json_array_append_new(verdicts, json_pack("{ss sb}", "text", table.verdicts.items[i].text,
                                                  "fails", table.verdicts.items[i].fails));
    diff_table_free(&table);
    return json_pack("{so so so sf sf}", "sides", sides, "verdicts", verdicts, "over",
                     over_list(pairing), "top", (double)top, "deviations", DIFF_DEVIATIONS);
}

/* Returns it for free(). */
static char *text_of(const struct diff *diff, size_t top)
{
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        fatal("out of memory");
    diff_text(diff, top, stream);
    if (fclose(stream) != 0)
        fatal("out of memory");
    return text;
}

void diff_html(const struct diff *diff, size_t top, FILE *out)
{
    const struct profile *new = diff->profiles[NEW];
    struct pairing pairing = {diff, diff->profiles, .both = profile_new()};
    struct profile *both = pairing.both;
    add_common_types(&pairing);
    add_functions(&pairing);
    find_mine(&pairing);
    both->executable = add_module(both, new->modules.items[new->executable].name);
    add_side(&pairing, OLD);
    add_side(&pairing, NEW);
    if (profile_comment(new, COMMENT_FOREIGN_CALLS) ||
        profile_comment(diff->profiles[OLD], COMMENT_FOREIGN_CALLS))
        profile_add_comment(both, COMMENT_FOREIGN_CALLS);

    json_t *data = html_data(&(struct export_request){
        .profile = both,
        .type = profile_find_named_type(both, diff->types[NEW]->name),
        .omits_source = true,
        .filters = diff->filters,
    });
    describe_types(data, both, diff);
    html_set_mine(data, pairing.is_mine, both->functions.count);
    json_object_set_new(data, "comparison", comparison_of(&pairing, top));
    char *text = text_of(diff, top);
    html_write(data, text, out);
    free(text);
    json_decref(data);
    free(pairing.functions);
    free(pairing.is_mine_on[OLD]);
    free(pairing.is_mine_on[NEW]);
    free(pairing.is_mine);
    profile_free(both);
}
