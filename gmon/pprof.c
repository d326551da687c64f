#include "gmon/pprof.h"

/* The fields of a Profile. */
enum {
    SAMPLE_TYPE = 1,
    SAMPLE,
    MAPPING,
    LOCATION,
    FUNCTION,
    STRING,
    TIME = 9,
    DURATION,
    PERIOD_TYPE,
    PERIOD,
    COMMENT,
    DEFAULT_SAMPLE_TYPE
};

enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LOCATION_LINE = 4 };
enum { AS_NUMBER = 0, AS_BYTES = 2 };

/* Most messages are numbers alone, in fields 1, 2, 3 and so on: an array stands for such a one. */
#define FIELDS(...) \
    (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t)

static size_t size_of_number(uint64_t number)
{
    size_t size = 1;
    while (number >>= 7)
        size++;
    return size;
}

static void put_number(struct pprof_writer *writer, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        gzip_put(&writer->file, (unsigned char)(number | 0x80));
    gzip_put(&writer->file, (unsigned char)number);
}

static void put_field(struct pprof_writer *writer, size_t field, uint64_t number)
{
    if (number == 0)
        return;
    put_number(writer, field << 3 | AS_NUMBER);
    put_number(writer, number);
}

/* Every field's own number takes one byte. */
static size_t size_of_part(size_t contents)
{
    return 1 + size_of_number(contents) + contents;
}

static void begin_part(struct pprof_writer *writer, size_t field, size_t contents)
{
    put_number(writer, field << 3 | AS_BYTES);
    put_number(writer, contents);
}

static size_t size_of_fields(const uint64_t *numbers, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += numbers[i] ? 1 + size_of_number(numbers[i]) : 0;
    return size;
}

/* `more` is the size of other fields, which the caller goes on to write. */
static void put_message(struct pprof_writer *writer, size_t field, const uint64_t *numbers,
                        size_t count, size_t more)
{
    begin_part(writer, field, size_of_fields(numbers, count) + more);
    for (size_t i = 0; i < count; i++)
        put_field(writer, i + 1, numbers[i]);
}

void pprof_begin(struct pprof_writer *writer, gmon_sink *sink, void *context,
                 const void *spare_bytes)
{
    gzip_begin(&writer->file, sink, context, spare_bytes);
    writer->strings = writer->locations = 0;
    begin_part(writer, STRING, 0);
}

uint64_t pprof_string(struct pprof_writer *writer, const char *string)
{
    size_t length = 0;
    while (string[length])
        length++;
    if (length == 0)
        return 0;
    begin_part(writer, STRING, length);
    for (size_t i = 0; i < length; i++)
        gzip_put(&writer->file, (unsigned char)string[i]);
    return ++writer->strings;
}

uint64_t pprof_code_location(struct pprof_writer *writer, uint64_t mapping, uint64_t address)
{
    uint64_t id = ++writer->locations;
    put_message(writer, LOCATION, FIELDS(id, mapping, address), 0);
    return id;
}

/* Its function takes the location's number. */
uint64_t pprof_named_location(struct pprof_writer *writer, uint64_t name, uint64_t address)
{
    uint64_t id = ++writer->locations;
    put_message(writer, FUNCTION, FIELDS(id, name), 0);
    put_message(writer, LOCATION, FIELDS(id, 0, address), size_of_part(size_of_fields(&id, 1)));
    put_message(writer, LOCATION_LINE, &id, 1, 0);
    return id;
}

void pprof_write_type(struct pprof_writer *writer, struct pprof_type type)
{
    put_message(writer, SAMPLE_TYPE, FIELDS(type.name, type.unit), 0);
}

void pprof_write_mapping(struct pprof_writer *writer, const struct pprof_mapping *mapping)
{
    put_message(writer, MAPPING,
                FIELDS(mapping->id, mapping->start, mapping->limit, mapping->file_offset,
                       mapping->path, mapping->build_id),
                0);
}

static uint64_t as_signed(uint64_t number)
{
    return number < INT64_MAX ? number : INT64_MAX;
}

static size_t size_of_list(const uint64_t *numbers, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += size_of_number(as_signed(numbers[i]));
    return size;
}

static void put_list(struct pprof_writer *writer, size_t field, const uint64_t *numbers,
                     size_t count)
{
    begin_part(writer, field, size_of_list(numbers, count));
    for (size_t i = 0; i < count; i++)
        put_number(writer, as_signed(numbers[i]));
}

#define LABEL_FIELDS(label) FIELDS((label).key, (label).string, (label).number, (label).unit)

void pprof_write_sample(struct pprof_writer *writer, const struct pprof_sample *sample)
{
    size_t size = size_of_part(size_of_list(sample->locations, sample->depth)) +
                  size_of_part(size_of_list(sample->values, sample->value_count));
    for (size_t i = 0; i < sample->label_count; i++)
        size += size_of_part(size_of_fields(LABEL_FIELDS(sample->labels[i])));
    begin_part(writer, SAMPLE, size);
    put_list(writer, SAMPLE_LOCATIONS, sample->locations, sample->depth);
    put_list(writer, SAMPLE_VALUES, sample->values, sample->value_count);
    for (size_t i = 0; i < sample->label_count; i++)
        put_message(writer, SAMPLE_LABEL, LABEL_FIELDS(sample->labels[i]), 0);
}

void pprof_write_comment(struct pprof_writer *writer, const char *comment)
{
    put_field(writer, COMMENT, pprof_string(writer, comment));
}

int pprof_end(struct pprof_writer *writer, const struct pprof_summary *summary)
{
    put_field(writer, TIME, summary->time_ns);
    put_field(writer, DURATION, summary->duration_ns);
    put_message(writer, PERIOD_TYPE, FIELDS(summary->period_type.name, summary->period_type.unit),
                0);
    put_field(writer, PERIOD, summary->period);
    put_field(writer, DEFAULT_SAMPLE_TYPE, summary->default_type);
    return gzip_end(&writer->file);
}
