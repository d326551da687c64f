#include "libmcount/base/losses.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/message.h"

static struct losses unprinted, unwritten;

void losses_add(enum loss_kind kind, uint64_t amount)
{
    FETCH_ADD(unprinted.amounts[kind], amount);
    FETCH_ADD(unwritten.amounts[kind], amount);
}

void losses_clear(void)
{
    for (int kind = 0; kind < LOSS_KINDS; kind++) {
        STORE(unprinted.amounts[kind], 0);
        STORE(unwritten.amounts[kind], 0);
    }
}

unsigned long long losses_count(enum loss_kind kind, uint64_t amount)
{
    return (amount - 1) / loss_descriptors[kind].unit + 1;
}

void losses_report(void)
{
    static char buffer[1024];
    struct text list = text_in(buffer, sizeof buffer);
    for (int kind = 0; kind < LOSS_KINDS; kind++) {
        uint64_t amount = EXCHANGE(unprinted.amounts[kind], 0);
        if (amount > 0 && kind != LOSS_CALLS_OUTDATED) /* its own message names the file */
            text_add(&list, "%s%llu %s", list.length ? ", " : "", losses_count(kind, amount),
                     loss_descriptors[kind].words);
    }
    if (list.length)
        message("not recorded: %s", buffer);
}

void losses_copy(struct losses *copy)
{
    for (int kind = 0; kind < LOSS_KINDS; kind++)
        copy->amounts[kind] = LOAD(unwritten.amounts[kind]);
}

void losses_forget(const struct losses *copy)
{
    for (int kind = 0; kind < LOSS_KINDS; kind++)
        FETCH_ADD(unwritten.amounts[kind], -copy->amounts[kind]);
}
