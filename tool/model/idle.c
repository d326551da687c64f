#include "tool/model/idle.h"

#include "tool/base/amount.h"
#include "tool/base/shorten.h"
#include "tool/base/text.h"
#include "tool/model/waits.h"

#include <ctype.h>
#include <string.h>

enum { WAIT_TO_CPU = 50, NEGLIGIBLE = 20, FEW_SAMPLES_NS = 10000000 };

/* Any other call waits for something that the thread has asked for, such as a disk. */
static bool may_wait_for_work(const char *call)
{
    static const char *const starts[] = {"futex",
                                         "epoll_",
                                         "poll",
                                         "ppoll",
                                         "select",
                                         "pselect",
                                         "_newselect",
                                         "accept",
                                         "read",
                                         "recv",
                                         "socketcall",
                                         "pause",
                                         "rt_sig",
                                         "sigsuspend",
                                         "wait",
                                         "nanosleep",
                                         "clock_nanosleep",
                                         "restart_syscall",
                                         "io_",
                                         "msgrcv",
                                         "mq_timedreceive",
                                         "sem",
                                         "ipc",
                                         NAME_UNKNOWN,
                                         NAME_STOPPED,
                                         NAME_NO_CPU};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(call, starts[i]))
            return true;
    return false;
}

/* A program's own lock may wait as a pool does: PostgreSQL's LockAcquire ends in epoll_wait. So the
 * word counts in a name, but not as a part of "clock", "block" or "unlock". */
static bool names_a_lock(const struct function *function)
{
    char *name = shorten_templates(function->name);
    bool names_it = false;
    for (const char *at = name; !names_it && (at = strcasestr(at, "lock")); at++)
        names_it = at == name || !isalpha((unsigned char)at[-1]) ||
                   (at[0] == 'L' && at[1] == 'o') || (at - name > 1 && !strncmp(at - 2, "rw", 2));
    free(name);
    return names_it && function->kind == FUNCTION_NATIVE;
}

struct judge {
    const struct profile *profile;
    signed char *names_a_lock; /* by function: 1, -1, or 0 until it is known */
};

static bool waits_for_work(const struct judge *judge, size_t number)
{
    const struct profile *profile = judge->profile;
    const struct sample *sample = &profile->samples.items[number];
    const struct tag *kind = tags_find(profile_tags(profile, sample->tags), KEY_LOCK_KIND);
    if ((kind && strcmp(kind->text, LOCK_FUTEX) != 0) ||
        !may_wait_for_work(waits_cause(profile, number)))
        return false;
    struct stack stack = profile_stack(profile, sample->stack);
    for (size_t i = 0; i < stack.depth; i++) {
        uint32_t function = profile->frames.items[stack.frames[i]].function;
        if (!judge->names_a_lock[function])
            judge->names_a_lock[function] =
                names_a_lock(&profile->functions.items[function]) ? 1 : -1;
        if (judge->names_a_lock[function] > 0)
            return false;
    }
    return true;
}

/* Returns, for free(), each thread's time in waits that are not for work, and in blocking others.
 */
static int64_t *troubles_of(const struct profile *profile, struct keys *threads)
{
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    const struct sample_type *blocking = profile_find_type(profile, TYPE_BLOCKING);
    struct judge judge = {profile, allocate(profile->functions.count, 1)};
    int64_t *troubles = allocate(profile_tags_count(profile), sizeof *troubles);
    for (size_t i = 0; wait && i < profile->samples.count; i++) {
        struct thread_key key =
            thread_key_of(profile_tags(profile, profile->samples.items[i].tags));
        int64_t *sum = &troubles[keys_add(threads, &key, sizeof key)];
        amount_add(sum, wait->values[i] && !waits_for_work(&judge, i) ? wait->values[i] : 0);
        amount_add(sum, blocking ? blocking->values[i] : 0);
    }
    free(judge.names_a_lock);
    return troubles;
}

void idle_decide(struct profile *profile)
{
    struct thread_waits *waits = profile->knows_idle ? NULL : waits_by_tags(profile);
    if (!waits)
        return;
    profile->knows_idle = true;
    int64_t most_cpu = 0;
    int64_t most_wait = 0;
    for (size_t i = 0; i < profile_tags_count(profile); i++) {
        most_cpu = MAX(most_cpu, waits[i].cpu);
        most_wait = MAX(most_wait, waits[i].wait);
    }
    struct keys threads = {0};
    int64_t *troubles = troubles_of(profile, &threads);
    bool some_are_busy = false;
    for (uint32_t i = 0; i < profile_tags_count(profile); i++) {
        const struct thread_waits *thread = &waits[i];
        struct thread_key key = thread_key_of(profile_tags(profile, i));
        bool is_idle = thread->wait > most_wait - most_wait / 4 &&
                       thread->cpu <= thread->wait / WAIT_TO_CPU &&
                       thread->cpu <= MAX(most_cpu / NEGLIGIBLE, FEW_SAMPLES_NS) &&
                       thread->wait - thread->in_caller <= thread->wait / NEGLIGIBLE &&
                       troubles[keys_add(&threads, &key, sizeof key)] <=
                           MIN(thread->wait / WAIT_TO_CPU, FEW_SAMPLES_NS);
        if (is_idle)
            keys_add(&profile->idle_threads, &key, sizeof key);
        some_are_busy |= thread->wait > 0 && !is_idle;
    }
    if (!some_are_busy) { /* then the waiting is all that the program did */
        keys_free(&profile->idle_threads);
        profile->idle_threads = (struct keys){0};
    }
    keys_free(&threads);
    free(troubles);
    free(waits);
}

bool idle_has(const struct profile *profile, const struct tags *tags)
{
    struct thread_key key = thread_key_of(tags);
    return keys_find(&profile->idle_threads, &key, sizeof key, &(uint32_t){0});
}
