#include "tool/model/profile.h"

#include "tool/base/amount.h"
#include "tool/base/text.h"

#include <string.h>

void profile_free(struct profile *profile)
{
    struct keys *sets[] = {
        &profile->strings,      &profile->stacks,       &profile->tags,
        &profile->other_tags,   &profile->module_keys,  &profile->function_keys,
        &profile->frame_keys,   &profile->sample_keys,  &profile->loss_keys,
        &profile->process_keys, &profile->comment_keys, &profile->footprint_keys,
        &profile->lock_keys,    &profile->idle_threads,
    };
    for (size_t i = 0; i < sizeof sets / sizeof(struct keys *); i++)
        keys_free(sets[i]);
    for (size_t i = 0; i < profile->types.count; i++)
        free(profile->types.items[i].values);
    free(profile->types.items);
    free(profile->samples.items);
    free(profile->locks.items);
    free(profile->frames.items);
    free(profile->functions.items);
    free(profile->modules.items);
    free(profile->losses.items);
    free(profile->processes.items);
    for (size_t i = 0; i < profile->footprints.count; i++) {
        free(profile->footprints.items[i].sizes.items);
        free(profile->footprints.items[i].peak_parts.items);
        free(profile->footprints.items[i].in_use_parts.items);
    }
    free(profile->footprints.items);
    free(profile->comments.items);
    free(profile->recordings.items);
    free(profile->tag_list.items);
    free(profile);
}

size_t profile_stack_count(const struct profile *profile)
{
    return profile->stacks.list.count;
}

size_t profile_tags_count(const struct profile *profile)
{
    return profile->tag_list.count;
}

struct stack profile_stack(const struct profile *profile, uint32_t stack)
{
    return (struct stack){keys_get(&profile->stacks, stack),
                          keys_size(&profile->stacks, stack) / sizeof(uint32_t)};
}

const struct tags *profile_tags(const struct profile *profile, uint32_t tags)
{
    return &profile->tag_list.items[tags];
}

const struct tag *tags_find(const struct tags *tags, const char *key)
{
    for (size_t i = 0; i < tags->other_count; i++)
        if (strcmp(tags->others[i].key, key) == 0)
            return &tags->others[i];
    return NULL;
}

enum type_id type_id_typed(const char *typed)
{
    enum type_id id = 0;
    while (id < OWN_TYPES && !text_is_word(typed, type_descriptors[id].name))
        id++;
    return id;
}

const struct sample_type *profile_find_type(const struct profile *profile, enum type_id id)
{
    return profile_find_named_type(profile, type_descriptors[id].name);
}

const struct sample_type *profile_find_named_type(const struct profile *profile, const char *name)
{
    for (size_t i = 0; i < profile->types.count; i++)
        if (strcmp(profile->types.items[i].name, name) == 0)
            return &profile->types.items[i];
    return NULL;
}

const struct sample_type *profile_match_type(const struct profile *profile, const char *typed)
{
    if (!typed)
        return &profile->types.items[profile->default_type];
    const struct sample_type *exact = profile_find_named_type(profile, typed);
    for (size_t i = 0; !exact && i < profile->types.count; i++)
        if (text_is_word(typed, profile->types.items[i].name))
            return &profile->types.items[i];
    return exact;
}

void profile_list_types(const struct profile *profile, char *list, size_t size)
{
    list[0] = '\0';
    for (size_t i = 0; i < profile->types.count; i++) {
        size_t length = strlen(list);
        snprintf(list + length, size - length, "%s%s", i ? ", " : "", profile->types.items[i].name);
    }
}

const char *profile_comment(const struct profile *profile, const char *start)
{
    for (size_t i = 0; i < profile->comments.count; i++)
        if (text_starts_with(profile->comments.items[i], start))
            return profile->comments.items[i] + strlen(start);
    return NULL;
}

int64_t profile_lost(const struct profile *profile, enum lost lost)
{
    int64_t count = 0;
    for (size_t i = 0; i < profile->losses.count; i++)
        if (loss_descriptors[profile->losses.items[i].kind].lost == lost)
            amount_add(&count, profile->losses.items[i].count);
    return count;
}

static struct process last_process(const struct profile *profile, int64_t pid)
{
    for (size_t i = profile->processes.count; i-- > 0;)
        if (profile->processes.items[i].pid == pid)
            return profile->processes.items[i];
    const char *empty = profile->modules.items[NO_MODULE].path;
    return (struct process){pid, empty, empty, empty};
}

const char *profile_program_of(const struct profile *profile, int64_t pid)
{
    return last_process(profile, pid).path;
}

const char *profile_title_of(const struct profile *profile, int64_t pid)
{
    return last_process(profile, pid).title;
}

int64_t *profile_stack_weights(const struct profile *profile, const struct sample_type *type)
{
    int64_t *weights = allocate(profile_stack_count(profile), sizeof *weights);
    for (size_t i = 0; i < profile->samples.count; i++)
        amount_add(&weights[profile->samples.items[i].stack], type->values[i]);
    return weights;
}
