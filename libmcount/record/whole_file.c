#include "libmcount/record/whole_file.h"

#include "gmon/pprof.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/pages.h"
#include "libmcount/record/backtrace.h"
#include "libmcount/record/sampler.h"

enum word {
    PID,
    RANK,
    TID,
    THREAD,
    TIME,
    DURATION,
    MARKER,
    TEXT,
    NANOSECONDS,
    COUNT,
    BYTES,
    WORDS
};

static const char *const words[WORDS] = {"pid",         "rank",     "tid",    "thread",
                                         "time",        "duration", "marker", "text",
                                         "nanoseconds", "count",    "bytes"};

static const struct {
    const char *name;
    enum word unit;
} types[VALUE_KINDS] = {
    {"cpu", NANOSECONDS},   {"calls", COUNT},         {"alloc_objects", COUNT},
    {"alloc_space", BYTES}, {"inuse_objects", COUNT}, {"inuse_space", BYTES},
};

static const char *const fixed_frames[FRAME_FIRST_NAME] = {
    [FRAME_NONE] = "[unknown]",      [FRAME_DISCARDED] = "[discarded]",
    [FRAME_UNKNOWN] = "[unknown]",   [FRAME_TRUNCATED] = "[truncated]",
    [FRAME_PROFILER] = "[profiler]", [FRAME_GENERATED] = "[generated]",
};

/* All zero between writings. */
static struct workspace {
    const struct whole_file *file;
    size_t value_count;
    uint64_t words[WORDS];
    char line[PATH_MAX + 64];
    struct pprof_writer writer;
    uint64_t locations[SETTINGS_MOST_DEPTH];
    uint64_t thread_names[ROSTER_NUMBERS];
    /* A frame that has been pushed out of here is written again under a new number. */
    struct known_location {
        frame_id frame;
        uint32_t id;
    } known[1 << 16];
} * work;

bool whole_file_prepare(void)
{
    if (!work)
        work = pages_get(sizeof *work);
    return work;
}

static uint64_t string(const char *text)
{
    return pprof_string(&work->writer, text);
}

static uint64_t mapping_id(const struct mapping *mapping, size_t segment)
{
    return 1 + (uint64_t)mapping->number * MAPPING_SEGMENTS + segment;
}

static void write_mapping(const struct mapping *mapping)
{
    struct text hex = text_in(work->line, sizeof work->line);
    for (size_t i = 0; i < mapping->build_id_size; i++)
        text_add(&hex, "%llx%llx", mapping->build_id[i] / 16ULL, mapping->build_id[i] % 16ULL);
    struct pprof_mapping part = {.path = string(mapping->path), .build_id = string(hex.data)};
    for (size_t i = 0; i < mapping->segment_count; i++) {
        struct code_range pages = segment_pages(&mapping->segments[i], mapping->first_bias);
        part.id = mapping_id(mapping, i);
        part.start = pages.low;
        part.limit = pages.high;
        part.file_offset = mapping->segments[i].file_offset;
        pprof_write_mapping(&work->writer, &part);
    }
}

static uint64_t address_of(frame_id frame)
{
    const struct mapping *mapping = mappings_of_frame(frame);
    return mapping ? mapping->first_bias + mapping_address(mapping, frame) : 0;
}

static uint64_t write_location(frame_id frame)
{
    if (frame < FRAME_FIRST_NAME)
        return pprof_named_location(&work->writer, string(fixed_frames[frame]), 0);
    if (frame < FRAME_FIRST_CODE) {
        const struct name *name = backtrace_name(frame);
        return pprof_named_location(&work->writer, string(name->text), address_of(name->site));
    }
    const struct mapping *mapping = mappings_of_frame(frame);
    size_t segment = 0;
    while (segment + 1 < mapping->segment_count &&
           mapping_address(mapping, frame) >= mapping->segments[segment + 1].code.low)
        segment++;
    return pprof_code_location(&work->writer, mapping_id(mapping, segment), address_of(frame));
}

static uint64_t location_of(frame_id frame)
{
    struct known_location *known = &work->known[(hash_mix(0, frame) >> 32) % COUNT_OF(work->known)];
    if (known->frame != frame || !known->id)
        *known = (struct known_location){frame, (uint32_t)write_location(frame)};
    return known->id;
}

struct labels {
    struct pprof_label list[TEXT + 1];
    size_t count;
};

static void add_number(struct labels *labels, enum word key, uint64_t number, uint64_t unit)
{
    labels->list[labels->count++] = (struct pprof_label){work->words[key], 0, number, unit};
}

static void add_string(struct labels *labels, enum word key, uint64_t text)
{
    if (text)
        labels->list[labels->count++] = (struct pprof_label){work->words[key], text, 0, 0};
}

static void add_thread(struct labels *labels, uint32_t number)
{
    const struct roster_entry *thread = roster_at(number);
    if (!work->thread_names[number])
        work->thread_names[number] = string(thread->name);
    if (thread->tid)
        add_number(labels, TID, (uint64_t)thread->tid, 0);
    add_string(labels, THREAD, work->thread_names[number]);
}

static void add_event(struct labels *labels, const struct event *event)
{
    add_number(labels, TIME, event->time_ns, work->words[NANOSECONDS]);
    add_string(labels, MARKER, string(event_name(event)));
    add_string(labels, TEXT, string(event_text(event)));
    if (event->kind != EVENT_SPAN)
        return;
    uint64_t end = LOAD(event->amount_ns);
    end = end && end < work->file->whole->end_ns ? end : work->file->whole->end_ns;
    add_number(labels, DURATION, end - event->time_ns, work->words[NANOSECONDS]);
}

static void write_sample(const struct whole_sample *sample, void *context)
{
    (void)context;
    struct labels labels;
    labels.count = 0;
    add_number(&labels, PID, (uint64_t)work->file->pid, 0);
    if (work->file->has_rank)
        add_number(&labels, RANK, work->file->rank, work->words[RANK]);
    if (sample->stack.thread)
        add_thread(&labels, sample->stack.thread);
    if (sample->event)
        add_event(&labels, sample->event);
    for (uint32_t i = 0; i < sample->stack.depth; i++)
        work->locations[i] = location_of(sample->stack.frames[i]);
    pprof_write_sample(&work->writer,
                       &(struct pprof_sample){work->locations, sample->stack.depth, sample->values,
                                              work->value_count, labels.list, labels.count});
}

static void write_comments(void)
{
    pprof_write_comment(&work->writer, "#mcount format 1");
    struct text line = text_in(work->line, sizeof work->line);
    text_add(&line, "#mcount process %u %s", (unsigned)work->file->pid,
             mappings_executable() ? mappings_executable()->path : "");
    pprof_write_comment(&work->writer, line.data);
    for (int kind = 0; kind < LOSS_KINDS; kind++) {
        uint64_t amount = work->file->whole->losses.amounts[kind];
        if (amount == 0)
            continue;
        line = text_in(work->line, sizeof work->line);
        text_add(&line, "not recorded: ");
        losses_describe(&line, kind, amount);
        pprof_write_comment(&work->writer, line.data);
    }
}

int whole_file_write(const struct whole_file *file, gmon_sink *sink, void *context)
{
    work->file = file;
    work->value_count = file->whole->has_heap ? VALUE_KINDS : VALUE_FIRST_OF_HEAP;
    pprof_begin(&work->writer, sink, context, file->spare_bytes);
    for (int word = 0; word < WORDS; word++)
        work->words[word] = string(words[word]);
    struct pprof_type written[VALUE_KINDS] = {0};
    for (size_t i = 0; i < work->value_count; i++) {
        written[i] = (struct pprof_type){string(types[i].name), work->words[types[i].unit]};
        pprof_write_type(&work->writer, written[i]);
    }
    write_comments();
    for (const struct mapping *mapping = NULL; (mapping = mappings_next(mapping));)
        write_mapping(mapping);
    whole_visit(write_sample, NULL, file->with_uncollected);

    struct pprof_summary summary = {
        .time_ns = file->whole->start_ns,
        .duration_ns = file->whole->end_ns - file->whole->start_ns,
        .period_type = written[VALUE_CPU],
        .period = sampler_is_on() ? timers_step_ns() : 0,
        .default_type = written[sampler_is_on() ? VALUE_CPU : VALUE_CALLS].name,
    };
    int error = pprof_end(&work->writer, &summary);
    pages_clear(work, sizeof *work);
    return error;
}
