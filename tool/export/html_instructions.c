/* The instructions of the heaviest functions, for the page. Their weights are summed here, since
 * the page's stacks have no addresses. */
#include "tool/export/html.h"

#include "tool/annotate/listing.h"
#include "tool/base/amount.h"
#include "tool/base/text.h"

#include <inttypes.h>

enum { MOST_FUNCTIONS = 12, LEAST_SHARE = 100 }; /* a hundredth of the weight */
enum { LONGEST_UNFOLDED = 300, CONTEXT_ROWS = 6 };

/* Returns the heaviest function that has not been taken, or SIZE_MAX. */
static size_t take_heaviest(int64_t *weights, size_t count, int64_t least)
{
    size_t heaviest = SIZE_MAX;
    for (size_t i = 0; i < count; i++)
        if (weights[i] > least && (heaviest == SIZE_MAX || weights[i] > weights[heaviest]))
            heaviest = i;
    if (heaviest != SIZE_MAX)
        weights[heaviest] = 0;
    return heaviest;
}

/* A function's weight here is that of its own instructions, with the code that is inlined in it. */
static int64_t *weights_of_code(const struct profile *profile, const struct sample_type *type)
{
    int64_t *weights = allocate(profile->functions.count, sizeof *weights);
    int64_t *by_stack = profile_stack_weights(profile, type);
    for (uint32_t s = EMPTY_STACK + 1; s < profile_stack_count(profile); s++) {
        struct stack stack = profile_stack(profile, s);
        const struct frame *frames = profile->frames.items;
        size_t outer = 0;
        while (outer + 1 < stack.depth && frames[stack.frames[outer]].is_inlined)
            outer++;
        if (frames[stack.frames[0]].address)
            amount_add(&weights[frames[stack.frames[outer]].function], by_stack[s]);
        if (frames[stack.frames[0]].function != frames[stack.frames[outer]].function)
            amount_add(&weights[frames[stack.frames[0]].function], by_stack[s]);
    }
    free(by_stack);
    return weights;
}

/* Instructions share their lines. */
struct line_table {
    struct keys keys;
    json_t *list;
};

static json_t *lines_at(struct listings *listings, struct line_table *table, struct stack chain)
{
    const struct profile *profile = listings->profile;
    json_t *numbers = json_array();
    for (size_t i = chain.depth; i-- > 0;) {
        const struct frame *frame = &profile->frames.items[chain.frames[i]];
        if (!frame->line)
            continue;
        struct site site = {frame->file, frame->function, frame->line, false};
        uint32_t number = keys_add(&table->keys, &site, sizeof site);
        json_array_append_new(numbers, json_integer(number));
        if (number == json_array_size(table->list))
            json_array_append_new(
                table->list,
                json_pack("[o o I o]",
                          json_text(profile_function_of(profile, chain.frames[i])->name),
                          json_text(text_file_name(frame->file)), (json_int_t)frame->line,
                          html_source_line(
                              listings_text(listings, frame->function, frame->file, frame->line))));
    }
    return numbers;
}

static json_t *instruction_list(struct listings *listings, struct line_table *table,
                                const struct function_code *code, instructions *list)
{
    const struct profile *profile = listings->profile;
    size_t types = profile->types.count;
    struct cost *costs = allocate(list->count * types, sizeof *costs);
    bool *is_shown = allocate(list->count, sizeof *is_shown);
    for (size_t type = 0; type < types; type++) {
        struct scales scales = listings_scales(listings, &profile->types.items[type]);
        instructions_weigh(code, &scales, list);
        for (size_t i = 0; i < list->count; i++) {
            struct cost cost = costs[i * types + type] = list->items[i].cost;
            is_shown[i] |= list->count <= LONGEST_UNFOLDED || cost.calls;
            for (size_t k = i - MIN(i, (size_t)CONTEXT_ROWS);
                 cost.total && k <= i + CONTEXT_ROWS && k < list->count; k++)
                is_shown[k] = true;
        }
    }
    json_t *rows = json_array();
    for (size_t i = 0; i < list->count; i++) {
        if (!is_shown[i])
            continue;
        const struct instruction *one = &list->items[i];
        json_t *weights = json_array();
        for (const struct cost *cost = costs + i * types; cost < costs + (i + 1) * types; cost++)
            json_array_append_new(
                weights, json_pack("[I I]", (json_int_t)cost->self, (json_int_t)cost->total));
        bool follows_gap = i > 0 && (!is_shown[i - 1] || one[-1].extent.high != one->extent.low);
        json_array_append_new(rows, json_pack("{so so sb sb so sI so}", "address",
                                              json_sprintf("%" PRIx64, one->extent.low), "text",
                                              json_text(one->text), "isTarget", one->is_target,
                                              "followsGap", follows_gap, "weights", weights,
                                              "calls", (json_int_t)one->cost.calls, "lines",
                                              lines_at(listings, table, one->chain)));
    }
    free(is_shown);
    free(costs);
    return rows;
}

void html_add_instructions(json_t *data, struct listings *listings)
{
    size_t count = listings->profile->functions.count;
    int64_t *weights = weights_of_code(listings->profile, listings->type);
    struct line_table table = {.list = json_array()};
    json_t *by_function = json_object();
    for (size_t taken = 0, function;
         taken < MOST_FUNCTIONS &&
         (function = take_heaviest(weights, count, listings->type->total / LEAST_SHARE)) !=
             SIZE_MAX;
         taken++) {
        struct function_code code = {listings->profile, listings->symbolizer,
                                     .function = (uint32_t)function};
        instructions list = {0};
        struct error error;
        bool is_read = function_code_find(&code, &(bool){false}, &error) &&
                       instructions_read(&code, &list, &error);
        char *key = format_string("%zu", function);
        json_object_set_new(by_function, key,
                            is_read ? instruction_list(listings, &table, &code, &list)
                                    : json_text(error.cause));
        free(key);
        instructions_free(&list);
        free(code.parts.items);
    }
    json_object_set_new(data, "instructions", by_function);
    json_object_set_new(data, "instructionLines", table.list);
    keys_free(&table.keys);
    free(weights);
}
