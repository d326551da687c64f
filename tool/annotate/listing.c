#include "tool/annotate/listing.h"

#include "tool/annotate/builds.h"
#include "tool/annotate/tail_calls.h"

/* Shown after the last line with weight, when there is no binary to say where the function ends. */
enum { TRAILING_LINES = 2 };

static const struct source_text *text_of(struct listings *listings, uint32_t function,
                                         const char *file)
{
    const struct profile *profile = listings->profile;
    uint32_t number = profile->functions.items[function].module;
    uint64_t key[] = {(uintptr_t)file, number};
    uint32_t place = keys_add(&listings->text_keys, key, sizeof key);
    if (place < listings->texts.count)
        return &listings->texts.items[place];

    const struct module *module = &profile->modules.items[number];
    const struct search_result *search;
    symbolizer_source(listings->symbolizer, number, &search);
    struct source_text text = source_text_read(&listings->folders, file, module->build_id,
                                               build_done_by_ns(module, search->binary));
    if (!text.data && !listings->is_quiet)
        warn("%s: %s; give the folder that it is in now with --source", file, text.error.cause);
    else if (text.has_changed && !listings->is_quiet)
        warn("%s: newer than %s, so its lines may have moved; give a folder that has the version "
             "that was built with --source, or build and record again",
             file, module->name);
    ARRAY_ADD(listings->texts, text);
    return &listings->texts.items[listings->texts.count - 1];
}

const char *listings_text(struct listings *listings, uint32_t function, const char *file,
                          uint32_t line)
{
    return line && file[0] ? source_text_line(text_of(listings, function, file), line) : "";
}

struct scales listings_scales(struct listings *listings, const struct sample_type *type)
{
    if (!listings->is_tail_call)
        listings->is_tail_call = tail_calls_of(listings->profile, listings->symbolizer);
    return (struct scales){listings->profile, type, listings->is_tail_call};
}

/* Sets the range of the function's lines in its own file, as far as the profile knows it. Returns
 * whether it has a line in any file. */
static bool find_known_lines(const struct profile *profile, uint32_t number, uint32_t *first,
                             uint32_t *last)
{
    const struct function *function = &profile->functions.items[number];
    bool has_lines = false;
    *first = *last = function->line;
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        if (frame->function != number || frame->line == 0)
            continue;
        has_lines = true;
        if (frame->file == function->file && !function->line)
            *first = *first ? MIN(*first, frame->line) : frame->line;
        if (frame->file == function->file)
            *last = MAX(*last, frame->line);
    }
    return has_lines;
}

static bool fill(struct listings *listings, struct listing *listing, struct function_code *code,
                 struct error *error)
{
    const struct profile *profile = listings->profile;
    uint32_t first;
    uint32_t last;
    bool has_lines = find_known_lines(profile, listing->function, &first, &last);
    bool needs_code = listings->wants_instructions || !has_lines;
    bool is_other_build;
    bool has_code = function_code_find(code, &is_other_build, error);
    if (is_other_build ||
        (needs_code && !(has_code && instructions_read(code, &listing->instructions, error))))
        return false;
    struct scales scales = listings_scales(listings, listings->type);
    if (needs_code)
        instructions_weigh(code, &scales, &listing->instructions);

    struct function function = profile->functions.items[listing->function];
    if (!has_lines && !listings->wants_instructions)
        warn("%s has no lines, so its instructions are shown, as with --asm; for lines, build %s "
             "with -g and do not strip it, or give its debug data with --exe or --debuginfod",
             function.name, profile_module_name(profile, &function));
    if (!has_lines)
        return true;
    last = has_code ? MAX(last, function_code_last_line(code)) : last + TRAILING_LINES;
    size_t length =
        function.file[0] ? text_of(listings, listing->function, function.file)->lines.count : 0;
    listing->lines = lines_of(&scales, listing->function, first, (uint32_t)MIN(last, length));
    return true;
}

bool listings_add(struct listings *listings, uint32_t function, struct cost cost,
                  struct error *error)
{
    struct listing listing = {function, .cost = cost};
    struct function_code code = {listings->profile, listings->symbolizer, .function = function};
    bool is_filled = fill(listings, &listing, &code, error);
    if (is_filled)
        ARRAY_ADD(listings->list, listing);
    else
        instructions_free(&listing.instructions);
    free(code.parts.items);
    return is_filled;
}

void listings_free(struct listings *listings)
{
    for (size_t i = 0; i < listings->list.count; i++) {
        lines_free(&listings->list.items[i].lines);
        instructions_free(&listings->list.items[i].instructions);
    }
    for (size_t i = 0; i < listings->texts.count; i++)
        source_text_free(&listings->texts.items[i]);
    free(listings->is_tail_call);
    free(listings->list.items);
    free(listings->texts.items);
    keys_free(&listings->text_keys);
}
