#include "libmcount/profile/delta.h"

#include "libmcount/base/hash.h"
#include "libmcount/source/timeline.h"
#include "libmcount/table/sums.h"

/* What is remembered of one snapshot. */
struct memory {
    struct sums sums; /* by sample and type; an ended marker is there with no value */
    uint64_t totals[OWN_TYPES];
    struct losses losses;
    struct sampling sampling;
    unsigned new_threads;
    uint64_t end_ns;
};

static struct memory before, now;
static bool lacks_memory, gives_open_spans;

/* The snapshot that was given, and the one that is made of it. */
static struct snapshot whole, part;

/* A visit of `whole`, which gives out the samples of `part`. */
struct pass {
    const struct sample_visitor *visitor;
    uint64_t given[OWN_TYPES];
};

static uint64_t fingerprint(const struct sample *sample)
{
    uint64_t hash = stack_hash(&sample->stack);
    if (sample->event)
        hash = hash_mix(hash_mix(hash, (uintptr_t)sample->event), sample->event->time_ns);
    return hash;
}

static uint64_t key_of(uint64_t hash, size_t type)
{
    return hash_mix(hash, type) | 1;
}

static bool is_discarded(const struct sample *sample)
{
    return sample->stack.depth == 1 && sample->stack.frames[0] == FRAME_DISCARDED;
}

static bool is_marker(const struct sample *sample)
{
    return sample->event &&
           (sample->event->kind == EVENT_INSTANT || sample->event->kind == EVENT_SPAN);
}

static bool is_open_span(const struct sample *sample)
{
    return sample->event && sample->event->kind == EVENT_SPAN &&
           LOAD(sample->event->amount_ns) > whole.window.end_ns;
}

/* One stack may come several times, from different tables. */
static void add_up(const struct sample *sample, void *unused)
{
    (void)unused;
    uint64_t hash = fingerprint(sample);
    if (is_marker(sample) && !is_open_span(sample))
        lacks_memory |= !sums_intern(&now.sums, key_of(hash, OWN_TYPES));
    for (size_t type = 0; type < OWN_TYPES; type++) {
        if (type_descriptors[type].measure != MEASURE_SUM || sample->values[type] == 0)
            continue;
        now.totals[type] += sample->values[type];
        uint64_t *sum = sums_intern(&now.sums, key_of(hash, type));
        uint64_t *earlier = sums_intern(&before.sums, key_of(hash, type));
        if (sum && earlier)
            *sum += sample->values[type];
        else
            lacks_memory = true;
    }
}

/* A sample with no values is given only if `is_wanted`. */
static void give(struct pass *pass, struct sample sample, const uint64_t *values, bool is_wanted)
{
    for (size_t type = 0; type < OWN_TYPES; type++) {
        pass->given[type] += values[type];
        is_wanted |= values[type] > 0;
    }
    sample.values = values;
    if (is_wanted)
        pass->visitor->visit(&sample, pass->visitor->context);
}

/* Gives a key's growth only the first time. */
static uint64_t take_growth(uint64_t key)
{
    const uint64_t *sum = sums_find(&now.sums, key);
    uint64_t *earlier = sums_find(&before.sums, key);
    uint64_t growth = sum && earlier ? excess(*sum, *earlier) : 0;
    if (growth > 0)
        *earlier = *sum;
    return growth;
}

static bool is_new_event(const struct sample *sample, uint64_t hash)
{
    uint64_t key = key_of(hash, OWN_TYPES);
    if (is_marker(sample))
        return sums_find(&now.sums, key) ? !sums_find(&before.sums, key) : gives_open_spans;
    return sample->event && sample->event->kind == EVENT_HEAP_SIZE &&
           sample->event->time_ns >= part.window.start_ns;
}

static void give_delta(const struct sample *sample, void *pass)
{
    if (is_discarded(sample))
        return;
    uint64_t hash = fingerprint(sample);
    bool is_wanted = is_new_event(sample, hash);
    uint64_t values[OWN_TYPES];
    for (size_t type = 0; type < OWN_TYPES; type++)
        values[type] = sample->values[type] > 0 ? take_growth(key_of(hash, type)) : 0;
    give(pass, *sample, values, is_wanted);
}

/* A full table evicts stacks with all their weight, the old part too. So what was discarded of late
 * is known only as the part of the total's growth that no stack accounts for. */
static void visit_delta(const struct snapshot *unused, const struct sample_visitor *visitor)
{
    (void)unused;
    struct pass pass = {visitor, {0}};
    whole.visit(&whole, &(struct sample_visitor){give_delta, &pass});
    uint64_t rest[OWN_TYPES];
    for (size_t type = 0; type < OWN_TYPES; type++)
        rest[type] = excess(now.totals[type], before.totals[type] + pass.given[type]);
    give(&pass, (struct sample){.stack = stack_of_frames(&(frame_id){FRAME_DISCARDED}, 1)}, rest,
         false);
}

static void begin_part(const struct snapshot *snapshot, uint64_t start_ns)
{
    whole = *snapshot;
    whole.window.is_live = true;
    part = (struct snapshot){.window = whole.window, .is_partial = true};
    part.window.start_ns = start_ns;
    part.window.new_threads = 0;
    for (size_t type = 0; type < OWN_TYPES; type++)
        part.has_type[type] =
            whole.has_type[type] && type_descriptors[type].measure != MEASURE_PEAK;
}

const struct snapshot *delta_since_last(const struct snapshot *snapshot, bool closes_spans)
{
    struct sums spare = before.sums;
    before = now;
    begin_part(snapshot, before.end_ns ? before.end_ns : snapshot->window.start_ns);
    sums_clear(&spare);
    now = (struct memory){.sums = spare,
                          .losses = whole.losses,
                          .new_threads = whole.window.new_threads,
                          .end_ns = whole.window.end_ns};
    lacks_memory = false;
    gives_open_spans = closes_spans;
    whole.visit(&whole, &(struct sample_visitor){add_up, NULL});
    if (clocks_hz() > 0)
        now.sampling = cpu_sampling(&whole.window);

    for (int kind = 0; kind < LOSS_KINDS; kind++)
        if (kind != LOSS_NS_ROTATED) /* only the files lack those stacks; readers got them */
            part.losses.amounts[kind] =
                excess(now.losses.amounts[kind], before.losses.amounts[kind]);
    part.sampling = (struct sampling){excess(now.sampling.count, before.sampling.count),
                                      excess(now.sampling.expected, before.sampling.expected),
                                      excess(now.sampling.ns, before.sampling.ns),
                                      {{0}}};
    for (size_t i = 0; i < STATISTICS; i++)
        part.sampling.statistics.of[i] =
            excess(now.sampling.statistics.of[i], before.sampling.statistics.of[i]);
    part.window.new_threads = (unsigned)excess(now.new_threads, before.new_threads);
    part.visit = visit_delta;
    return lacks_memory ? NULL : &part;
}

static void give_levels(const struct sample *sample, void *pass)
{
    uint64_t values[OWN_TYPES];
    for (size_t type = 0; type < OWN_TYPES; type++)
        values[type] = type_descriptors[type].measure == MEASURE_LEVEL ? sample->values[type] : 0;
    give(pass, *sample, values, is_open_span(sample) && !gives_open_spans);
}

static void visit_levels(const struct snapshot *unused, const struct sample_visitor *visitor)
{
    (void)unused;
    whole.visit(&whole, &(struct sample_visitor){give_levels, &(struct pass){visitor, {0}}});
}

const struct snapshot *delta_levels(const struct snapshot *snapshot)
{
    begin_part(snapshot, snapshot->window.end_ns);
    part.visit = visit_levels;
    bool is_recorded = timeline_is_on();
    for (size_t type = 0; type < OWN_TYPES; type++)
        is_recorded |= part.has_type[type] && type_descriptors[type].measure == MEASURE_LEVEL;
    return is_recorded ? &part : NULL;
}

void delta_follow_commit(bool forgets_losses)
{
    sums_clear(&now.sums);
    now = (struct memory){.sums = now.sums,
                          .losses = forgets_losses ? (struct losses){{0}} : now.losses,
                          .end_ns = now.end_ns};
}

void delta_stop(void)
{
    sums_free(&before.sums);
    sums_free(&now.sums);
    delta_after_fork();
}

void delta_after_fork(void)
{
    before = now = (struct memory){0};
}
