#include "tool/model/locks.h"

#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/model/build.h"
#include "tool/model/waits.h"

#include <string.h>

struct key {
    const char *name;
    int64_t pid, rank;
};

/* An address means something only in its process. A symbol stands for that lock in all of them. */
static struct key key_of(const struct tags *tags)
{
    const struct tag *tag = tags_find(tags, KEY_LOCK);
    struct key key;
    memset(&key, 0, sizeof key);
    key.name = tag && tag->text[0] ? tag->text : NULL;
    if (key.name && text_starts_with(key.name, "0x")) {
        key.pid = tags->pid;
        key.rank = tags->rank;
    }
    return key;
}

/* For each of some things, the choice that has got the most weight. */
struct poll {
    struct keys pairs;
    ARRAY(int64_t) sums;
    struct leader {
        uint32_t choice;
        int64_t weight;
    } * leaders;
};

static struct poll poll_new(size_t things)
{
    return (struct poll){.leaders = allocate(things, sizeof(struct leader))};
}

static void poll_add(struct poll *poll, uint32_t thing, uint32_t choice, int64_t weight)
{
    uint32_t pair = keys_add(&poll->pairs, (uint32_t[]){thing, choice}, 2 * sizeof thing);
    while (pair >= poll->sums.count)
        ARRAY_ADD(poll->sums, 0);
    amount_add(&poll->sums.items[pair], weight);
    if (poll->sums.items[pair] > poll->leaders[thing].weight)
        poll->leaders[thing] = (struct leader){choice, poll->sums.items[pair]};
}

static void poll_free(struct poll *poll)
{
    keys_free(&poll->pairs);
    free(poll->sums.items);
    free(poll->leaders);
}

/* A look may fail to recognise a mutex, and then calls it a futex. */
static void list_locks(struct profile *profile)
{
    for (uint32_t i = 0; i < profile_tags_count(profile); i++) {
        const struct tags *tags = profile_tags(profile, i);
        const struct tag *kind = tags_find(tags, KEY_LOCK_KIND);
        struct key key = key_of(tags);
        if (!key.name)
            continue;
        uint32_t number = keys_add(&profile->lock_keys, &key, sizeof key);
        while (number >= profile->locks.count)
            ARRAY_ADD(profile->locks, (struct lock){key.name, LOCK_FUTEX, NO_HOLDER});
        if (kind && strcmp(kind->text, LOCK_FUTEX) != 0)
            profile->locks.items[number].kind = kind->text;
    }
}

void locks_decide(struct profile *profile)
{
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    const struct sample_type *blocking = profile_find_type(profile, TYPE_BLOCKING);
    if (!wait || profile->locks.count > 0)
        return;
    list_locks(profile);
    struct poll waiters = poll_new(profile->locks.count);
    struct poll holders = poll_new(profile->locks.count);
    struct {
        int64_t waited, held;
    } *sums = allocate(profile->locks.count, sizeof *sums);
    for (size_t i = 0; i < profile->samples.count && profile->locks.count > 0; i++) {
        const struct sample *sample = &profile->samples.items[i];
        const struct lock *lock = locks_find(profile, profile_tags(profile, sample->tags));
        if (!lock || sample->stack == EMPTY_STACK)
            continue;
        uint32_t number = (uint32_t)(lock - profile->locks.items);
        uint32_t function = waits_caller(profile, sample->stack);
        poll_add(&waiters, number, function, wait->values[i]);
        amount_add(&sums[number].waited, wait->values[i]);
        if (!blocking || profile->functions.items[function].kind == FUNCTION_SPECIAL)
            continue;
        poll_add(&holders, number, function, blocking->values[i]);
        amount_add(&sums[number].held, blocking->values[i]);
    }
    for (size_t i = 0; profile->locks.items && i < profile->locks.count; i++) {
        struct lock *lock = &profile->locks.items[i];
        lock->holder = sums[i].held > sums[i].waited / 2 ? holders.leaders[i].choice : NO_HOLDER;
        if (waiters.leaders[i].weight && (text_starts_with(lock->name, "0x") ||
                                          text_starts_with(lock->name, SHARED_LOCK_PREFIX)))
            lock->name = keys_intern_and_free(
                &profile->strings,
                format_string("%s (%s)", lock->name,
                              profile->functions.items[waiters.leaders[i].choice].name));
    }
    free(sums);
    poll_free(&holders);
    poll_free(&waiters);
}

const struct lock *locks_find(const struct profile *profile, const struct tags *tags)
{
    struct key key = key_of(tags);
    uint32_t number;
    return key.name && keys_find(&profile->lock_keys, &key, sizeof key, &number)
               ? &profile->locks.items[number]
               : NULL;
}

uint32_t *locks_by_waiter(const struct profile *profile)
{
    const struct sample_type *wait = profile_find_type(profile, TYPE_WAIT);
    uint32_t *numbers = allocate(profile->functions.count, sizeof *numbers);
    struct poll poll = poll_new(profile->functions.count);
    for (size_t i = 0; wait && i < profile->samples.count; i++) {
        const struct sample *sample = &profile->samples.items[i];
        const struct lock *lock = locks_find(profile, profile_tags(profile, sample->tags));
        struct stack stack = profile_stack(profile, sample->stack);
        for (size_t k = 0; lock && k < stack.depth; k++)
            poll_add(&poll, profile->frames.items[stack.frames[k]].function,
                     1 + (uint32_t)(lock - profile->locks.items), wait->values[i]);
    }
    for (size_t i = 0; i < profile->functions.count; i++)
        numbers[i] = poll.leaders[i].choice;
    poll_free(&poll);
    return numbers;
}
