#include "tool/annotate/instructions.h"

#include "tool/base/amount.h"

#include <string.h>

enum { UNKNOWN_EXTENT_BYTES = 64 }; /* shown from an address that is in no known function */

static const struct module *module_of(const struct function_code *code)
{
    return &code->profile->modules.items[code->profile->functions.items[code->function].module];
}

static struct stack frames_at(const struct function_code *code, uint64_t linked)
{
    return symbolizer_frames(code->symbolizer,
                             code->profile->functions.items[code->function].module,
                             source_mapped_address(code->source, module_of(code), linked), true);
}

/* Returns the frames from the innermost to the outermost that is the function's; or none. */
static struct stack chain_at(const struct function_code *code, uint64_t linked)
{
    struct stack chain = frames_at(code, linked);
    while (chain.depth > 0 &&
           code->profile->frames.items[chain.frames[chain.depth - 1]].function != code->function)
        chain.depth--;
    return chain;
}

/* False if there is such a part already. */
static bool add_part(struct function_code *code, struct code_part part)
{
    for (size_t i = 0; i < code->parts.count; i++)
        if (part.extent.low >= code->parts.items[i].extent.low &&
            part.extent.low < code->parts.items[i].extent.high)
            return false;
    ARRAY_ADD(code->parts, part);
    return true;
}

static void add_parts_around(struct function_code *code, uint64_t linked)
{
    const struct symbols *symbols = &code->source->symbols;
    const struct symbol *symbol = symbols_find(symbols, linked);
    struct code_part part = {
        symbol ? symbol->extent : (struct extent){linked, linked + UNKNOWN_EXTENT_BYTES}, false};
    source_function_extent(code->source, linked, &part.extent);
    /* The binary may name the function otherwise than the profile does. */
    size_t depth = chain_at(code, linked).depth;
    part.is_own = depth == 0 || depth == frames_at(code, linked).depth;
    if (!add_part(code, part) || !symbol)
        return;
    for (size_t i = 0; i < symbols->list.count; i++)
        if (symbols->list.items[i].whole == symbol->whole)
            add_part(code, (struct code_part){symbols->list.items[i].extent, part.is_own});
}

/* Whether the binary has the function's lines where the profile has them. */
static bool agrees_with_profile(const struct function_code *code)
{
    const struct profile *profile = code->profile;
    bool agrees = true;
    for (size_t i = 0, count = profile->frames.count; i < count && agrees; i++) {
        struct frame frame = profile->frames.items[i];
        if (frame.function != code->function || !frame.address ||
            profile->functions.items[frame.function].kind != FUNCTION_NATIVE)
            continue;
        struct stack chain =
            chain_at(code, source_linked_address(code->source, module_of(code), frame.address));
        agrees = false;
        for (size_t k = 0; k < chain.depth; k++)
            agrees |= profile->frames.items[chain.frames[k]].line == frame.line;
    }
    return agrees;
}

/* Where the profile has no build id, as in a gmon.out, there are only these weaker signs. */
static bool check_binary(const struct function_code *code, const struct search_result *search,
                         bool *is_other_build, struct error *error)
{
    const struct module *module = module_of(code);
    *is_other_build = search->verdict != BINARY_MISSING;
    if (search->verdict != BINARY_RIGHT)
        return FAIL(error, "%s: %.200s; give the build that ran with --exe, or record again",
                    module->path, search->error.cause);
    const struct binary *binary = search->binary;
    if (!module->build_id[0] && !agrees_with_profile(code))
        return FAIL(error, "%s: not the build that was profiled: its code lies elsewhere",
                    binary->path);
    if ((!module->build_id[0] || !code->profile->start_ns) && module->last_written_ns &&
        binary->modified_ns > module->last_written_ns)
        return FAIL(error,
                    "%s: newer than the profile, so it is taken for another build; record again, "
                    "or touch the profile if the binary was only copied",
                    binary->path);
    *is_other_build = false;
    return true;
}

bool function_code_find(struct function_code *code, bool *is_other_build, struct error *error)
{
    const struct profile *profile = code->profile;
    const struct search_result *search;
    *is_other_build = false;
    if (!module_of(code)->path[0] || module_of(code)->path[0] == '[')
        return FAIL(error, "it is not code in a file");
    code->source = symbolizer_source(code->symbolizer,
                                     profile->functions.items[code->function].module, &search);
    if (!check_binary(code, search, is_other_build, error))
        return false;
    if (code->source->binary->is_debug_only)
        return FAIL(error, "%s is a debug file, which has no code", code->source->binary->path);
    for (size_t i = 0, count = profile->frames.count; i < count; i++)
        if (profile->frames.items[i].function == code->function && profile->frames.items[i].address)
            add_parts_around(code, source_linked_address(code->source, module_of(code),
                                                         profile->frames.items[i].address));
    sort(code->parts.items, code->parts.count, sizeof *code->parts.items, extent_compare);
    return code->parts.count > 0 || FAIL(error, "the profile has no addresses for it");
}

uint32_t function_code_last_line(const struct function_code *code)
{
    uint32_t last = 0;
    for (size_t i = 0; i < code->parts.count; i++) {
        struct extent extent = code->parts.items[i].extent;
        for (uint64_t at = extent.low; at < extent.high;
             at = source_map_next_line(code->source->map, at)) {
            struct stack chain = chain_at(code, at);
            const struct frame *frame =
                chain.depth ? &code->profile->frames.items[chain.frames[chain.depth - 1]] : NULL;
            if (frame && frame->file == code->profile->functions.items[code->function].file)
                last = MAX(last, frame->line);
        }
    }
    return last;
}

/* Marks the target of each jump, and names that of a jump or call that leaves the function. */
static void follow_branches(const struct function_code *code, instructions *list)
{
    for (size_t i = 0; i < list->count; i++) {
        struct instruction *branch = &list->items[i];
        struct instruction *target = EXTENTS_FIND(*list, branch->target);
        const struct symbol *symbol = symbols_find(&code->source->symbols, branch->target);
        bool is_entry = symbol && symbol->whole->extent.low == branch->target;
        if (!branch->target || !binary_segment_at(code->source->binary, branch->target))
            continue;
        if (target && !is_entry) {
            target->is_target = true;
            continue;
        }
        struct stack frames = frames_at(code, branch->target);
        char *text = format_string(
            "%s <%s>", branch->text,
            profile_function_of(code->profile, frames.frames[frames.depth - 1])->name);
        free(branch->text);
        branch->text = text;
    }
}

bool instructions_read(const struct function_code *code, instructions *list, struct error *error)
{
    for (size_t i = 0; i < code->parts.count; i++) {
        size_t kept = list->count;
        if (!disassemble(code->source, code->parts.items[i].extent, list, error))
            return false;
        for (size_t k = kept; k < list->count; k++) {
            struct instruction instruction = list->items[k];
            instruction.chain = code->parts.items[i].is_own
                                    ? frames_at(code, instruction.extent.low)
                                    : chain_at(code, instruction.extent.low);
            if (instruction.chain.depth > 0)
                list->items[kept++] = instruction;
            else
                free(instruction.text);
        }
        list->count = kept;
    }
    follow_branches(code, list);
    return true;
}

struct tally {
    const struct function_code *code;
    instructions *list;
    uint32_t *last_stacks;
};

static void add_occurrence(const struct occurrence *occurrence, void *context)
{
    const struct tally *tally = context;
    const struct function_code *code = tally->code;
    uint64_t address = code->profile->frames.items[occurrence->chain.frames[0]].address;
    struct instruction *instruction =
        EXTENTS_FIND(*tally->list, source_linked_address(code->source, module_of(code), address));
    if (!instruction || tally->last_stacks[instruction - tally->list->items] == occurrence->stack)
        return;
    tally->last_stacks[instruction - tally->list->items] = occurrence->stack;
    amount_add(&instruction->cost.self, occurrence->cost.self);
    amount_add(&instruction->cost.total, occurrence->cost.total);
    amount_add(&instruction->cost.calls, occurrence->cost.calls);
}

void instructions_weigh(const struct function_code *code, const struct scales *scales,
                        instructions *list)
{
    struct tally tally = {code, list, allocate(list->count, sizeof(uint32_t))};
    for (size_t i = 0; i < list->count; i++)
        list->items[i].cost = (struct cost){0};
    occurrences_visit(scales, code->function, add_occurrence, &tally);
    free(tally.last_stacks);
}

void instructions_free(instructions *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].text);
    free(list->items);
    *list = (instructions){0};
}
