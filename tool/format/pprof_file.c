#include "tool/format/pprof_file.h"

#include "tool/base/iberty.h"
#include "tool/base/memory.h"
#include "tool/format/limits.h"

#include <string.h>

/* Two bytes of a file can unpack into a hundred, so memory is limited, far above real needs. */
enum { BUDGET_BASE_BYTES = 16 << 20, BUDGET_PER_BYTE = 32, MOST_SAMPLE_BYTES = 1 << 20 };
static const uint64_t most_budget = UINT64_C(4) << 30;

#define ID_OFFSET offsetof(Pprof__Mapping, id)
_Static_assert(offsetof(Pprof__Location, id) == ID_OFFSET &&
                   offsetof(Pprof__Function, id) == ID_OFFSET,
               "the three tables are searched by the same code");

/* Each block is followed by a 0 byte, which makes C strings of the string table. */
static void *take_memory(void *context, size_t size)
{
    struct pprof_file *file = context;
    if (size >= file->memory_left) {
        file->memory_left = 0;
        return NULL;
    }
    file->memory_left -= size;
    char *block = objalloc_alloc(file->memory, size + 1);
    if (!block)
        out_of_memory();
    block[size] = '\0';
    return block;
}

static void keep_memory(void *context, void *block)
{
    (void)context;
    (void)block;
}

static uint64_t id_at(const void *table, size_t place)
{
    const char *record;
    uint64_t id;
    memcpy(&record, (const char *)table + place * sizeof(void *), sizeof(void *));
    memcpy(&id, record + ID_OFFSET, sizeof id);
    return id;
}

static int by_id(const void *left, const void *right)
{
    return COMPARE(id_at(left, 0), id_at(right, 0));
}

/* False if an id is 0 or comes twice. */
static bool order_by_id(void *table, size_t count)
{
    sort(table, count, sizeof(void *), by_id);
    for (size_t i = 0; i < count; i++)
        if (id_at(table, i) == (i ? id_at(table, i - 1) : 0))
            return false;
    return true;
}

static int compare_id(const void *id, const void *entry)
{
    return COMPARE(*(const uint64_t *)id, id_at(entry, 0));
}

static size_t find(const void *table, size_t count, uint64_t id)
{
    if (id > 0 && id <= count && id_at(table, id - 1) == id)
        return id - 1;
    void *const *entry = count ? bsearch(&id, table, count, sizeof(void *), compare_id) : NULL;
    return entry ? (size_t)(entry - (void *const *)table) : PPROF_NO_SUCH_ID;
}

size_t pprof_find_mapping(const struct pprof_file *file, uint64_t id)
{
    return find(file->message->mappings, file->message->n_mappings, id);
}

size_t pprof_find_location(const struct pprof_file *file, uint64_t id)
{
    return find(file->message->locations, file->message->n_locations, id);
}

size_t pprof_find_function(const struct pprof_file *file, uint64_t id)
{
    return find(file->message->functions, file->message->n_functions, id);
}

static uint64_t last_string_used(const Pprof__Profile *message)
{
    uint64_t last = message->default_type;
    if (message->period_type)
        last = MAX(last, MAX(message->period_type->name, message->period_type->unit));
    for (size_t i = 0; i < message->n_types; i++)
        last = MAX(last, MAX(message->types[i]->name, message->types[i]->unit));
    for (size_t i = 0; i < message->n_mappings; i++)
        last = MAX(last, MAX(message->mappings[i]->path, message->mappings[i]->build_id));
    for (size_t i = 0; i < message->n_functions; i++) {
        const Pprof__Function *function = message->functions[i];
        last = MAX(MAX(last, function->name), MAX(function->system_name, function->file));
    }
    for (size_t i = 0; i < message->n_comments; i++)
        last = MAX(last, message->comments[i]);
    return last;
}

static bool check_locations(const struct pprof_file *file, struct error *error)
{
    for (size_t i = 0; i < file->message->n_locations; i++) {
        const Pprof__Location *location = file->message->locations[i];
        if (location->mapping && pprof_find_mapping(file, location->mapping) == PPROF_NO_SUCH_ID)
            return FAIL(error, "cut off or corrupt: a location's mapping is missing");
        for (size_t k = 0; k < location->n_lines; k++)
            if (pprof_find_function(file, location->lines[k]->function) == PPROF_NO_SUCH_ID)
                return FAIL(error, "cut off or corrupt: a location's function is missing");
    }
    return true;
}

static bool check(struct pprof_file *file, struct error *error)
{
    Pprof__Profile *message = file->message;
    if (message->n_types == 0)
        return FAIL(error, "not a profile, or one that is cut off: it has no sample types");
    if (last_string_used(message) >= message->n_strings || message->strings[0].len > 0)
        return FAIL(error, "cut off or corrupt: a string is missing");
    for (size_t i = 0; i < message->n_strings; i++)
        if (message->strings[i].len > MOST_STRING_BYTES)
            message->strings[i].data[MOST_STRING_BYTES] = '\0';
    file->first_mapping = message->n_mappings ? message->mappings[0]->id : 0;
    if (!order_by_id(message->mappings, message->n_mappings) ||
        !order_by_id(message->locations, message->n_locations) ||
        !order_by_id(message->functions, message->n_functions))
        return FAIL(error, "corrupt: an id is 0 or is used twice");
    return check_locations(file, error);
}

bool pprof_file_open(struct pprof_file *file, const void *data, size_t size, struct error *error)
{
    uint64_t budget = BUDGET_BASE_BYTES + (uint64_t)size * BUDGET_PER_BYTE;
    *file = (struct pprof_file){
        .allocator = {take_memory, keep_memory, file},
        .memory = objalloc_create(),
        .memory_left = MIN(budget, most_budget),
    };
    if (!file->memory)
        out_of_memory();
    file->message = pprof__profile__unpack(&file->allocator, size, data);
    if (!file->message && file->memory_left == 0)
        return FAIL(error, "too large: it has more records than a profile of its size can use");
    if (!file->message)
        return FAIL(error, "not a profile.proto or gmon.out, or one that is cut off or corrupt");
    return check(file, error);
}

void pprof_file_close(struct pprof_file *file)
{
    objalloc_free(file->memory);
}

static bool check_sample(const struct pprof_file *file, const Pprof__Sample *sample,
                         struct error *error)
{
    if (sample->n_values != file->message->n_types)
        return FAIL(error, "corrupt: a sample has %zu values for %zu sample types",
                    sample->n_values, file->message->n_types);
    for (size_t i = 0; i < sample->n_values; i++)
        if (sample->values[i] < 0)
            return FAIL(error, "a sample has a negative value, as in a difference of profiles");
    if (sample->n_labels > MOST_SAMPLE_TAGS)
        return FAIL(error, "too large: a sample has over %d labels", MOST_SAMPLE_TAGS);
    for (size_t i = 0; i < sample->n_labels; i++) {
        const Pprof__Label *tag = sample->labels[i];
        if (MAX(tag->key, MAX(tag->text, tag->unit)) >= file->message->n_strings)
            return FAIL(error, "cut off or corrupt: a string is missing");
    }
    return true;
}

Pprof__Sample *pprof_file_sample(const struct pprof_file *file, size_t number, struct error *error)
{
    ProtobufCBinaryData packed = file->message->samples[number];
    if (packed.len > MOST_SAMPLE_BYTES) {
        error_set(error, "too deep: a sample takes over %d bytes", MOST_SAMPLE_BYTES);
        return NULL;
    }
    Pprof__Sample *sample = pprof__sample__unpack(NULL, packed.len, packed.data);
    if (sample && check_sample(file, sample, error))
        return sample;
    if (!sample)
        error_set(error, "corrupt: a sample cannot be decoded");
    pprof_sample_free(sample);
    return NULL;
}

void pprof_sample_free(Pprof__Sample *sample)
{
    pprof__sample__free_unpacked(sample, NULL);
}

const char *pprof_file_string(const struct pprof_file *file, uint64_t number)
{
    ProtobufCBinaryData string = file->message->strings[number];
    return string.len ? (const char *)string.data : "";
}
