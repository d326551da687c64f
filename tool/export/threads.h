/* A profile's threads, and the period that their timeline covers. */
#ifndef TOOL_EXPORT_THREADS_H
#define TOOL_EXPORT_THREADS_H

#include "tool/model/profile.h"

/* Weight that has no thread, such as calls, is in one with no tid and no name. */
struct thread {
    int64_t pid, tid, rank; /* each may be ABSENT */
    const char *name;
    const char *program; /* its process's title, or the file name of what that ran; or "" */
};

struct threads {
    ARRAY(struct thread) list; /* by rank, pid and tid */
    uint32_t *of_tags;         /* the thread's number for each set of tags */
    int64_t start, length;     /* as in struct timeline */
};

struct threads threads_of(const struct profile *profile);
void threads_free(struct threads *threads);

/* Its own name, or else its program's. */
const char *threads_name(const struct profile *profile, const struct thread *thread);

/* Returns, for free(), its program's name, with its rank if it has one. */
char *threads_process_name(const struct profile *profile, const struct thread *thread)
    __attribute__((returns_nonnull));

#endif
