#include "tool/format/pprof_read.h"

#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/format/file_type.h"
#include "tool/format/gzip.h"
#include "tool/format/limits.h"
#include "tool/format/pprof_file.h"
#include "tool/format/pprof_stacks.h"
#include "tool/model/build.h"
#include "tool/model/footprint.h"
#include "tool/model/runs.h"

#include <ctype.h>
#include <string.h>

struct reader {
    struct profile *profile;
    const struct pprof_file *file;
    struct pprof_stacks *stacks;
    const char **strings;             /* the profile's copies, made when first needed */
    size_t types[PROFILE_MOST_TYPES]; /* the profile's number for each of the file's */
    memory_parts peaks, in_use;
    memory_parts *levels[PROFILE_MOST_TYPES]; /* by the file's type: one of the two, or NULL */
    size_t process;        /* the number of the last one that a comment named, or SIZE_MAX */
    const char *loss_code; /* of the next loss, or NULL */
    bool is_partial;
    int64_t runs, runs_before; /* in the file, and in the profile without it */
    int64_t tick_samples;      /* in the file */
    struct keys lock_addresses;
    ARRAY(const char *) lock_names;
};

static const char *string_of(struct reader *reader, uint64_t number)
{
    if (!reader->strings[number])
        reader->strings[number] =
            profile_string(reader->profile, pprof_file_string(reader->file, number));
    return reader->strings[number];
}

static bool read_types(struct reader *reader, struct error *error)
{
    struct profile *profile = reader->profile;
    const Pprof__Profile *message = reader->file->message;
    if (message->n_types > PROFILE_MOST_TYPES)
        return FAIL(error, "more than %d sample types", PROFILE_MOST_TYPES);
    bool is_first = profile->types.count == 0;
    size_t chosen = message->n_types - 1; /* pprof's rule, when the file names no default */
    for (size_t i = 0; i < message->n_types; i++) {
        const char *name = string_of(reader, message->types[i]->name);
        if (!profile_add_type(profile, name, string_of(reader, message->types[i]->unit),
                              &reader->types[i], error))
            return false;
        enum measure measure = type_about(&profile->types.items[reader->types[i]])->measure;
        if (measure != MEASURE_SUM)
            reader->levels[i] = measure == MEASURE_PEAK ? &reader->peaks : &reader->in_use;
        if (message->default_type && name == string_of(reader, message->default_type))
            chosen = i;
    }
    if (is_first)
        profile->default_type = reader->types[chosen];
    if (profile->period == 0 && message->period > 0 && message->period_type) {
        profile->period = message->period;
        profile->period_type = string_of(reader, message->period_type->name);
        profile->period_unit = string_of(reader, message->period_type->unit);
    }
    return true;
}

/* Returns what follows `start`, a number and a space; NULL if the comment is not like that. */
static const char *after_number(const char *comment, const char *start, int64_t *number)
{
    if (!text_starts_with(comment, start) || !isdigit((unsigned char)comment[strlen(start)]))
        return NULL;
    char *rest;
    *number = strtoll(comment + strlen(start), &rest, 10);
    return *rest == ' ' ? rest + 1 : *rest ? NULL : rest;
}

static bool read_sampling(struct sampling *sampling, const char *comment)
{
    int64_t count;
    int64_t expected;
    int64_t ns;
    const char *rest = after_number(comment, COMMENT_SAMPLES, &count);
    rest = rest ? after_number(rest, "", &expected) : NULL;
    if (!rest || !after_number(rest, "", &ns))
        return false;
    sampling->is_known = true;
    amount_add(&sampling->count, count);
    amount_add(&sampling->expected, expected);
    amount_add(&sampling->ns, ns);
    return true;
}

/* A name that a later release has added is passed over. */
static bool read_statistic(struct reader *reader, const char *comment)
{
    struct sampling *sampling = &reader->profile->sampling;
    if (!text_starts_with(comment, COMMENT_SUM))
        return false;
    for (size_t i = 0; i < STATISTICS; i++) {
        int64_t amount;
        const char *rest = comment + strlen(COMMENT_SUM);
        if (!text_starts_with(rest, statistic_names[i]) ||
            !after_number(rest + strlen(statistic_names[i]), " ", &amount))
            continue;
        amount_add(&sampling->statistics[i], amount);
        sampling->has_statistics = true;
        reader->tick_samples = i == STAT_TICK_SAMPLES ? amount : reader->tick_samples;
    }
    return true;
}

/* This comment comes after the file's statistics, so `tick_samples` is known by now. */
static bool read_tick_cause(struct reader *reader, const char *comment)
{
    struct sampling *sampling = &reader->profile->sampling;
    if (!text_starts_with(comment, COMMENT_TICK))
        return false;
    for (size_t i = TICK_NO_CAUSE + 1; i < TICK_CAUSES; i++) {
        if (strcmp(comment + strlen(COMMENT_TICK), tick_causes[i].name) == 0 &&
            reader->tick_samples >= sampling->most_tick_samples) {
            sampling->tick_cause = (enum tick_cause)i;
            sampling->most_tick_samples = reader->tick_samples;
        }
    }
    return true;
}

/* Returns false if the comment is not about memory. */
static bool read_memory_comment(struct profile *profile, const char *comment)
{
    int64_t pid;
    int64_t bytes;
    const char *rest = after_number(comment, COMMENT_RESIDENT, &pid);
    if (rest && after_number(rest, "", &bytes))
        footprint_add_resident(profile, pid, bytes);
    else if (after_number(comment, COMMENT_ALLOC_BYTES, &bytes))
        profile->alloc_bytes = MAX(profile->alloc_bytes, bytes);
    else
        return false;
    return true;
}

/* Losses in old files have no code. The kinds that the command acts on are known by their text. */
static const struct {
    const char *start;
    enum loss_kind kind;
} uncoded_losses[] = {
    {"ms of CPU time (", LOSS_CPU_TIME},
    {"run(s) of ", LOSS_RUN},
    {"ending(s) of ", LOSS_ENDING},
    {"gap(s) in ", LOSS_GAP},
};

static void read_loss(struct reader *reader, const char *what, int64_t count)
{
    struct loss loss = {LOSS_OTHER, what, count};
    for (enum loss_kind kind = 0; reader->loss_code && kind < LOSS_KINDS; kind++)
        if (strcmp(reader->loss_code, loss_descriptors[kind].code) == 0)
            loss.kind = kind;
    for (size_t i = 0; !reader->loss_code && i < COUNT_OF(uncoded_losses); i++)
        if (text_starts_with(what, uncoded_losses[i].start))
            loss.kind = uncoded_losses[i].kind;
    reader->loss_code = NULL;
    profile_add_loss(reader->profile, loss);
}

static bool read_comment(struct reader *reader, const char *comment, struct error *error)
{
    struct profile *profile = reader->profile;
    int64_t number;
    if (after_number(comment, COMMENT_FORMAT, &number))
        return number <= CONVENTIONS_VERSION ||
               FAIL(error, "a later libmcount wrote it, in format %lld", (long long)number);
    reader->is_partial |= strcmp(comment, COMMENT_PARTIAL) == 0;
    const char *path = after_number(comment, COMMENT_PROCESS, &number);
    const char *command = after_number(comment, COMMENT_COMMAND, &number);
    const char *title = after_number(comment, COMMENT_TITLE, &number);
    const char *what = after_number(comment, COMMENT_LOSS, &number);
    struct process *process =
        reader->process == SIZE_MAX ? NULL : &profile->processes.items[reader->process];
    if (after_number(comment, COMMENT_THREADS, &number))
        amount_add(&profile->new_threads, number);
    else if (after_number(comment, COMMENT_RUNS, &number))
        reader->runs = MIN(number, MOST_RUNS - profile->runs);
    else if (path)
        reader->process = profile_add_process(profile, number, path);
    else if ((command || title) && process && process->pid == number)
        *(command ? &process->command : &process->title) =
            profile_string(profile, command ? command : title);
    else if (text_starts_with(comment, COMMENT_LOSS_CODE))
        reader->loss_code = profile_string(profile, comment + strlen(COMMENT_LOSS_CODE));
    else if (what)
        read_loss(reader, what, number);
    else if (!read_memory_comment(profile, comment) &&
             !read_sampling(&profile->sampling, comment) && !read_statistic(reader, comment) &&
             !read_tick_cause(reader, comment))
        profile_add_comment(profile, comment);
    return true;
}

/* Returns false if the tag has no field in `tags`, or its value does not suit that field. */
static bool read_own_tag(struct tags *tags, const struct tag *tag)
{
    const struct {
        const char *key;
        int64_t *number;
        const char **text;
    } own[] = {
        {KEY_PID, &tags->pid, NULL},       {KEY_TID, &tags->tid, NULL},
        {KEY_THREAD, NULL, &tags->thread}, {KEY_RANK, &tags->rank, NULL},
        {KEY_TIME, &tags->time, NULL},     {KEY_DURATION, &tags->duration, NULL},
        {KEY_MARKER, NULL, &tags->marker}, {KEY_TEXT, NULL, &tags->text},
    };
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        if (strcmp(tag->key, own[i].key) != 0)
            continue;
        if (own[i].number && !tag->text[0] && tag->number >= 0)
            *own[i].number = tag->number;
        else if (own[i].text && tag->number == 0)
            *own[i].text = tag->text;
        else
            return false;
        tags->is_marker |= own[i].text == &tags->marker;
        return true;
    }
    return false;
}

static struct tag name_lock(struct reader *reader, struct tag tag)
{
    uint32_t number = keys_add(&reader->lock_addresses, &tag.number, sizeof tag.number);
    while (number >= reader->lock_names.count)
        ARRAY_ADD(
            reader->lock_names,
            keys_intern_and_free(&reader->profile->strings,
                                 pprof_stacks_name_data(reader->stacks, (uint64_t)tag.number)));
    return (struct tag){tag.key, reader->lock_names.items[number], tag.unit, 0};
}

/* `others` has room for MOST_SAMPLE_TAGS. */
static struct tags read_tags(struct reader *reader, const Pprof__Sample *sample, struct tag *others)
{
    struct tags tags = profile_no_tags(reader->profile);
    uint32_t other_count = 0;
    for (size_t i = 0; i < sample->n_labels; i++) {
        const Pprof__Label *label = sample->labels[i];
        struct tag tag = {string_of(reader, label->key), string_of(reader, label->text),
                          string_of(reader, label->unit), label->number};
        if (strcmp(tag.key, KEY_RUN) == 0 && tag.number > 0 && tag.number <= reader->runs)
            tags.run = reader->runs_before + tag.number;
        else if (strcmp(tag.key, KEY_LOCK) == 0 && tag.number > 0)
            others[other_count++] = name_lock(reader, tag);
        else if (!read_own_tag(&tags, &tag))
            others[other_count++] = tag;
    }
    tags.others = others;
    tags.other_count = other_count;
    return tags;
}

static bool read_sample(struct reader *reader, const Pprof__Sample *sample, struct error *error)
{
    struct profile *profile = reader->profile;
    bool has_calls = false;
    bool has_weight = false;
    for (size_t i = 0; i < sample->n_values; i++) {
        bool *has = profile->types.items[reader->types[i]].is_arcs ? &has_calls : &has_weight;
        *has |= sample->values[i] > 0;
    }
    struct tag others[MOST_SAMPLE_TAGS];
    struct tags tags = read_tags(reader, sample, others);
    bool is_empty = !has_calls && !has_weight && !tags.is_marker;
    const struct tag *heap = is_empty ? tags_find(&tags, KEY_HEAP) : NULL;
    if (heap && heap->number >= 0 && tags.time != ABSENT) {
        footprint_add_size(profile, &tags, heap->number);
        return true;
    }
    uint32_t tags_number = profile_add_tags(profile, &tags);
    if (is_empty)
        return true;

    uint32_t stack;
    if (!pprof_stacks_add(reader->stacks, sample, has_calls && !has_weight, &stack, error))
        return false;
    if (stack == EMPTY_STACK && (has_calls || has_weight))
        stack =
            profile_add_stack(profile, &(uint32_t){profile_add_label(profile, NAME_UNKNOWN)}, 1);
    size_t number = profile_add_sample(profile, stack, tags_number);
    for (size_t i = 0; i < sample->n_values; i++)
        if (reader->levels[i])
            ARRAY_ADD(*reader->levels[i],
                      (struct memory_part){number, reader->types[i], sample->values[i]});
        else
            profile_add_weight(profile, number, reader->types[i], sample->values[i]);
    return true;
}

static bool read_content(struct reader *reader, struct error *error)
{
    const Pprof__Profile *message = reader->file->message;
    for (size_t i = 0; i < message->n_comments; i++)
        if (!read_comment(reader, pprof_file_string(reader->file, message->comments[i]), error))
            return false;
    reader->runs_before = reader->profile->runs;
    reader->profile->runs += reader->runs;
    int64_t start_ns = MAX(message->time_nanos, 0);
    if (reader->process != SIZE_MAX)
        pprof_stacks_name_generated(reader->stacks,
                                    reader->profile->processes.items[reader->process].pid,
                                    reader->is_partial ? 0 : start_ns);
    if (!read_types(reader, error) || !pprof_stacks_check_size(reader->stacks, error))
        return false;
    int64_t duration_ns = MAX(message->duration_nanos, 0);
    profile_add_recording(reader->profile, start_ns, duration_ns);
    for (size_t i = 0; i < message->n_samples; i++) {
        Pprof__Sample *sample = pprof_file_sample(reader->file, i, error);
        bool is_good = sample && read_sample(reader, sample, error);
        pprof_sample_free(sample);
        if (!is_good)
            return false;
        if (i % 4096 == 4095)
            progress("reading samples", i, message->n_samples);
    }
    int64_t end_ns = start_ns;
    amount_add(&end_ns, start_ns ? duration_ns : 0);
    footprint_add_peaks(reader->profile, &reader->peaks);
    footprint_add_in_use(reader->profile, &reader->in_use, end_ns, reader->is_partial);
    return true;
}

static bool read_plain(struct profile *profile, const void *data, size_t size,
                       const struct namer *namer, struct error *error)
{
    if (size > MOST_FILE_FRAMES && pprof_count_locations(data, size) > MOST_FILE_FRAMES)
        return FAIL(error, TOO_MANY_FRAMES, MOST_FILE_FRAMES);
    struct pprof_file file;
    bool is_good = pprof_file_open(&file, data, size, error);
    if (is_good) {
        struct reader reader = {
            .profile = profile,
            .file = &file,
            .stacks = pprof_stacks_new(profile, &file, namer),
            .strings = allocate(file.message->n_strings, sizeof(const char *)),
            .process = SIZE_MAX,
        };
        is_good = read_content(&reader, error);
        free(reader.strings);
        free(reader.lock_names.items);
        keys_free(&reader.lock_addresses);
        free(reader.peaks.items);
        free(reader.in_use.items);
        pprof_stacks_free(reader.stacks);
    } else {
        const char *advice = file_type_advice(data, size);
        if (advice)
            error_set(error, "%s", advice);
    }
    pprof_file_close(&file);
    return is_good;
}

bool pprof_read(struct profile *profile, const void *data, size_t size, const struct namer *namer,
                struct error *error)
{
    if (!gzip_has_magic(data, size))
        return read_plain(profile, data, size, namer, error);
    struct bytes plain;
    bool is_good = gzip_expand(data, size, MOST_FILE_MIB, &plain, error) &&
                   read_plain(profile, plain.data, plain.size, namer, error);
    free(plain.data);
    return is_good;
}
