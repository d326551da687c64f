/* Protobuf merges messages that follow each other, so each record is packed as a Profile of its
 * own and the whole is never in memory. */
#include "tool/format/pprof_write.h"

#include "tool/format/gzip.h"
#include "tool/format/limits.h"
#include "tool/format/profile.pb-c.h"

#include <inttypes.h>
#include <string.h>

enum { OWN_TAGS = 9 };

/* A Function of the file: there is one for each source file that a function has lines in. */
struct record {
    uint32_t function;
    bool has_start_line;
    bool is_elsewhere; /* not the file where it is defined */
    const char *file;
    uint32_t frame;
};

struct writer {
    ProtobufCBuffer buffer; /* first, so that its address is the writer's */
    struct gzip_writer *gzip;
    const struct profile *profile;
    struct keys strings;
    struct keys locations; /* each is a chain of frames, all inlined into the last one */
    uint64_t *record_ids;  /* by frame */
    uint64_t location_ids[MOST_STACK_FRAMES];
};

static void append(ProtobufCBuffer *buffer, size_t size, const uint8_t *data)
{
    gzip_write(((struct writer *)buffer)->gzip, data, size);
}

static void put(struct writer *writer, const Pprof__Profile *part)
{
    pprof__profile__pack_to_buffer(part, &writer->buffer);
}

/* Writes one item of a repeated field. */
#define PUT_ONE(writer, field, item)                \
    do {                                            \
        Pprof__Profile part = PPROF__PROFILE__INIT; \
        __typeof__(*part.field) only = (item);      \
        part.n_##field = 1;                         \
        part.field = &only;                         \
        put((writer), &part);                       \
    } while (0)

static uint64_t string_id(struct writer *writer, const char *text)
{
    return keys_add(&writer->strings, text, strlen(text));
}

static void put_comment(struct writer *writer, char *comment)
{
    PUT_ONE(writer, comments, string_id(writer, comment));
    free(comment);
}

static Pprof__ValueType value_type(struct writer *writer, const char *name, const char *unit)
{
    Pprof__ValueType type = PPROF__VALUE_TYPE__INIT;
    type.name = string_id(writer, name);
    type.unit = string_id(writer, unit);
    return type;
}

static void put_sampling(struct writer *writer, const struct sampling *sampling)
{
    put_comment(writer, format_string(COMMENT_SAMPLES "%" PRId64 " %" PRId64 " %" PRId64,
                                      sampling->count, sampling->expected, sampling->ns));
    for (size_t i = 0; sampling->has_statistics && i < STATISTICS; i++)
        put_comment(writer, format_string(COMMENT_SUM "%s %" PRId64, statistic_names[i],
                                          sampling->statistics[i]));
    if (sampling->tick_cause)
        put_comment(writer,
                    format_string(COMMENT_TICK "%s", tick_causes[sampling->tick_cause].name));
}

static void put_heading(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    for (size_t i = 0; i < profile->types.count; i++) {
        Pprof__ValueType type =
            value_type(writer, profile->types.items[i].name, profile->types.items[i].unit);
        PUT_ONE(writer, types, &type);
    }
    Pprof__ValueType period_type = value_type(writer, profile->period_type, profile->period_unit);
    Pprof__Profile heading = PPROF__PROFILE__INIT;
    heading.time_nanos = profile->start_ns;
    heading.duration_nanos = profile->duration_ns;
    heading.period_type = &period_type;
    heading.period = profile->period;
    heading.default_type = string_id(writer, profile->types.items[profile->default_type].name);
    put(writer, &heading);

    put_comment(writer, format_string(COMMENT_FORMAT "%d", CONVENTIONS_VERSION));
    for (size_t i = 0; i < profile->processes.count; i++) {
        const struct process *process = &profile->processes.items[i];
        put_comment(writer,
                    format_string(COMMENT_PROCESS "%" PRId64 " %s", process->pid, process->path));
        if (process->command[0])
            put_comment(writer, format_string(COMMENT_COMMAND "%" PRId64 " %s", process->pid,
                                              process->command));
        if (process->title[0])
            put_comment(writer, format_string(COMMENT_TITLE "%" PRId64 " %s", process->pid,
                                              process->title));
    }
    if (profile->new_threads > 0)
        put_comment(writer, format_string(COMMENT_THREADS "%" PRId64, profile->new_threads));
    if (profile->alloc_bytes > 0)
        put_comment(writer, format_string(COMMENT_ALLOC_BYTES "%" PRId64, profile->alloc_bytes));
    if (profile->runs > 0)
        put_comment(writer, format_string(COMMENT_RUNS "%" PRId64, profile->runs));
    if (profile->sampling.is_known)
        put_sampling(writer, &profile->sampling);
    for (size_t i = 0; i < profile->losses.count; i++) {
        const struct loss *loss = &profile->losses.items[i];
        put_comment(writer,
                    format_string(COMMENT_LOSS_CODE "%s", loss_descriptors[loss->kind].code));
        put_comment(writer, format_string(COMMENT_LOSS "%" PRId64 " %s", loss->count, loss->what));
    }
    for (size_t i = 0; i < profile->comments.count; i++)
        PUT_ONE(writer, comments, string_id(writer, profile->comments.items[i]));
}

static void put_mapping(struct writer *writer, uint32_t number)
{
    const struct module *module = &writer->profile->modules.items[number];
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.id = number;
    mapping.start = module->start;
    mapping.limit = module->limit;
    mapping.offset = module->offset;
    mapping.path = string_id(writer, module->path);
    mapping.build_id = string_id(writer, module->build_id);
    mapping.has_functions = mapping.has_files = mapping.has_lines = true;
    mapping.has_inlined_frames = true;
    PUT_ONE(writer, mappings, &mapping);
}

static void put_mappings(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    if (profile->executable != NO_MODULE)
        put_mapping(writer, profile->executable);
    for (uint32_t i = NO_MODULE + 1; i < profile->modules.count; i++)
        if (i != profile->executable)
            put_mapping(writer, i);
}

static int by_function_and_file(const void *left, const void *right)
{
    const struct record *a = left;
    const struct record *b = right;
    if (a->has_start_line != b->has_start_line)
        return COMPARE(a->has_start_line, b->has_start_line);
    if (a->function != b->function)
        return COMPARE(a->function, b->function);
    if (a->is_elsewhere != b->is_elsewhere)
        return COMPARE(a->is_elsewhere, b->is_elsewhere);
    return a->file == b->file ? 0 : strcmp(a->file, b->file);
}

static void put_function(struct writer *writer, uint64_t id, const struct function *function,
                         const char *file)
{
    Pprof__Function record = PPROF__FUNCTION__INIT;
    record.id = id;
    record.name = string_id(writer, function->name);
    record.system_name = string_id(writer, function->system_name);
    record.file = string_id(writer, file);
    record.line = file == function->file ? function->line : 0;
    PUT_ONE(writer, functions, &record);
}

/* A function with lines in other files gets one more record for each. Those follow its own record
 * and have no start line, which is how the reader knows to join them. Functions with no start line
 * are written first, so that the reader does not join them to an earlier one of the same name. */
static void put_functions(struct writer *writer)
{
    const struct profile *profile = writer->profile;
    struct record *records = allocate(profile->frames.count, sizeof *records);
    for (uint32_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        const struct function *function = profile_function_of(profile, i);
        bool is_elsewhere = frame->file[0] && frame->file != function->file;
        records[i] =
            (struct record){frame->function, function->line > 0, is_elsewhere, frame->file, i};
    }
    sort(records, profile->frames.count, sizeof *records, by_function_and_file);
    uint64_t id = 0;
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct function *function = &profile->functions.items[records[i].function];
        bool is_first = i == 0 || records[i].function != records[i - 1].function;
        if (is_first)
            put_function(writer, ++id, function, function->file);
        if (records[i].is_elsewhere && (is_first || records[i].file != records[i - 1].file))
            put_function(writer, ++id, function, records[i].file);
        writer->record_ids[records[i].frame] = id;
    }
    free(records);
}

static void put_location(struct writer *writer, uint64_t id, struct stack chain)
{
    const struct profile *profile = writer->profile;
    Pprof__Line *lines = allocate(chain.depth, sizeof *lines);
    Pprof__Location location = PPROF__LOCATION__INIT;
    location.id = id;
    location.mapping = profile_function_of(profile, chain.frames[0])->module;
    location.address = profile->frames.items[chain.frames[0]].address;
    location.n_lines = chain.depth;
    location.lines = allocate(chain.depth, sizeof(Pprof__Line *));
    for (size_t i = 0; i < chain.depth; i++) {
        pprof__line__init(&lines[i]);
        lines[i].function = writer->record_ids[chain.frames[i]];
        lines[i].line = profile->frames.items[chain.frames[i]].line;
        location.lines[i] = &lines[i];
    }
    PUT_ONE(writer, locations, &location);
    free(location.lines);
    free(lines);
}

/* Fills `location_ids`, and returns how many there are. New locations are written on the way. */
static size_t locate(struct writer *writer, struct stack stack)
{
    size_t count = 0;
    for (size_t first = 0, i = 0; i < stack.depth && count < MOST_STACK_FRAMES; i++) {
        if (writer->profile->frames.items[stack.frames[i]].is_inlined && i + 1 < stack.depth)
            continue;
        struct stack chain = {stack.frames + first, i + 1 - first};
        size_t known = writer->locations.list.count;
        uint64_t id =
            1 + keys_add(&writer->locations, chain.frames, chain.depth * sizeof(uint32_t));
        if (id > known)
            put_location(writer, id, chain);
        writer->location_ids[count++] = id;
        first = i + 1;
    }
    return count;
}

static size_t list_tags(const struct tags *tags, struct tag *list)
{
    const struct tag own[OWN_TAGS] = {
        {KEY_PID, "", "", tags->pid},
        {KEY_TID, "", "", tags->tid},
        {KEY_RANK, "", KEY_RANK, tags->rank},
        {KEY_RUN, "", "", tags->run},
        {KEY_TIME, "", UNIT_NANOSECONDS, tags->time},
        {KEY_DURATION, "", UNIT_NANOSECONDS, tags->duration},
        {KEY_THREAD, tags->thread, "", tags->thread[0] ? 0 : ABSENT},
        {KEY_MARKER, tags->marker, "", tags->is_marker ? 0 : ABSENT},
        {KEY_TEXT, tags->text, "", tags->text[0] ? 0 : ABSENT},
    };
    size_t count = 0;
    for (size_t i = 0; i < OWN_TAGS; i++)
        if (own[i].number != ABSENT)
            list[count++] = own[i];
    for (size_t i = 0; i < tags->other_count && i < MOST_SAMPLE_TAGS; i++)
        list[count++] = tags->others[i];
    return count;
}

static void put_values(struct writer *writer, struct stack stack, const struct tags *own,
                       int64_t *values)
{
    struct tag tags[OWN_TAGS + MOST_SAMPLE_TAGS];
    Pprof__Label labels[COUNT_OF(tags)];
    Pprof__Label *label_list[COUNT_OF(tags)];

    Pprof__Sample sample = PPROF__SAMPLE__INIT;
    sample.n_locations = locate(writer, stack);
    sample.locations = writer->location_ids;
    sample.n_values = writer->profile->types.count;
    sample.values = values;
    sample.n_labels = list_tags(own, tags);
    sample.labels = label_list;
    for (size_t i = 0; i < sample.n_labels; i++) {
        pprof__label__init(&labels[i]);
        labels[i].key = string_id(writer, tags[i].key);
        labels[i].text = string_id(writer, tags[i].text);
        labels[i].number = tags[i].number;
        labels[i].unit = string_id(writer, tags[i].unit);
        label_list[i] = &labels[i];
    }

    ProtobufCBinaryData packed = {.data = allocate(pprof__sample__get_packed_size(&sample), 1)};
    packed.len = pprof__sample__pack(&sample, packed.data);
    PUT_ONE(writer, samples, packed);
    free(packed.data);
}

static void put_sample(struct writer *writer, size_t number)
{
    const struct profile *profile = writer->profile;
    const struct sample *sample = &profile->samples.items[number];
    int64_t values[PROFILE_MOST_TYPES];
    for (size_t i = 0; i < profile->types.count; i++)
        values[i] = profile->types.items[i].values[number];
    put_values(writer, profile_stack(profile, sample->stack), profile_tags(profile, sample->tags),
               values);
}

static void put_footprint(struct writer *writer, const struct footprint *footprint)
{
    if (footprint->peak_resident != ABSENT)
        put_comment(writer, format_string(COMMENT_RESIDENT "%" PRId64 " %" PRId64, footprint->pid,
                                          footprint->peak_resident));
    int64_t none[PROFILE_MOST_TYPES] = {0};
    for (size_t i = 0; i < footprint->sizes.count; i++) {
        const struct heap_size *size = &footprint->sizes.items[i];
        struct tags tags = NO_TAGS("");
        tags.pid = footprint->pid;
        tags.rank = footprint->rank;
        tags.time = size->time;
        tags.others = &(struct tag){KEY_HEAP, "", UNIT_BYTES, size->bytes};
        tags.other_count = 1;
        put_values(writer, (struct stack){0}, &tags, none);
    }
}

void pprof_write(const struct profile *profile, FILE *stream)
{
    struct writer *writer = allocate(1, sizeof *writer);
    writer->buffer.append = append;
    writer->gzip = gzip_begin(stream);
    writer->profile = profile;
    writer->record_ids = allocate(profile->frames.count, sizeof *writer->record_ids);
    string_id(writer, "");

    put_heading(writer);
    put_mappings(writer);
    put_functions(writer);
    for (size_t i = 0; i < profile->samples.count; i++) {
        put_sample(writer, i);
        progress("writing samples", i, profile->samples.count);
    }
    for (size_t i = 0; i < profile->footprints.count; i++)
        put_footprint(writer, &profile->footprints.items[i]);
    for (uint32_t i = 0; i < writer->strings.list.count; i++) {
        ProtobufCBinaryData text = {keys_size(&writer->strings, i),
                                    (uint8_t *)keys_get(&writer->strings, i)};
        PUT_ONE(writer, strings, text);
    }
    progress_end();
    if (gzip_end(writer->gzip) > MOST_FILE_BYTES)
        warn("the result is over %d MiB when decompressed, too large for mcount to read again",
             MOST_FILE_MIB);
    keys_free(&writer->strings);
    keys_free(&writer->locations);
    free(writer->record_ids);
    free(writer);
}
