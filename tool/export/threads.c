#include "tool/export/threads.h"

#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/export/origin.h"

#include <inttypes.h>
#include <string.h>

struct member {
    const struct tags *tags;
    uint32_t number;
};

static int by_thread(const void *left, const void *right)
{
    const struct tags *a = ((const struct member *)left)->tags;
    const struct tags *b = ((const struct member *)right)->tags;
    if (a->rank != b->rank)
        return COMPARE(a->rank, b->rank);
    if (a->pid != b->pid)
        return COMPARE(a->pid, b->pid);
    /* As unsigned, ABSENT comes last. */
    if (a->tid != b->tid)
        return COMPARE((uint64_t)a->tid, (uint64_t)b->tid);
    return strcmp(a->thread, b->thread);
}

static void list_threads(struct threads *threads, const struct profile *profile)
{
    size_t count = profile_tags_count(profile);
    struct member *members = allocate(count, sizeof *members);
    for (uint32_t i = 0; i < count; i++)
        members[i] = (struct member){profile_tags(profile, i), i};
    sort(members, count, sizeof *members, by_thread);
    threads->of_tags = allocate(count, sizeof *threads->of_tags);
    for (size_t i = 0; i < count; i++) {
        const struct tags *tags = members[i].tags;
        if (i == 0 || by_thread(&members[i - 1], &members[i]) != 0)
            ARRAY_ADD(threads->list,
                      (struct thread){tags->pid, tags->tid, tags->rank, tags->thread,
                                      text_file_name(profile_program_of(profile, tags->pid))});
        threads->of_tags[members[i].number] = (uint32_t)threads->list.count - 1;
    }
    free(members);
}

/* Where the profile does not say when it began, that is when its first sample's time did. */
static void measure_timeline(struct threads *threads, const struct profile *profile)
{
    const struct sample_type *cpu = profile_find_type(profile, TYPE_CPU);
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    int64_t start = profile->start_ns > 0 ? profile->start_ns : INT64_MAX;
    int64_t end = ABSENT;
    for (size_t i = 0; i < profile->samples.count; i++) {
        const struct tags *tags = profile_tags(profile, profile->samples.items[i].tags);
        if (tags->time < 0)
            continue;
        int64_t from = tags->time;
        if (profile->start_ns <= 0)
            from -= MAX(cpu ? cpu->values[i] : 0, wait ? wait->values[i] : 0);
        int64_t to = tags->time;
        amount_add(&to, tags->duration > 0 ? tags->duration : 0);
        start = from < start ? from : start;
        end = to > end ? to : end;
    }
    for (size_t i = 0; i < profile->footprints.count; i++) {
        const struct footprint *footprint = &profile->footprints.items[i];
        for (size_t at = 0; at < footprint->sizes.count; at++) {
            int64_t time = footprint->sizes.items[at].time;
            start = time < start ? time : start;
            end = time > end ? time : end;
        }
    }
    threads->start = start < 0 || start == INT64_MAX ? 0 : start;
    threads->length = end == ABSENT ? ABSENT : end - threads->start;
}

struct threads threads_of(const struct profile *profile)
{
    struct threads threads = {0};
    list_threads(&threads, profile);
    measure_timeline(&threads, profile);
    return threads;
}

void threads_free(struct threads *threads)
{
    free(threads->list.items);
    free(threads->of_tags);
}

static const char *program_name(const struct profile *profile, const struct thread *thread)
{
    return *thread->program ? thread->program : origin_title(profile);
}

const char *threads_name(const struct profile *profile, const struct thread *thread)
{
    if (*thread->name)
        return thread->name;
    return thread->tid < 0 ? "No thread" : program_name(profile, thread);
}

char *threads_process_name(const struct profile *profile, const struct thread *thread)
{
    const char *program = program_name(profile, thread);
    return thread->rank < 0 ? copy_string(program)
                            : format_string("%s, rank %" PRId64, program, thread->rank);
}
