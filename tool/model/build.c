#include "tool/model/build.h"

#include "tool/base/amount.h"
#include "tool/base/text.h"

#include <inttypes.h>
#include <string.h>

/* Keys are arrays of 64-bit words, which have no padding. */
#define ADD_KEY(keys, ...) \
    keys_add((keys), (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))

const char *profile_string(struct profile *profile, const char *text)
{
    return keys_intern(&profile->strings, text);
}

struct profile *profile_new(void)
{
    struct profile *profile = allocate(1, sizeof *profile);
    profile->period_type = profile->period_unit = profile_string(profile, "");
    profile_add_module(profile, &(struct module){.path = "", .build_id = ""});
    profile_add_stack(profile, NULL, 0);
    return profile;
}

void profile_clear(struct profile *profile)
{
    struct profile *old = allocate(1, sizeof *old);
    struct profile none = {0};
    *old = *profile;
    *profile = none;
#define KEEP(field) (profile->field = old->field, old->field = none.field)
    KEEP(strings);
    KEEP(modules);
    KEEP(module_keys);
    KEEP(functions);
    KEEP(function_keys);
    KEEP(frames);
    KEEP(frame_keys);
    KEEP(executable);
#undef KEEP
    profile_free(old);
    profile->period_type = profile->period_unit = profile_string(profile, "");
    profile_add_stack(profile, NULL, 0);
}

bool profile_add_type(struct profile *profile, const char *name, const char *unit, size_t *number,
                      struct error *error)
{
    const struct sample_type *known = profile_find_named_type(profile, name);
    enum type_id id = type_id_typed(name);
    if (id != TYPE_FOREIGN && strcmp(name, type_descriptors[id].name) != 0)
        id = TYPE_FOREIGN;
    if (known && strcmp(known->unit, unit) != 0)
        return FAIL(error, "its sample type '%s' is in %s, and cannot be added to one in %s", name,
                    unit, known->unit);
    if (!known && profile->types.count == PROFILE_MOST_TYPES)
        return FAIL(error, "more than %d sample types", PROFILE_MOST_TYPES);
    *number = known ? (size_t)(known - profile->types.items) : profile->types.count;
    if (!known)
        ARRAY_ADD(profile->types,
                  (struct sample_type){
                      .name = profile_string(profile, name),
                      .unit = profile_string(profile, unit),
                      .id = id,
                      .values = allocate(profile->samples.capacity, sizeof(int64_t)),
                      .is_arcs = id == TYPE_CALLS,
                  });
    return true;
}

static void widen(struct module *module, const struct module *mapping)
{
    uint64_t start = module->start - module->offset + mapping->offset;
    uint64_t limit = start + (mapping->limit - mapping->start);
    if (start < module->start) {
        module->start = start;
        module->offset = mapping->offset;
    }
    module->limit = MAX(module->limit, limit);
}

uint32_t profile_add_module(struct profile *profile, const struct module *mapping)
{
    struct module module = *mapping;
    module.path = profile_string(profile, mapping->path);
    module.name = profile_string(profile, text_file_name(mapping->path));
    module.build_id = profile_string(profile, mapping->build_id);
    uint32_t number =
        ADD_KEY(&profile->module_keys, (uintptr_t)module.path, (uintptr_t)module.build_id);
    if (number == profile->modules.count)
        ARRAY_ADD(profile->modules, module);
    else if (number != NO_MODULE)
        widen(&profile->modules.items[number], mapping);
    profile->modules.items[number].is_undated = true;
    return number;
}

uint32_t profile_add_function(struct profile *profile, const struct function *function)
{
    struct function copy = *function;
    copy.name = profile_string(profile, function->name);
    copy.system_name = profile_string(profile, function->system_name);
    copy.file = profile_string(profile, function->file);
    uint32_t number =
        ADD_KEY(&profile->function_keys, (uintptr_t)copy.name, (uintptr_t)copy.file,
                copy.line ? 0 : (uintptr_t)copy.system_name, copy.line, copy.module, copy.kind);
    if (number == profile->functions.count)
        ARRAY_ADD(profile->functions, copy);
    return number;
}

uint32_t profile_add_frame(struct profile *profile, const struct frame *frame)
{
    struct frame copy = *frame;
    copy.file = profile_string(profile, frame->file);
    uint32_t number = ADD_KEY(&profile->frame_keys, copy.address, (uintptr_t)copy.file,
                              copy.function, (uint64_t)copy.line << 1 | copy.is_inlined);
    if (number == profile->frames.count)
        ARRAY_ADD(profile->frames, copy);
    return number;
}

uint32_t profile_add_label(struct profile *profile, const char *name)
{
    bool is_special = name[0] == '[' && name[strlen(name) - 1] == ']';
    struct function label = {.name = name,
                             .system_name = "",
                             .file = "",
                             .kind = is_special ? FUNCTION_SPECIAL : FUNCTION_LABEL};
    return profile_add_frame(
        profile, &(struct frame){.file = "", .function = profile_add_function(profile, &label)});
}

uint32_t profile_add_stack(struct profile *profile, const uint32_t *frames, size_t depth)
{
    return keys_add(&profile->stacks, frames, depth * sizeof *frames);
}

struct tags profile_no_tags(struct profile *profile)
{
    struct tags tags = NO_TAGS(profile->modules.items[NO_MODULE].path);
    tags.run = profile->adding_run ? profile->adding_run : ABSENT;
    return tags;
}

uint32_t profile_add_tags(struct profile *profile, const struct tags *tags)
{
    struct tags copy = *tags;
    copy.others = NULL;
    if (tags->other_count > 0) {
        /* Copy field by field: on some CPUs the struct has padding, which must be 0 in a key. */
        struct tag *others = allocate(tags->other_count, sizeof *others);
        for (size_t i = 0; i < tags->other_count; i++) {
            others[i].key = tags->others[i].key;
            others[i].text = tags->others[i].text;
            others[i].unit = tags->others[i].unit;
            others[i].number = tags->others[i].number;
        }
        uint32_t list = keys_add(&profile->other_tags, others, tags->other_count * sizeof *others);
        copy.others = keys_get(&profile->other_tags, list);
        free(others);
    }
    uint32_t number =
        ADD_KEY(&profile->tags, copy.pid, copy.tid, copy.rank, copy.time, copy.duration, copy.run,
                (uintptr_t)copy.thread, (uintptr_t)copy.marker, (uintptr_t)copy.text,
                (uintptr_t)copy.others, copy.is_marker);
    if (number == profile->tag_list.count)
        ARRAY_ADD(profile->tag_list, copy);
    return number;
}

size_t profile_add_sample(struct profile *profile, uint32_t stack, uint32_t tags)
{
    /* A marker's key is made unique by the number that it is about to get. */
    uint32_t key[] = {stack, tags, (uint32_t)profile->samples.count};
    size_t words = profile_tags(profile, tags)->is_marker ? 3 : 2;
    size_t number = keys_add(&profile->sample_keys, key, words * sizeof *key);
    if (number < profile->samples.count)
        return number;

    profile->has_samples_of_no_run |= profile_tags(profile, tags)->run == ABSENT;
    size_t capacity = profile->samples.capacity;
    ARRAY_ADD(profile->samples, (struct sample){stack, tags});
    for (size_t i = 0; i < profile->types.count; i++) {
        struct sample_type *type = &profile->types.items[i];
        if (profile->samples.capacity != capacity)
            type->values = reallocate(type->values, profile->samples.capacity, sizeof(int64_t));
        type->values[number] = 0;
    }
    return number;
}

void profile_add_weight(struct profile *profile, size_t sample, size_t type, int64_t weight)
{
    amount_add(&profile->types.items[type].values[sample], weight);
    amount_add(&profile->types.items[type].total, weight);
}

void profile_add_loss(struct profile *profile, struct loss loss)
{
    uint32_t number = keys_add(&profile->loss_keys, loss.what, strlen(loss.what));
    if (number == profile->losses.count)
        ARRAY_ADD(profile->losses, (struct loss){loss.kind, profile_string(profile, loss.what), 0});
    amount_add(&profile->losses.items[number].count, loss.count);
}

void profile_add_new_loss(struct profile *profile, enum loss_kind kind, int64_t count,
                          const char *subject, const char *cause)
{
    char *what = format_string(loss_descriptors[kind].words, subject, cause);
    profile_add_loss(profile, (struct loss){kind, what, count});
    free(what);
}

uint32_t profile_add_process(struct profile *profile, int64_t pid, const char *path)
{
    struct process process = {pid, profile_string(profile, path), profile_string(profile, ""),
                              profile_string(profile, "")};
    uint32_t number = ADD_KEY(&profile->process_keys, pid, (uintptr_t)process.path);
    if (number == profile->processes.count)
        ARRAY_ADD(profile->processes, process);
    return number;
}

void profile_add_comment(struct profile *profile, const char *comment)
{
    if (keys_add(&profile->comment_keys, comment, strlen(comment)) == profile->comments.count)
        ARRAY_ADD(profile->comments, profile_string(profile, comment));
}

void profile_clip_spans(struct profile *profile)
{
    for (size_t i = 0; i < profile->tag_list.count; i++) {
        struct tags *tags = &profile->tag_list.items[i];
        if (tags->duration == ABSENT || tags->time == ABSENT || tags->time >= profile->start_ns)
            continue;
        int64_t early = profile->start_ns - tags->time;
        tags->duration = MAX(tags->duration - early, 0);
        tags->time = profile->start_ns;
    }
}

void profile_add_recording(struct profile *profile, int64_t start_ns, int64_t duration_ns)
{
    profile->undated_start_ns = start_ns;
    if (start_ns == 0) {
        amount_add(&profile->duration_ns, duration_ns);
        return;
    }
    struct period period = {start_ns, start_ns};
    amount_add(&period.to, duration_ns);
    amount_add(&profile->duration_ns, periods_add(&profile->recordings, period));
    profile->start_ns = profile->recordings.items[0].from;
    profile->end_ns = profile->recordings.items[profile->recordings.count - 1].to;
}

void profile_date_modules(struct profile *profile, int64_t written_ns)
{
    int64_t run_ns = profile->undated_start_ns ? profile->undated_start_ns : written_ns;
    profile->undated_start_ns = 0;
    for (size_t i = 0; i < profile->modules.count; i++) {
        struct module *module = &profile->modules.items[i];
        /* Any file may have functions that are in no module. */
        if (!module->is_undated && i != NO_MODULE)
            continue;
        module->is_undated = false;
        if (run_ns && (!module->first_run_ns || run_ns < module->first_run_ns))
            module->first_run_ns = run_ns;
        module->last_written_ns = MAX(module->last_written_ns, written_ns);
    }
}

uint32_t profile_add_unnamed(struct profile *profile, uint32_t module, uint64_t address,
                             uint64_t offset)
{
    const char *place = profile->modules.items[module].name;
    char *name = format_string("%s+0x%" PRIx64, module == NO_MODULE ? "?" : place, offset);
    /* In a profile.proto, a frame with no module and no system name would be read as a label. */
    struct function unnamed = {.name = name,
                               .system_name = module == NO_MODULE ? name : "",
                               .file = "",
                               .module = module,
                               .kind = FUNCTION_UNNAMED};
    struct frame frame = {address, "", profile_add_function(profile, &unnamed), 0, false};
    free(name);
    return profile_add_frame(profile, &frame);
}
