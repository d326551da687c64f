#include "tool/export/threads.h"

#include "tool/base/text.h"
#include "tool/export/origin.h"
#include "tool/model/time_axis.h"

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

static const char *name_of_process(const struct profile *profile, int64_t pid)
{
    const char *title = profile_title_of(profile, pid);
    return title[0] ? title : text_file_name(profile_program_of(profile, pid));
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
            ARRAY_ADD(threads->list, (struct thread){tags->pid, tags->tid, tags->rank, tags->thread,
                                                     name_of_process(profile, tags->pid)});
        threads->of_tags[members[i].number] = (uint32_t)threads->list.count - 1;
    }
    free(members);
}

struct threads threads_of(const struct profile *profile)
{
    struct threads threads = {0};
    list_threads(&threads, profile);
    struct timeline timeline = timeline_of(profile);
    threads.start = timeline.start;
    threads.length = timeline.length;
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
