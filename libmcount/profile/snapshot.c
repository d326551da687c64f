#include "libmcount/profile/snapshot.h"

#include "libmcount/base/message.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/stack/context.h"
#include "libmcount/stack/names.h"
#include "libmcount/stack/shared_events.h"
#include "libmcount/stack/shared_stacks.h"
#include "libmcount/thread/recording.h"

static struct lock lock;
static struct snapshot latest;
static struct spending committed;
static unsigned committed_threads = 1; /* the first is not new */
static void (*before_commit)(const struct snapshot *, bool);

void snapshots_start(const struct settings *settings)
{
    latest.window.start_ns = events_now();
    committed = recording_usage();
    if (!settings_want_stacks(settings))
        return;
    shared_stacks_configure(settings->stacks, settings->depth);
    bool has_memory = stack_names_start();
    for (size_t i = 0; has_memory && sources[i]; i++)
        has_memory = !sources[i]->start || sources[i]->start(settings);
    if (has_memory)
        stack_contexts_start(settings->depth);
    else
        message("no stacks will be recorded: out of memory; see MCOUNT_STACKS and MCOUNT_DEPTH");
}

void snapshots_after_fork(void)
{
    latest.window.start_ns = events_now();
    committed = (struct spending){0};
    committed_threads = threads_claimed();
    losses_clear();
    stack_names_after_fork();
    stack_contexts_after_fork();
    SOURCES_CALL(after_fork);
}

void snapshot_lock(void)
{
    lock_take(&lock);
}

void snapshot_unlock(void)
{
    lock_release(&lock);
}

bool snapshot_try_lock(void)
{
    return lock_try(&lock);
}

void snapshot_leave(void)
{
    lock_leave(&lock);
}

/* Puts one source's values in their places among all the types. */
struct widener {
    const struct sample_visitor *visitor;
    const struct source *source;
};

static void widen(const struct sample *sample, void *context)
{
    const struct widener *widener = context;
    uint64_t values[OWN_TYPES] = {0};
    for (size_t i = 0; i < widener->source->type_count; i++) {
        enum type_id type = widener->source->types[i];
        values[type] += sample->values[i];
        if (type_descriptors[type].is_in_wall && latest.has_type[TYPE_WALL])
            values[TYPE_WALL] += sample->values[i];
    }
    struct sample wide = *sample;
    wide.values = values;
    widener->visitor->visit(&wide, widener->visitor->context);
}

static void visit_sources(const struct snapshot *snapshot, const struct sample_visitor *visitor)
{
    SOURCES_CALL(visit, &snapshot->window,
                 &(struct sample_visitor){widen, &(struct widener){visitor, *source}});
}

const struct snapshot *snapshot_take(enum purpose purpose)
{
    struct window *window = &latest.window;
    window->purpose = purpose;
    window->spent = spending_minus(recording_usage(), committed);
    window->sources_with_data = 0;
    for (size_t i = 0; sources[i]; i++) {
        const struct source *source = sources[i];
        window->sources_with_data += source->collect && source->collect(purpose);
        for (size_t type = 0; type < source->type_count; type++)
            latest.has_type[source->types[type]] = !source->is_on || source->is_on();
    }
    window->new_threads = (unsigned)excess(threads_claimed(), committed_threads);
    latest.is_partial |= recording_has_paused();
    losses_copy(&latest.losses);
    latest.sampling = clocks_hz() > 0 ? cpu_sampling(window) : (struct sampling){0};
    latest.visit = visit_sources;
    window->end_ns = events_now();
    return &latest;
}

static void keep_names(const struct sample *sample, void *unused)
{
    (void)unused;
    stack_names_keep(&sample->stack);
}

void snapshots_announce_commits(void (*listener)(const struct snapshot *, bool))
{
    before_commit = listener;
}

void snapshot_commit(const struct snapshot *snapshot, bool stacks_are_written)
{
    if (before_commit)
        before_commit(snapshot, stacks_are_written);
    SOURCES_CALL(commit, &snapshot->window);
    if (stacks_are_written)
        losses_forget(&snapshot->losses);
    else if (stacks_are_on())
        losses_add(LOSS_NS_ROTATED, snapshot->window.spent.cpu_ns);
    committed = spending_plus(committed, snapshot->window.spent);
    latest.is_partial = true;
    committed_threads += snapshot->window.new_threads;
    latest.window.start_ns = snapshot->window.end_ns;
    if (stack_names_begin_sweep()) {
        visit_sources(snapshot_take(PURPOSE_COPY), &(struct sample_visitor){keep_names, NULL});
        stack_names_end_sweep();
    }
}

static void reset(void *unused)
{
    (void)unused;
    snapshot_commit(snapshot_take(PURPOSE_ROTATE), true);
    SOURCES_CALL(reset);
    losses_clear();
}

void snapshot_reset(void)
{
    own_stack_call(reset, NULL);
}
