#include "tool/command/selector.h"

#include "tool/base/message.h"
#include "tool/base/text.h"
#include "tool/model/locks.h"
#include "tool/model/moments.h"
#include "tool/model/processes.h"

#include <inttypes.h>
#include <string.h>

const struct selector_kind selector_kinds[] = {
    [FILTER_PROCESS] = {"--process",
                        "no process has such a name, command line or id (" MATCH_IS_EXACT
                        "); see 'mcount report --by process'"},
    [FILTER_THREAD] = {"--thread", "no thread has such a name or id (" MATCH_IS_EXACT
                                   "); see 'mcount report --by thread'"},
    [FILTER_SPAN] = {"--span",
                     "no span has such a name (" MATCH_IS_EXACT "); see 'mcount report --by span'"},
    [FILTER_LOCK] = {"--lock",
                     "no lock has such a name (" MATCH_IS_EXACT "); see 'mcount report --by lock'"},
    [FILTER_FOCUS] = {"--focus", "no function, file or module matches (" MATCH_IS_EXACT ")"},
    [FILTER_IGNORE] = {"--ignore", "no function, file or module matches (" MATCH_IS_EXACT ")"},
    [FILTER_HIDE] = {"--hide", "no function, file or module matches (" MATCH_IS_EXACT ")"},
};

/* As an expression, "[profiler]" would match every name that has one of those letters. */
static bool is_special_name(const char *text)
{
    size_t letters = text[0] == '[' ? strspn(text + 1, "abcdefghijklmnopqrstuvwxyz ") : 0;
    return letters > 3 && strcmp(text + 1 + letters, "]") == 0;
}

static void term_init(struct term *term, struct matcher *matcher, enum filter_kind kind,
                      const char *text)
{
    struct error error;
    if (text_is_word(text, ""))
        fatal("%s: the pattern is empty", selector_kinds[kind].option);
    char *printable = text_printable(text);
    term->shown = text_shorten(printable, 100);
    free(printable);
    term->text = text;
    term->is_literal = is_special_name(text);
    /* An id must match as a whole: 12 is not thread 3125, or a command line with 12 in it. */
    term->is_number = kind <= FILTER_THREAD && !text[strspn(text, "0123456789|")];
    term->pattern = pattern_new(matcher, text, &error);
    if (!term->pattern)
        fatal("%s %s: %s", selector_kinds[kind].option, term->shown, error.cause);
}

struct selector selector_new(enum filter_kind kind, const words *texts, struct matcher *matcher)
{

    struct selector selector = {kind, matcher, .count = texts->count};
    selector.terms = allocate(selector.count, sizeof *selector.terms);
    matcher_resume(matcher, 0);
    for (size_t i = 0; i < selector.count; i++)
        term_init(&selector.terms[i], matcher, kind, texts->items[i]);
    return selector;
}

void selector_free(struct selector *selector)
{
    for (size_t i = 0; i < selector->count; i++) {
        pattern_free(selector->terms[i].pattern);
        free(selector->terms[i].shown);
    }
    free(selector->terms);
    keys_free(&selector->cache_keys);
    free(selector->cache.items);
}

/* A name that is pasted from a report matches itself, whatever signs it has. */
static bool any_matches(struct selector *selector, const char *text, bool as_whole)
{
    bool found = false;
    matcher_allow_for(selector->matcher, text);
    for (struct term *term = selector->terms; term < selector->terms + selector->count; term++) {
        struct error error;
        bool is_found = strcmp(text, term->text) == 0;
        if (!is_found && text[0] && !term->is_literal &&
            !pattern_find(term->pattern, text, as_whole || term->is_number, &is_found, &error))
            fatal("%s %s: %s", selector_kinds[selector->kind].option, term->shown, error.cause);
        term->has_matched |= is_found;
        found |= is_found;
    }
    return found;
}

/* `name` is one of a profile's strings, or NULL to ask about `id`. */
static bool matches_cached(struct selector *selector, const char *name, int64_t id)
{
    uint64_t key[] = {(uintptr_t)name, (uint64_t)id};
    uint32_t number = keys_add(&selector->cache_keys, key, sizeof key);
    if (number < selector->cache.count)
        return selector->cache.items[number];
    char digits[24];
    if (!name)
        snprintf(digits, sizeof digits, "%" PRId64, id);
    bool found = any_matches(selector, name ? name : digits, !name);
    ARRAY_ADD(selector->cache, found);
    return found;
}

static bool matches(struct selector *selector, const char *name)
{
    return matches_cached(selector, name, 0);
}

static bool matches_id(struct selector *selector, int64_t id)
{
    return id != ABSENT && matches_cached(selector, NULL, id);
}

static bool matches_folded(struct selector *selector, const struct function *function)
{
    if (!strstr(function->name, FOLDED_SEPARATOR))
        return false;
    bool found = false;
    for (const char *rest = function->name; rest;) {
        const char *part = rest;
        char *name = format_string("%.*s", (int)text_take_part(&rest, FOLDED_SEPARATOR), part);
        found |= any_matches(selector, name, false);
        free(name);
    }
    return found;
}

/* Each match_ function returns, for free(), whether each frame or each sample matches. */

static bool *match_frames(struct selector *selector, const struct profile *profile)
{
    bool *functions = allocate(profile->functions.count, sizeof *functions);
    bool *frames = allocate(profile->frames.count, sizeof *frames);
    matcher_resume(selector->matcher, profile->functions.count + profile->frames.count);
    for (size_t i = 0; i < profile->functions.count; i++) {
        const struct function *function = &profile->functions.items[i];
        functions[i] = matches(selector, function->name);
        functions[i] |= matches_folded(selector, function);
        functions[i] |= matches(selector, function->file);
        functions[i] |= matches(selector, profile_module_name(profile, function));
    }
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        bool is_elsewhere = frame->file != profile_function_of(profile, i)->file;
        frames[i] = (is_elsewhere && matches(selector, frame->file)) || functions[frame->function];
    }
    free(functions);
    return frames;
}

static bool *match_samples_by_stack(struct selector *selector, const struct profile *profile)
{
    bool *frames = match_frames(selector, profile);
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct stack stack = profile_stack(profile, profile->samples.items[i].stack);
        for (size_t k = 0; k < stack.depth && !samples[i]; k++)
            samples[i] = frames[stack.frames[k]];
    }
    free(frames);
    return samples;
}

static bool *match_samples_by_thread(struct selector *selector, const struct profile *profile)
{
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    matcher_resume(selector->matcher, profile->samples.count);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        samples[i] = matches(selector, tags->thread) || matches_id(selector, tags->tid);
    }
    return samples;
}

static bool *match_samples_by_process(struct selector *selector, const struct profile *profile)
{
    struct processes processes = processes_of(profile);
    bool *programs = allocate(processes.count, sizeof *programs);
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    matcher_resume(selector->matcher, profile->samples.count);
    for (size_t i = 0; i < processes.count; i++)
        programs[i] = matches(selector, text_file_name(processes.list[i].path)) ||
                      matches(selector, processes.list[i].command) ||
                      matches(selector, processes.list[i].title);
    for (size_t i = 0; i < profile->samples.count; i++)
        samples[i] =
            programs[processes.of_sample[i]] ||
            matches_id(selector, profile_tags(profile, profile->samples.items[i].tags)->pid);
    free(programs);
    processes_free(&processes);
    return samples;
}

static bool *match_samples_by_lock(struct selector *selector, const struct profile *profile)
{
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    matcher_resume(selector->matcher, profile->samples.count);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct lock *lock =
            locks_find(profile, profile_tags(profile, profile->samples.items[i].tags));
        samples[i] = lock && matches(selector, lock->name);
    }
    return samples;
}

/* With no pattern, every span matches. */
static bool *match_spans(struct selector *selector, const struct profile *profile)
{
    bool *samples = allocate(profile->samples.count, sizeof *samples);
    matcher_resume(selector->matcher, profile->samples.count);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        samples[i] =
            tags_are_of_span(tags) && (selector->count == 0 || matches(selector, tags->marker));
    }
    return samples;
}

bool *selector_match(struct selector *selector, const struct profile *profile)
{
    switch (selector->kind) {
    case FILTER_PROCESS: return match_samples_by_process(selector, profile);
    case FILTER_THREAD: return match_samples_by_thread(selector, profile);
    case FILTER_SPAN: return match_spans(selector, profile);
    case FILTER_LOCK: return match_samples_by_lock(selector, profile);
    case FILTER_HIDE: return match_frames(selector, profile);
    default: return match_samples_by_stack(selector, profile);
    }
}
