#include "tool/annotate/tail_calls.h"

#include "tool/base/text.h"
#include "tool/model/summary.h"
#include "tool/symbol/code.h"

#include <string.h>

/* Returns the function that is called directly by the instruction that ends at `end`, or NULL. */
static const struct symbol *target_before(const struct source *source, uint64_t end)
{
    const struct symbol *caller = symbols_find(&source->symbols, end - 1);
    uint64_t target = code_call_target_before(source->binary, end, caller && caller->is_thumb);
    const struct symbol *symbol = symbols_find(&source->symbols, target);
    return symbol && symbol->extent.low == target ? symbol : NULL;
}

enum verdict { CALL_UNKNOWN, CALL_DIRECT, CALL_TAIL, CALL_PERHAPS_TAIL };

static enum verdict judge(const struct profile *profile, struct symbolizer *symbolizer,
                          struct stack arc)
{
    const struct frame *entry = &profile->frames.items[arc.frames[0]];
    const struct frame *site = &profile->frames.items[arc.frames[1]];
    const struct function *callee = &profile->functions.items[entry->function];
    uint32_t number = profile->functions.items[site->function].module;
    const struct module *module = &profile->modules.items[number];
    const struct search_result *search;
    const struct source *source =
        site->address ? symbolizer_source(symbolizer, number, &search) : NULL;
    const struct symbol *target =
        source && search->verdict == BINARY_RIGHT
            ? target_before(source, source_linked_address(source, module, site->address) + 1)
            : NULL;
    if (!target)
        return CALL_UNKNOWN;
    bool is_same =
        target->is_plt
            ? text_starts_with(target->name, callee->system_name) &&
                  strcmp(target->name + strlen(callee->system_name), "@plt") == 0
            : callee->module == number &&
                  target == symbols_find(&source->symbols,
                                         source_linked_address(source, module, entry->address));
    /* A PLT entry may lead to a function of another name, and one without the hook may be a veneer.
     */
    return is_same                                                      ? CALL_DIRECT
           : symbols_has_hook(&source->symbols, source->binary, target) ? CALL_TAIL
                                                                        : CALL_PERHAPS_TAIL;
}

bool *tail_calls_of(const struct profile *profile, struct symbolizer *symbolizer)
{
    size_t count = profile_stack_count(profile);
    bool *is_tail = allocate(count, sizeof *is_tail);
    int64_t *calls = summary_calls_by_stack(profile);
    enum verdict *verdicts = allocate(count, sizeof *verdicts);
    bool *has_direct =
        allocate(profile->frames.count, sizeof *has_direct); /* by the site's frame */
    for (uint32_t s = 0; s < count; s++) {
        struct stack arc = profile_stack(profile, s);
        if (calls[s] && arc.depth > 1 &&
            (verdicts[s] = judge(profile, symbolizer, arc)) == CALL_DIRECT)
            has_direct[arc.frames[1]] = true;
    }
    for (uint32_t s = 0; s < count; s++)
        is_tail[s] = verdicts[s] == CALL_TAIL || (verdicts[s] == CALL_PERHAPS_TAIL &&
                                                  has_direct[profile_stack(profile, s).frames[1]]);
    free(has_direct);
    free(verdicts);
    free(calls);
    return is_tail;
}
