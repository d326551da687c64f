#include "tool/model/waits.h"

#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/model/runs.h"

#include <string.h>

bool waits_are_in(const struct sample_type *type)
{
    return type_about(type)->need == NEEDS_WAITS;
}

static bool is_long_and_sampled(const struct profile *profile)
{
    return profile->types.items[profile->default_type].id == TYPE_CPU &&
           profile->duration_ns / runs_count(profile) > WAITS_SHORT_RUN_NS;
}

bool waits_were_for_cpu(const struct profile *profile)
{
    int64_t cpu_ns = profile->types.items[profile->default_type].total;
    int64_t ready_ns = profile->sampling.statistics[STAT_READY_NS];
    return is_long_and_sampled(profile) && ready_ns > cpu_ns / 2 &&
           ready_ns > (profile->duration_ns - cpu_ns) / 2;
}

bool waits_took_most(const struct profile *profile)
{
    return is_long_and_sampled(profile) && !waits_were_for_cpu(profile) &&
           profile->types.items[profile->default_type].total < profile->duration_ns / 2;
}

static bool is_system_function(const struct profile *profile, const struct function *function)
{
    static const char *const modules[] = {"libc.",     "libc-",   "libpthread", "ld-",
                                          "libstdc++", "libc++.", "linux-gate", "[vdso]"};
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (text_starts_with(profile_module_name(profile, function), modules[i]))
            return true;
    return function->kind == FUNCTION_SPECIAL || text_starts_with(function->name, "__") ||
           text_starts_with(function->name, "std::");
}

uint32_t waits_caller(const struct profile *profile, uint32_t stack)
{
    struct stack frames = profile_stack(profile, stack);
    size_t at = 0;
    while (at < frames.depth &&
           is_system_function(profile, profile_function_of(profile, frames.frames[at])))
        at++;
    at = at < frames.depth ? at : 0;
    /* In a static link the C library is the code that has no source files. */
    const struct function *first = profile_function_of(profile, frames.frames[at]);
    for (size_t i = at + 1; !first->file[0] && i < frames.depth; i++) {
        const struct function *function = profile_function_of(profile, frames.frames[i]);
        if (function->module == first->module && function->file[0] &&
            !is_system_function(profile, function))
            return profile->frames.items[frames.frames[i]].function;
    }
    return profile->frames.items[frames.frames[at]].function;
}

const char *waits_cause(const struct profile *profile, size_t sample)
{
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    const struct tag *call =
        tags_find(profile_tags(profile, profile->samples.items[sample].tags), KEY_SYSCALL);
    if (call && call->text[0])
        return call->text;
    if (!wait || wait->values[sample] == 0)
        return NAME_RUNNING;
    uint32_t leaf = profile_stack(profile, profile->samples.items[sample].stack).frames[0];
    const char *name = profile_function_of(profile, leaf)->name;
    return strcmp(name, NAME_NO_CPU) == 0    ? NAME_NO_CPU
           : strcmp(name, NAME_STOPPED) == 0 ? NAME_STOPPED
                                             : NAME_UNKNOWN;
}

struct thread_key thread_key_of(const struct tags *tags)
{
    return (struct thread_key){tags->pid, tags->rank, tags->tid,
                               tags->tid == ABSENT ? (uintptr_t)tags->thread : 0};
}

static uint32_t number_thread(struct keys *threads, const struct tags *tags)
{
    struct thread_key key = thread_key_of(tags);
    return keys_add(threads, &key, sizeof key);
}

struct thread_waits *waits_by_tags(const struct profile *profile)
{
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    if (!wait)
        return NULL;
    size_t count = profile_tags_count(profile);
    struct keys numbers = {0};
    struct keys places = {0};
    struct thread_waits *threads = allocate(count, sizeof *threads);
    int64_t *in_place = allocate(profile->samples.count, sizeof *in_place);
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        const struct tags *tags = profile_tags(profile, sample->tags);
        if (tags->tid == ABSENT && !tags->thread[0])
            continue;
        uint32_t key[] = {number_thread(&numbers, tags), 0};
        struct thread_waits *thread = &threads[key[0]];
        amount_add(&thread->cpu, cpu ? cpu->values[i] : 0);
        if (wait->values[i] == 0)
            continue;
        key[1] = waits_caller(profile, sample->stack);
        int64_t *sum = &in_place[keys_add(&places, key, sizeof key)];
        amount_add(sum, wait->values[i]);
        amount_add(&thread->wait, wait->values[i]);
        if (*sum > thread->in_caller) {
            thread->in_caller = *sum;
            thread->caller = key[1];
        }
    }

    struct thread_waits *by_tags = allocate(count, sizeof *by_tags);
    for (uint32_t i = 0; i < count; i++)
        by_tags[i] = threads[number_thread(&numbers, profile_tags(profile, i))];
    free(in_place);
    free(threads);
    keys_free(&places);
    keys_free(&numbers);
    return by_tags;
}
