#include "libmcount/profile/pprof_file.h"

#include "gmon/pprof.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/pages.h"
#include "libmcount/module/generated.h"
#include "libmcount/module/module.h"
#include "libmcount/source/heap.h"
#include "libmcount/source/waits.h"
#include "libmcount/stack/context.h"
#include "libmcount/stack/names.h"
#include "libmcount/thread/thread_names.h"

enum word {
    PID,
    RANK,
    TID,
    THREAD,
    TIME,
    SINCE,
    DURATION,
    MARKER,
    TEXT,
    HEAP,
    NANOSECONDS,
    BYTES,
    WORDS
};

static const char *const words[WORDS] = {KEY_PID,  KEY_RANK,  KEY_TID,          KEY_THREAD,
                                         KEY_TIME, KEY_SINCE, KEY_DURATION,     KEY_MARKER,
                                         KEY_TEXT, KEY_HEAP,  UNIT_NANOSECONDS, UNIT_BYTES};

/* The labels of a stack's tags. Each is a number if `number` gives one, and otherwise a text. */
static const struct tag_label {
    int tag;
    const char *key;
    void (*add_text)(struct text *text, uint64_t value);
    uint64_t (*number)(uint64_t value);
} tag_labels[] = {
    {TAG_SYSCALL, KEY_SYSCALL, waits_add_syscall_name, NULL},
    {TAG_LOCK, KEY_LOCK, blocking_add_place, blocking_address_of},
    {TAG_LOCK, KEY_LOCK_KIND, blocking_add_kind, NULL},
};

static const char *const fixed_frames[FRAME_FIRST_NAME] = {
    [FRAME_NONE] = NAME_UNKNOWN,      [FRAME_DISCARDED] = NAME_DISCARDED,
    [FRAME_UNKNOWN] = NAME_UNKNOWN,   [FRAME_TRUNCATED] = NAME_TRUNCATED,
    [FRAME_PROFILER] = NAME_PROFILER, [FRAME_GENERATED] = NAME_GENERATED,
    [FRAME_NO_CPU] = NAME_NO_CPU,     [FRAME_LOADING] = NAME_LOADING,
    [FRAME_EXIT] = NAME_EXIT,         [FRAME_KERNEL] = NAME_KERNEL,
    [FRAME_STOPPED] = NAME_STOPPED,
};

/* All zero between writings. */
static struct workspace {
    const struct snapshot *snapshot;
    const struct pprof_author *author;
    uint64_t words[WORDS], tag_keys[COUNT_OF(tag_labels)];
    char line[PATH_MAX + 64];
    struct pprof_writer writer;
    uint64_t locations[SETTINGS_MOST_DEPTH];
    uint64_t thread_names[THREAD_NUMBERS];
    /* A frame that has been pushed out of here is written again under a new number. */
    struct known_location {
        frame_id frame;
        uint32_t id;
    } known[1 << 16];
} * work;

/* The kernel's figure for the peak, at the start. It counts the program that ran before exec too,
 * which may be a large parent's copy. */
static uint64_t first_peak_bytes = UINT64_MAX;

static bool get_workspace(void)
{
    if (!work)
        work = pages_get_wiped(sizeof *work);
    return work;
}

void pprof_file_prepare(bool has_checkpoints)
{
    get_workspace();
    if (has_checkpoints)
        first_peak_bytes = usage_of(RUSAGE_SELF).peak_bytes;
}

static uint64_t string(const char *text)
{
    return pprof_string(&work->writer, text);
}

static struct pprof_type type_of(enum type_id type)
{
    uint64_t name = string(type_descriptors[type].name);
    return (struct pprof_type){name, string(type_descriptors[type].unit)};
}

static uint64_t mapping_id(const struct module *module, size_t segment)
{
    return 1 + (uint64_t)module->number * MODULE_SEGMENTS + segment;
}

static void write_mapping(const struct module *module)
{
    struct text hex = text_in(work->line, sizeof work->line);
    module_add_build_id(&hex, module);
    struct pprof_mapping part = {.path = string(module->path), .build_id = string(hex.data)};
    for (size_t i = 0; i < module->segment_count; i++) {
        struct code_range pages = segment_pages(&module->segments[i], module->first_bias);
        part.id = mapping_id(module, i);
        part.start = pages.low;
        part.limit = pages.high;
        part.file_offset = module->segments[i].file_offset;
        pprof_write_mapping(&work->writer, &part);
    }
}

static uint64_t address_of(frame_id frame)
{
    const struct module *module = modules_of_frame(frame);
    return module ? module->first_bias + module_address(module, frame) : 0;
}

static uint64_t write_location(frame_id frame)
{
    if (frame < FRAME_FIRST_NAME)
        return pprof_named_location(&work->writer, string(fixed_frames[frame]), 0);
    if (frame < FRAME_FIRST_CODE) {
        const struct name *name = stack_names_at(frame);
        return pprof_named_location(&work->writer, string(name->text), address_of(name->site));
    }
    if (frame >= FRAME_FIRST_GENERATED)
        return pprof_named_location(&work->writer, string(NAME_GENERATED),
                                    generated_address(frame));
    const struct module *module = modules_of_frame(frame);
    size_t segment = 0;
    while (segment + 1 < module->segment_count &&
           module_address(module, frame) >= module->segments[segment + 1].code.low)
        segment++;
    return pprof_code_location(&work->writer, mapping_id(module, segment), address_of(frame));
}

static uint64_t location_of(frame_id frame)
{
    struct known_location *known = &work->known[(hash_mix(0, frame) >> 32) % COUNT_OF(work->known)];
    if (known->frame != frame || !known->id)
        *known = (struct known_location){frame, (uint32_t)write_location(frame)};
    return known->id;
}

struct labels {
    struct pprof_label list[WORDS + COUNT_OF(tag_labels)];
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
    const struct thread_name *thread = thread_names_at(number);
    if (!work->thread_names[number])
        work->thread_names[number] = string(thread->name);
    if (thread->tid)
        add_number(labels, TID, (uint64_t)thread->tid, 0);
    add_string(labels, THREAD, work->thread_names[number]);
}

static void add_event(struct labels *labels, const struct event *event)
{
    add_number(labels, TIME, event->time_ns, work->words[NANOSECONDS]);
    if (event->kind == EVENT_HEAP_SIZE) {
        add_number(labels, HEAP, event->heap_bytes, work->words[BYTES]);
        return;
    }
    if (event->tags.of[TAG_SYSCALL])
        add_number(labels, SINCE, event->since_ns, work->words[NANOSECONDS]);
    add_string(labels, MARKER, string(event_name(event)));
    add_string(labels, TEXT, string(event_text(event)));
    if (event->kind != EVENT_SPAN)
        return;
    uint64_t end = least(LOAD(event->amount_ns), work->snapshot->window.end_ns);
    add_number(labels, DURATION, end - event->time_ns, work->words[NANOSECONDS]);
}

static void add_tag(struct labels *labels, size_t key, uint64_t value)
{
    uint64_t number = tag_labels[key].number ? tag_labels[key].number(value) : 0;
    struct pprof_label label = {work->tag_keys[key], 0, number, 0};
    if (!number) {
        struct text text = text_in(work->line, sizeof work->line);
        tag_labels[key].add_text(&text, value);
        label = (struct pprof_label){label.key, string(text.data), 0, 0};
    }
    labels->list[labels->count++] = label;
}

static void write_sample(const struct sample *sample, void *context)
{
    (void)context;
    struct labels labels;
    labels.count = 0;
    add_number(&labels, PID, (uint64_t)work->author->pid, 0);
    if (work->author->has_rank)
        add_number(&labels, RANK, work->author->rank, work->words[RANK]);
    if (sample->stack.thread)
        add_thread(&labels, sample->stack.thread);
    if (sample->event)
        add_event(&labels, sample->event);
    for (size_t key = 0; key < COUNT_OF(tag_labels); key++)
        if (sample->stack.tags.of[tag_labels[key].tag])
            add_tag(&labels, key, sample->stack.tags.of[tag_labels[key].tag]);
    for (uint32_t i = 0; i < sample->stack.depth; i++)
        work->locations[i] = location_of(sample->stack.frames[i]);
    uint64_t values[OWN_TYPES];
    size_t count = 0;
    for (int type = 0; type < OWN_TYPES; type++)
        if (work->snapshot->has_type[type])
            values[count++] = sample->values[type];
    pprof_write_sample(&work->writer,
                       &(struct pprof_sample){work->locations, sample->stack.depth, values, count,
                                              labels.list, labels.count});
}

static __attribute__((format(printf, 1, 2))) void write_comment(const char *format, ...)
{
    struct text line = text_in(work->line, sizeof work->line);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&line, format, arguments);
    va_end(arguments);
    pprof_write_comment(&work->writer, line.data);
}

static void read_peak_resident(const char *line, void *bytes)
{
    const char *figure = text_after(line, "VmHWM:");
    uint64_t kib = 0;
    while (figure && (*figure == ' ' || *figure == '\t'))
        figure++;
    const char *unit = figure ? text_read_number(figure, &kib) : NULL;
    if (unit && text_after(unit, " kB"))
        *(uint64_t *)bytes = kib * 1024;
}

/* 0 if it is not known. A checkpoint opens no file. /proc/self has no figures once the first thread
 * has ended. */
static uint64_t peak_resident_bytes(void)
{
    uint64_t bytes = 0;
    if (work->snapshot->window.purpose == PURPOSE_CHECKPOINT) {
        bytes = usage_of(RUSAGE_SELF).peak_bytes;
        return bytes > first_peak_bytes ? bytes : 0;
    }
    sys_read_lines("/proc/thread-self/status", read_peak_resident, &bytes);
    return bytes;
}

static void write_memory_comments(void)
{
    unsigned long long resident = work->snapshot->window.is_live ? 0 : peak_resident_bytes();
    if (resident > 0)
        write_comment(COMMENT_RESIDENT "%u %llu", (unsigned)work->author->pid, resident);
    if (heap_mean_bytes() > 0)
        write_comment(COMMENT_ALLOC_BYTES "%u", heap_mean_bytes());
}

/* The time that threads were runnable without a CPU. Samples see only what lies between two of
 * them. The kernel has the exact figure, but only for the main thread and for its whole life. */
static uint64_t ready_ns(const struct snapshot *snapshot)
{
    char text[80] = "";
    uint64_t ns = 0, seen_ns = snapshot->sampling.statistics.of[STAT_READY_NS];
    if (snapshot->window.purpose == PURPOSE_LAST && !snapshot->is_partial)
        sys_read_file("/proc/self/schedstat", text, sizeof text - 1);
    const char *rest = text_read_number(text, &ns); /* the time on a CPU */
    return rest && *rest == ' ' && text_read_number(rest + 1, &ns) ? greatest(ns, seen_ns)
                                                                   : seen_ns;
}

static void write_sampling_comments(const struct sampling *sampling)
{
    struct statistics statistics = sampling->statistics;
    statistics.of[STAT_READY_NS] = ready_ns(work->snapshot);
    write_comment(COMMENT_SAMPLES "%llu %llu %llu", (unsigned long long)sampling->count,
                  (unsigned long long)sampling->expected, (unsigned long long)sampling->ns);
    for (size_t i = 0; i < STATISTICS; i++)
        write_comment(COMMENT_SUM "%s %llu", statistic_names[i],
                      (unsigned long long)statistics.of[i]);
    if (clocks_tick_cause())
        write_comment(COMMENT_TICK "%s", tick_causes[clocks_tick_cause()].name);
}

/* A checkpoint is read only if nothing later was written. */
static void write_checkpoint_loss(void)
{
    write_comment(COMMENT_LOSS_CODE "%s", loss_descriptors[LOSS_ENDING].code);
    struct text line = text_in(work->line, sizeof work->line);
    text_add(&line, COMMENT_LOSS "1 ");
    text_add(&line, loss_descriptors[LOSS_ENDING].words, text_file_name(modules_executable()->path),
             "cut short: killed, ended by a bare system call, unable to write or still running; "
             "included up to its last checkpoint");
    pprof_write_comment(&work->writer, line.data);
}

static void write_comments(void)
{
    write_comment(COMMENT_FORMAT "%u", CONVENTIONS_VERSION);
    write_comment(COMMENT_PROCESS "%u %s", (unsigned)work->author->pid, modules_executable()->path);
    if (work->author->command[0])
        write_comment(COMMENT_COMMAND "%u %s", (unsigned)work->author->pid, work->author->command);
    if (work->author->title[0])
        write_comment(COMMENT_TITLE "%u %s", (unsigned)work->author->pid, work->author->title);
    if (work->snapshot->window.new_threads > 0)
        write_comment(COMMENT_THREADS "%u", work->snapshot->window.new_threads);
    write_memory_comments();
    if (clocks_hz() > 0)
        write_sampling_comments(&work->snapshot->sampling);
    else
        write_comment(COMMENT_UNSAMPLED);
    if (stacks_depth() != USUAL_DEPTH)
        write_comment(COMMENT_DEPTH "%u", stacks_depth());
    if (work->snapshot->is_partial)
        write_comment(COMMENT_PARTIAL);
    for (int kind = 0; kind < LOSS_KINDS; kind++) {
        uint64_t amount = work->snapshot->losses.amounts[kind];
        if (amount == 0)
            continue;
        write_comment(COMMENT_LOSS_CODE "%s", loss_descriptors[kind].code);
        write_comment(COMMENT_LOSS "%llu %s", losses_count(kind, amount),
                      loss_descriptors[kind].words);
    }
    if (work->snapshot->window.purpose == PURPOSE_CHECKPOINT)
        write_checkpoint_loss();
}

int pprof_file_write(const struct snapshot *snapshot, const struct pprof_author *author,
                     gmon_sink *sink, void *context)
{
    if (!get_workspace())
        return -ENOMEM;
    work->snapshot = snapshot;
    work->author = author;
    pprof_begin(&work->writer, sink, context, author->spare_bytes);
    for (int word = 0; word < WORDS; word++)
        work->words[word] = string(words[word]);
    for (size_t key = 0; key < COUNT_OF(tag_labels); key++)
        work->tag_keys[key] = string(tag_labels[key].key);
    for (int type = 0; type < OWN_TYPES; type++)
        if (snapshot->has_type[type])
            pprof_write_type(&work->writer, type_of(type));
    write_comments();
    for (const struct module *module = modules_executable(); module; module = module->next)
        write_mapping(module);
    snapshot->visit(snapshot, &(struct sample_visitor){write_sample, NULL});

    struct pprof_summary summary = {
        .time_ns = snapshot->window.start_ns,
        .duration_ns = snapshot->window.end_ns - snapshot->window.start_ns,
        .period_type = type_of(TYPE_CPU),
        .period = clocks_hz() > 0 ? grain_step_ns(clocks_grain()) : 0,
        .default_type = string(type_descriptors[clocks_hz() > 0 ? TYPE_CPU : TYPE_CALLS].name),
    };
    int error = pprof_end(&work->writer, &summary);
    pages_clear(work, sizeof *work);
    return error;
}
