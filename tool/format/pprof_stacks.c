#include "tool/format/pprof_stacks.h"

#include "tool/base/text.h"
#include "tool/format/limits.h"
#include "tool/model/build.h"

#include <inttypes.h>
#include <string.h>

/* A location's frames in the pool, innermost first. None until a sample needs them. */
struct chain {
    size_t first, depth;
};

struct pprof_stacks {
    struct profile *profile;
    const struct pprof_file *file;
    const struct namer *namer;
    uint32_t *modules;    /* by mapping */
    struct chain *chains; /* by location */
    uint32_t *functions;  /* by the file's function: 1 + the number that it last had */
    ARRAY(uint32_t) pool;
    size_t frames_left;

    /* The stack being built, outermost first, and the native location that it has reached. The
     * first `placed` frames of that, from the outside, are in the stack already. */
    uint32_t frames[MOST_STACK_FRAMES];
    size_t depth;
    const Pprof__Location *native;
    struct chain native_chain;
    size_t placed;
};

struct place {
    uint32_t module;
    uint64_t address; /* moved to where the profile has the module */
    uint64_t offset;  /* in the module's file */
};

static struct place place_of(const struct pprof_stacks *stacks, uint64_t mapping_id,
                             uint64_t address)
{
    size_t number = pprof_find_mapping(stacks->file, mapping_id);
    if (number == PPROF_NO_SUCH_ID || stacks->modules[number] == NO_MODULE)
        return (struct place){NO_MODULE, 0, address};
    const Pprof__Mapping *mapping = stacks->file->message->mappings[number];
    const struct module *module = &stacks->profile->modules.items[stacks->modules[number]];
    uint64_t offset = address - mapping->start + mapping->offset;
    return (struct place){stacks->modules[number],
                          address ? offset - module->offset + module->start : 0, offset};
}

static struct stack look_up(const struct pprof_stacks *stacks, struct place place, bool is_quiet)
{
    if (!stacks->namer || place.module == NO_MODULE || place.address == 0)
        return (struct stack){NULL, 0};
    return stacks->namer->frames_at(stacks->namer->context, place.module, place.address, is_quiet);
}

/* The file has mappings only for code, which a module's data follows. */
char *pprof_stacks_name_data(const struct pprof_stacks *stacks, uint64_t address)
{
    const Pprof__Profile *message = stacks->file->message;
    const Pprof__Mapping *before = NULL;
    for (size_t i = 0; i < message->n_mappings; i++)
        if (message->mappings[i]->start <= address &&
            (!before || message->mappings[i]->start > before->start))
            before = message->mappings[i];
    struct place place = before ? place_of(stacks, before->id, before->start) : (struct place){0};
    char *name = stacks->namer && place.module != NO_MODULE
                     ? stacks->namer->name_variable(stacks->namer->context, place.module,
                                                    place.address, address - before->start)
                     : NULL;
    return name ? name : format_string("0x%" PRIx64, address);
}

static uint32_t line_number(int64_t line)
{
    return line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0;
}

/* A line's file is its function's, so a function with lines in several files has several records.
 * Those without a start line that follow one of the same names are that function's other files. */
static const Pprof__Function *defining_record(const Pprof__Profile *message, size_t number)
{
    enum { MOST_FILES = 256 };
    const Pprof__Function *record = message->functions[number];
    for (size_t back = 0; record->file && back <= number && back < MOST_FILES; back++) {
        const Pprof__Function *earlier = message->functions[number - back];
        if (earlier->name != record->name || earlier->system_name != record->system_name)
            break;
        if (earlier->line > 0)
            return earlier;
    }
    return record;
}

static bool is_unnamed(const struct pprof_file *file, const Pprof__Function *record,
                       const struct module *module)
{
    const char *name = pprof_file_string(file, record->name);
    return !pprof_file_string(file, record->system_name)[0] &&
           text_starts_with(name, module->name) &&
           text_starts_with(name + strlen(module->name), "+0x");
}

static uint32_t add_function(struct pprof_stacks *stacks, size_t number, uint32_t module)
{
    struct profile *profile = stacks->profile;
    uint32_t known = stacks->functions[number];
    if (known && profile->functions.items[known - 1].module == module)
        return known - 1;

    const Pprof__Function *record = defining_record(stacks->file->message, number);
    struct function function = {
        .name = pprof_file_string(stacks->file, record->name),
        .system_name = pprof_file_string(stacks->file, record->system_name),
        .file = pprof_file_string(stacks->file, record->file),
        .line = line_number(record->line),
        .module = module,
    };
    if (!function.name[0])
        function.name = function.system_name[0] ? function.system_name : "?";
    if (is_unnamed(stacks->file, record, &profile->modules.items[module]))
        function.kind = FUNCTION_UNNAMED;
    char *demangled = NULL;
    if (stacks->namer && strcmp(function.name, function.system_name) == 0)
        function.name = demangled = stacks->namer->demangle(function.system_name);
    stacks->functions[number] = 1 + profile_add_function(profile, &function);
    free(demangled);
    return stacks->functions[number] - 1;
}

static void add_lines(struct pprof_stacks *stacks, const Pprof__Location *location,
                      struct place place)
{
    for (size_t i = 0; i < location->n_lines; i++) {
        size_t number = pprof_find_function(stacks->file, location->lines[i]->function);
        struct frame frame = {
            .address = place.address,
            .file = pprof_file_string(stacks->file, stacks->file->message->functions[number]->file),
            .function = add_function(stacks, number, place.module),
            .line = line_number(location->lines[i]->line),
            .is_inlined = i + 1 < location->n_lines,
        };
        ARRAY_ADD(stacks->pool, profile_add_frame(stacks->profile, &frame));
    }
}

/* Returns NULL for a native location. */
static const char *label_name(const struct pprof_file *file, const Pprof__Location *location)
{
    if (location->mapping || location->n_lines != 1)
        return NULL;
    const Pprof__Function *record =
        file->message->functions[pprof_find_function(file, location->lines[0]->function)];
    return record->file || record->system_name ? NULL : pprof_file_string(file, record->name);
}

static bool is_generated(const struct pprof_file *file, const Pprof__Location *location)
{
    const char *label = label_name(file, location);
    return label && strcmp(label, NAME_GENERATED) == 0;
}

static int by_address(const void *left, const void *right)
{
    return COMPARE(((const struct generated_place *)left)->address,
                   ((const struct generated_place *)right)->address);
}

/* Such a function has a module of its own, so that its name is never taken for a label's. */
static uint32_t add_generated(struct profile *profile, const char *name)
{
    struct module module = {.path = NAME_GENERATED, .build_id = ""};
    char *cut = format_string("%.*s", MOST_STRING_BYTES, name);
    struct function function = {cut, "", "", .module = profile_add_module(profile, &module)};
    struct frame frame = {.file = "", .function = profile_add_function(profile, &function)};
    free(cut);
    return profile_add_frame(profile, &frame);
}

void pprof_stacks_name_generated(struct pprof_stacks *stacks, int64_t pid, int64_t start_ns)
{
    const Pprof__Profile *message = stacks->file->message;
    ARRAY(struct generated_place) places = {0};
    for (size_t i = 0; stacks->namer && i < message->n_locations; i++)
        if (is_generated(stacks->file, message->locations[i]) && message->locations[i]->address)
            ARRAY_ADD(places, (struct generated_place){message->locations[i]->address, NULL});
    if (places.count == 0)
        return;
    sort(places.items, places.count, sizeof *places.items, by_address);
    stacks->namer->name_generated(
        stacks->namer->context,
        &(struct generated_code){pid, start_ns, places.items, places.count});
    for (size_t i = 0; i < message->n_locations; i++) {
        const struct generated_place *place =
            bsearch(&(struct generated_place){message->locations[i]->address, NULL}, places.items,
                    places.count, sizeof *place, by_address);
        if (!place || !place->name || !is_generated(stacks->file, message->locations[i]))
            continue;
        stacks->chains[i] = (struct chain){stacks->pool.count, 1};
        ARRAY_ADD(stacks->pool, add_generated(stacks->profile, place->name));
    }
    for (size_t i = 0; i < places.count; i++)
        free(places.items[i].name);
    free(places.items);
}

/* Symbols or debug data may have been installed since the file got its names. */
static struct stack look_up_again(const struct pprof_stacks *stacks, const Pprof__Line *outermost,
                                  struct place place)
{
    const struct pprof_file *file = stacks->file;
    const Pprof__Function *record =
        file->message->functions[pprof_find_function(file, outermost->function)];
    if (is_unnamed(file, record, &stacks->profile->modules.items[place.module]))
        return look_up(stacks, place, true);
    struct stack found = {NULL, 0};
    if (stacks->namer && stacks->namer->seeks_lines && !outermost->line && !record->line)
        found = look_up(stacks, place, true);
    if (found.depth > 0 &&
        !profile_function_of(stacks->profile, found.frames[found.depth - 1])->line)
        found.depth = 0;
    return found;
}

static void add_native(struct pprof_stacks *stacks, const Pprof__Location *location)
{
    struct place place = place_of(stacks, location->mapping, location->address);
    struct stack found = location->n_lines
                             ? look_up_again(stacks, location->lines[location->n_lines - 1], place)
                             : look_up(stacks, place, false);
    for (size_t i = 0; i < found.depth; i++)
        ARRAY_ADD(stacks->pool, found.frames[i]);
    if (found.depth == 0 && location->n_lines > 0)
        add_lines(stacks, location, place);
    else if (found.depth == 0)
        ARRAY_ADD(stacks->pool,
                  profile_add_unnamed(stacks->profile, place.module, place.address, place.offset));
}

static struct chain chain_of(struct pprof_stacks *stacks, size_t number)
{
    if (stacks->chains[number].depth == 0) {
        const Pprof__Location *location = stacks->file->message->locations[number];
        const char *label = label_name(stacks->file, location);
        size_t first = stacks->pool.count;
        if (label)
            ARRAY_ADD(stacks->pool, profile_add_label(stacks->profile, label));
        else
            add_native(stacks, location);
        stacks->chains[number] = (struct chain){first, stacks->pool.count - first};
    }
    return stacks->chains[number];
}

static uint32_t native_frame(const struct pprof_stacks *stacks, size_t from_outside)
{
    struct chain chain = stacks->native_chain;
    return stacks->pool.items[chain.first + chain.depth - 1 - from_outside];
}

/* How many of the native location's frames, from the outside, were running at a label's push. */
static size_t frames_above_label(const struct pprof_stacks *stacks, const Pprof__Location *label)
{
    size_t depth = stacks->native_chain.depth;
    if (depth <= 1 || label->address == 0 || is_generated(stacks->file, label))
        return depth;
    struct stack push =
        look_up(stacks, place_of(stacks, stacks->native->mapping, label->address), true);
    if (push.depth == 0)
        return depth;
    size_t common = 0;
    while (common < depth && common < push.depth) {
        const struct frame *frames = stacks->profile->frames.items;
        const struct frame *ours = &frames[native_frame(stacks, common)];
        const struct frame *theirs = &frames[push.frames[push.depth - 1 - common]];
        if (ours->function != theirs->function)
            break;
        common++;
        if (ours->line != theirs->line) /* what is inlined at another line is another call */
            break;
    }
    return common ? common : 1;
}

/* Puts the native location's frames in the stack until `count` of them are there. */
static void place_native(struct pprof_stacks *stacks, size_t count)
{
    for (size_t first = stacks->placed; stacks->placed < count; stacks->placed++) {
        uint32_t number = native_frame(stacks, stacks->placed);
        if (stacks->placed == first && first > 0) { /* a label now separates it from its caller */
            struct frame frame = stacks->profile->frames.items[number];
            frame.is_inlined = false;
            number = profile_add_frame(stacks->profile, &frame);
        }
        stacks->frames[stacks->depth++] = number;
    }
}

static bool add_location(struct pprof_stacks *stacks, uint64_t id, bool is_callee,
                         struct error *error)
{
    size_t number = pprof_find_location(stacks->file, id);
    if (number == PPROF_NO_SUCH_ID)
        return FAIL(error, "cut off or corrupt: a sample's location is missing");
    const Pprof__Location *location = stacks->file->message->locations[number];
    struct chain chain = chain_of(stacks, number);
    if (is_callee)
        chain = (struct chain){chain.first + chain.depth - 1, 1};
    size_t waiting = stacks->native_chain.depth - stacks->placed;
    if (stacks->depth + waiting + chain.depth > MOST_STACK_FRAMES)
        return FAIL(error, "too deep: a stack has over %d frames", MOST_STACK_FRAMES);
    if (chain.depth > stacks->frames_left)
        return FAIL(error, TOO_MANY_FRAMES, MOST_FILE_FRAMES);
    stacks->frames_left -= chain.depth;

    if (label_name(stacks->file, location)) {
        place_native(stacks, frames_above_label(stacks, location));
        /* Generated frames that have no names are shown as one. */
        uint32_t frame = stacks->pool.items[chain.first];
        if (stacks->depth == 0 || stacks->frames[stacks->depth - 1] != frame ||
            !is_generated(stacks->file, location) ||
            profile_function_of(stacks->profile, frame)->module != NO_MODULE)
            stacks->frames[stacks->depth++] = frame;
    } else {
        place_native(stacks, stacks->native_chain.depth);
        stacks->native = location;
        stacks->native_chain = chain;
        stacks->placed = 0;
    }
    return true;
}

bool pprof_stacks_add(struct pprof_stacks *stacks, const Pprof__Sample *sample, bool is_arc,
                      uint32_t *stack, struct error *error)
{
    stacks->depth = stacks->placed = stacks->native_chain.depth = 0;
    for (size_t i = sample->n_locations; i-- > 0;)
        if (!add_location(stacks, sample->locations[i], is_arc && i == 0, error))
            return false;
    place_native(stacks, stacks->native_chain.depth);
    for (size_t i = 0; i < stacks->depth / 2; i++) {
        uint32_t outer = stacks->frames[i];
        stacks->frames[i] = stacks->frames[stacks->depth - 1 - i];
        stacks->frames[stacks->depth - 1 - i] = outer;
    }
    *stack = profile_add_stack(stacks->profile, stacks->frames, stacks->depth);
    return true;
}

/* A quick bound: each location takes at least a byte of a sample, and is at most `deepest` deep. */
static bool may_be_too_large(const Pprof__Profile *message)
{
    enum { USUAL_MOST_INLINED = 16 }; /* at an address that has no names yet */
    uint64_t bytes = 0;
    uint64_t deepest = 1;
    for (size_t i = 0; i < message->n_samples; i++)
        bytes += message->samples[i].len;
    for (size_t i = 0; i < message->n_locations; i++) {
        size_t lines = message->locations[i]->n_lines;
        deepest = MAX(deepest, lines ? lines : USUAL_MOST_INLINED);
    }
    return bytes * deepest > MOST_FILE_FRAMES;
}

bool pprof_stacks_check_size(struct pprof_stacks *stacks, struct error *error)
{
    const struct pprof_file *file = stacks->file;
    size_t count = may_be_too_large(file->message) ? file->message->n_samples : 0;
    uint64_t frames = 0;
    for (size_t i = 0; i < count && frames <= MOST_FILE_FRAMES; i++) {
        Pprof__Sample *sample = pprof_file_sample(file, i, error);
        if (!sample)
            return false;
        for (size_t k = 0; k < sample->n_locations; k++) {
            size_t number = pprof_find_location(file, sample->locations[k]);
            frames += number == PPROF_NO_SUCH_ID ? 0 : chain_of(stacks, number).depth;
        }
        pprof_sample_free(sample);
    }
    return frames <= MOST_FILE_FRAMES || FAIL(error, TOO_MANY_FRAMES, MOST_FILE_FRAMES);
}

struct pprof_stacks *pprof_stacks_new(struct profile *profile, const struct pprof_file *file,
                                      const struct namer *namer)
{
    const Pprof__Profile *message = file->message;
    struct pprof_stacks *stacks = allocate(1, sizeof *stacks);
    stacks->profile = profile;
    stacks->file = file;
    stacks->namer = namer;
    stacks->modules = allocate(message->n_mappings, sizeof *stacks->modules);
    stacks->chains = allocate(message->n_locations, sizeof *stacks->chains);
    stacks->functions = allocate(message->n_functions, sizeof *stacks->functions);
    stacks->frames_left = MOST_FILE_FRAMES;
    for (size_t i = 0; i < message->n_mappings; i++) {
        const Pprof__Mapping *mapping = message->mappings[i];
        struct module module = {.path = pprof_file_string(file, mapping->path),
                                .build_id = pprof_file_string(file, mapping->build_id),
                                .start = mapping->start,
                                .limit = mapping->limit,
                                .offset = mapping->offset};
        stacks->modules[i] = profile_add_module(profile, &module);
        if (mapping->id == file->first_mapping && profile->executable == NO_MODULE)
            profile->executable = stacks->modules[i];
    }
    return stacks;
}

void pprof_stacks_free(struct pprof_stacks *stacks)
{
    free(stacks->modules);
    free(stacks->chains);
    free(stacks->functions);
    free(stacks->pool.items);
    free(stacks);
}
