#include "tool/load/gmon.h"

#include "gmon/gmon.h"
#include "tool/base/text.h"
#include "tool/format/gmon_read.h"
#include "tool/model/build.h"

#include <string.h>

/* glibc rounds the end of the histogram up, and its bins may begin before the code does. */
enum { PAGE_BYTES = 4096, END_ROUNDING_BYTES = 4, SLACK_BYTES = 16 };
enum { MOST_BIN_BYTES = 64 }; /* only this much of a wider bin is searched for functions */

/* From worst to best. FIT_NAMED is exact, and the file's name agrees. */
enum fit { FIT_NONE, FIT_LOOSE, FIT_EXACT, FIT_NAMED };

struct target {
    struct profile *profile;
    struct symbolizer *symbolizer;
    const struct binary *binary;
    const struct source *source;
    uint32_t module, tags;
    ARRAY(uint32_t) frames;
};

/* Where the code ends depends on the runtime and on the linker. */
static bool ends_with_code(const struct binary *binary, uint64_t high)
{
    const struct segment *last = &binary->code.items[binary->code.count - 1];
    if (high - (last->address + last->size) < END_ROUNDING_BYTES)
        return true;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));)
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR) &&
            high - (header.sh_addr + header.sh_size) < END_ROUNDING_BYTES)
            return true;
    return false;
}

static enum fit fit_of_content(const struct gmon_data *gmon, const struct binary *binary)
{
    if (gmon->is_big_endian != binary_is_big_endian(binary))
        return FIT_NONE;
    for (size_t i = 0; i < gmon->arcs.count; i++)
        if (!binary_segment_at(binary, gmon->arcs.items[i].to))
            return FIT_NONE;
    for (size_t i = 0; i < gmon->times.count; i++)
        if (!binary_segment_at(binary, gmon->times.items[i].address) &&
            !binary_segment_at(binary, gmon->times.items[i].address + SLACK_BYTES))
            return FIT_NONE;
    const struct segment *last = &binary->code.items[binary->code.count - 1];
    bool is_sparse =
        last->address + last->size - binary->code.items[0].address > GMON_DENSE_CODE_BYTES &&
        gmon->high % GMON_SPARSE_RANGE_BYTES == 0;
    return is_sparse || gmon->high == 0 || ends_with_code(binary, gmon->high) ? FIT_EXACT
                                                                              : FIT_LOOSE;
}

/* Small modules have much the same addresses, so the content alone cannot always tell them apart.
 * The runtime starts the name of a library's file with the library's own. */
static enum fit fit_of(const struct gmon_data *gmon, const char *path, const struct binary *binary)
{
    const char *name = text_file_name(path);
    const char *module = text_file_name(binary->path);
    size_t stem = library_stem(name);
    bool agrees = stem == library_stem(module) && strncmp(name, module, stem) == 0;
    enum fit fit = fit_of_content(gmon, binary);
    if (fit == FIT_LOOSE && stem > 0 && !agrees)
        return FIT_NONE;
    return fit == FIT_EXACT && agrees ? FIT_NAMED : fit;
}

static uint32_t add_module(struct profile *profile, const struct binary *binary)
{
    const struct segment *first = &binary->code.items[0];
    const struct segment *last = &binary->code.items[binary->code.count - 1];
    uint64_t lead = first->offset % PAGE_BYTES;
    struct module module = {.path = binary->path,
                            .build_id = binary->build_id,
                            .start = first->address - lead,
                            .offset = first->offset - lead};
    module.limit = module.start + (last->offset + last->size - module.offset + PAGE_BYTES - 1) /
                                      PAGE_BYTES * PAGE_BYTES;
    return profile_add_module(profile, &module);
}

static struct stack frames_at(const struct target *target, uint64_t linked)
{
    const struct module *module = &target->profile->modules.items[target->module];
    return symbolizer_frames(target->symbolizer, target->module,
                             source_mapped_address(target->source, module, linked), false);
}

static void add_weight(const struct target *target, struct stack frames, size_t type,
                       int64_t weight)
{
    uint32_t stack = profile_add_stack(target->profile, frames.frames, frames.depth);
    profile_add_weight(target->profile, profile_add_sample(target->profile, stack, target->tags),
                       type, weight);
}

/* A bin may reach over the edge of a function. The functions in it share its time by their bytes
 * there, and the padding between them, which never runs, gets none. */
static void add_time(const struct target *target, const struct gmon_time *bin, size_t type)
{
    struct part {
        uint64_t function, address;
        int64_t bytes;
    } parts[MOST_BIN_BYTES];
    size_t count = 0;
    int64_t bytes = 0;
    for (uint64_t i = 0; i < bin->bytes && i < MOST_BIN_BYTES; i++) {
        struct extent function;
        if (!source_function_extent(target->source, bin->address + i, &function))
            continue;
        if (count == 0 || parts[count - 1].function != function.low)
            parts[count++] = (struct part){function.low, bin->address + i, 0};
        parts[count - 1].bytes++;
        bytes++;
    }
    int64_t rest = bin->nanoseconds;
    for (size_t i = 1; i < count; i++) {
        int64_t share = bin->nanoseconds * parts[i].bytes / bytes;
        add_weight(target, frames_at(target, parts[i].address), type, share);
        rest -= share;
    }
    add_weight(target, frames_at(target, count ? parts[0].address : bin->address), type, rest);
}

/* A caller in another module is written as the entry point, or in a library as _init. */
static struct stack caller_at(const struct target *target, uint64_t from)
{
    const struct stack unknown = {NULL, 0};
    if (!binary_segment_at(target->binary, from) ||
        (from | 1) == (target->binary->header.e_entry | 1))
        return unknown;
    struct stack caller = frames_at(target, from);
    const char *name = profile_function_of(target->profile, caller.frames[0])->name;
    return strcmp(name, "_init") == 0 ? unknown : caller;
}

static void add_arc(struct target *target, const struct gmon_arc *arc, size_t type)
{
    struct stack callee = frames_at(target, arc->to);
    struct stack caller = caller_at(target, arc->from);
    target->frames.count = 0;
    ARRAY_ADD(target->frames, callee.frames[callee.depth - 1]);
    for (size_t i = 0; i < caller.depth; i++)
        ARRAY_ADD(target->frames, caller.frames[i]);
    add_weight(target, (struct stack){target->frames.items, target->frames.count}, type,
               arc->calls);
}

static bool add_type(struct profile *profile, enum type_id id, size_t *number, struct error *error)
{
    return profile_add_type(profile, type_descriptors[id].name, type_descriptors[id].unit, number,
                            error);
}

static bool add_data(struct target *target, const struct gmon_data *gmon, struct error *error)
{
    struct profile *profile = target->profile;
    size_t cpu;
    size_t calls;
    if (!add_type(profile, TYPE_CPU, &cpu, error) || !add_type(profile, TYPE_CALLS, &calls, error))
        return false;
    if (profile->period == 0 && gmon->rate > 0) {
        profile->period = 1000000000 / gmon->rate;
        profile->period_type = profile->types.items[cpu].name;
        profile->period_unit = profile->types.items[cpu].unit;
    }
    target->module = add_module(profile, target->binary);
    target->source = symbolizer_source(target->symbolizer, target->module,
                                       &(const struct search_result *){NULL});
    if (!target->source)
        return FAIL(error, "%s is a debug file; name its binary with --exe first",
                    target->binary->path);
    if (profile->executable == NO_MODULE)
        profile->executable = target->module;
    if (gmon->is_unsampled)
        profile_add_comment(profile, COMMENT_UNSAMPLED);
    if (!gmon->pid)
        profile_add_comment(profile, COMMENT_FOREIGN_CALLS);
    struct tags tags = profile_no_tags(profile);
    if (gmon->pid) {
        tags.pid = gmon->pid;
        if (target->binary->has_interpreter || target->module == profile->executable)
            profile_add_process(profile, tags.pid, target->binary->path);
    }
    target->tags = profile_add_tags(profile, &tags);

    for (size_t i = 0; i < gmon->times.count; i++)
        add_time(target, &gmon->times.items[i], cpu);
    for (size_t i = 0; i < gmon->arcs.count; i++)
        add_arc(target, &gmon->arcs.items[i], calls);
    free(target->frames.items);
    return true;
}

/* Sets the cause when no candidate fits: a bad file, or a good one of some other program. */
static void explain(const struct binary *binary, struct bytes content, struct error *error)
{
    struct gmon_data gmon;
    struct error other_cause;
    size_t width = binary_address_bytes(binary);
    if (gmon_read(content.data, content.size, width, &gmon, error) ||
        gmon_read(content.data, content.size, width == 8 ? 4 : 8, &gmon, &other_cause))
        error_set(error, "it does not fit the code of %s; name its program or library with --exe",
                  binary->path);
    gmon_data_free(&gmon);
}

bool load_gmon(struct profile *profile, struct symbolizer *symbolizer,
               const binary_list *candidates, const char *path, struct bytes content,
               struct error *error)
{
    struct target target = {.profile = profile, .symbolizer = symbolizer};
    struct gmon_data best = {0};
    enum fit best_fit = FIT_NONE;
    for (size_t i = 0; i < candidates->count && best_fit != FIT_NAMED; i++) {
        const struct binary *binary = candidates->items[i];
        struct gmon_data gmon;
        if (!gmon_read(content.data, content.size, binary_address_bytes(binary), &gmon, error))
            continue;
        enum fit fit = fit_of(&gmon, path, binary);
        gmon_data_free(fit > best_fit ? &best : &gmon);
        if (fit > best_fit) {
            best = gmon;
            best_fit = fit;
            target.binary = binary;
        }
    }
    if (!target.binary) {
        explain(candidates->items[0], content, error);
        return false;
    }
    if (best_fit == FIT_LOOSE)
        warn("%s: its histogram does not end where the code of %s does; the names are wrong if it "
             "is from another program or build",
             path, target.binary->path);
    bool is_added = add_data(&target, &best, error);
    gmon_data_free(&best);
    return is_added;
}
