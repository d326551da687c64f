/* The callgrind format: self cost by line, and calls with their counts and inclusive cost.
 *
 * It can relate two functions only by a count of calls above zero. So, as in callgrind's own files,
 * inlined code is lines of the function that it was inlined into, and labels are left out: as
 * functions, both would add calls that never happened. */
#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/export/export.h"
#include "tool/export/origin.h"
#include "tool/report/namesakes.h"

#include <inttypes.h>
#include <string.h>

/* In place of a function: the callee of a line's own cost, and the caller that is not known. */
static const uint32_t NO_FUNCTION = UINT32_MAX;

struct place {
    uint32_t function, file, line, callee; /* `file` is a number among the writer's `files` */
};

struct record {
    struct place place;
    int64_t cost, calls;
};

struct writer {
    const struct profile *profile;
    FILE *out;
    struct namesake *labels; /* by function */
    struct keys files, places;
    ARRAY(struct record) records;
    struct keys spelt_modules, spelt_files, spelt_functions;
    uint32_t *entered_in; /* by function: the last stack that counted a call of it */
};

static struct record *record_at(struct writer *writer, struct place place)
{
    uint32_t number = keys_add(&writer->places, &place, sizeof place);
    if (number >= writer->records.count)
        ARRAY_ADD(writer->records, (struct record){.place = place});
    return &writer->records.items[number];
}

static uint32_t file_number(struct writer *writer, const char *file)
{
    return keys_add(&writer->files, file, strlen(file));
}

/* Returns the place of the emitted function that ends at frame `*end - 1`, and moves `*end` inwards
 * past it. */
static struct place take_outermost(struct writer *writer, struct stack stack, size_t *end)
{
    const struct frame *frames = writer->profile->frames.items;
    struct place place = {.function = frames[stack.frames[--*end]].function, .callee = NO_FUNCTION};
    size_t innermost = *end;
    for (size_t i = *end; i-- > 0;) {
        if (frames[stack.frames[i]].is_inlined)
            innermost = i;
        else if (i == 0 ||
                 profile_function_of(writer->profile, stack.frames[i])->kind != FUNCTION_LABEL)
            break;
        *end = i;
    }
    place.file = file_number(writer, frames[stack.frames[innermost]].file);
    place.line = frames[stack.frames[innermost]].line;
    return place;
}

/* Readers take the sum over a function's callers for its total, so under recursion only the
 * outermost call of it has the cost. */
static void add_stack(struct writer *writer, uint32_t number, int64_t cost, int64_t calls)
{
    struct stack stack = profile_stack(writer->profile, number);
    size_t end = stack.depth;
    struct place place = take_outermost(writer, stack, &end);
    writer->entered_in[place.function] = number;
    if (end == 0 && calls) {
        struct place unknown = {NO_FUNCTION, file_number(writer, ""), 0, place.function};
        amount_add(&record_at(writer, unknown)->calls, calls);
    }
    while (end > 0) {
        struct place inner = take_outermost(writer, stack, &end);
        place.callee = inner.function;
        struct record *call = record_at(writer, place);
        amount_add(&call->cost, writer->entered_in[inner.function] == number ? 0 : cost);
        amount_add(&call->calls, end == 0 ? calls : 0);
        writer->entered_in[inner.function] = number;
        place = inner;
    }
    amount_add(&record_at(writer, place)->cost, cost);
}

static void gather(struct writer *writer, const struct sample_type *type)
{
    const struct profile *profile = writer->profile;
    const struct sample_type *arcs = profile_find_type(profile, TYPE_CALLS);
    int64_t *costs = profile_stack_weights(profile, type);
    int64_t *calls = arcs ? profile_stack_weights(profile, arcs)
                          : allocate(profile_stack_count(profile), sizeof *calls);
    for (uint32_t s = EMPTY_STACK + 1; s < profile_stack_count(profile); s++)
        if (costs[s] || calls[s])
            add_stack(writer, s, costs[s], calls[s]);
    free(calls);
    free(costs);
}

/* Name compression: a name is written once, and then only its number. That also keeps a name that
 * starts with "(1)" from being read as a number. */
static void write_name(FILE *out, const char *key, struct keys *spelt, const char *name)
{
    size_t known = spelt->list.count;
    uint32_t number = keys_add(spelt, name, strlen(name));
    fprintf(out, "%s=(%" PRIu32 ")", key, number + 1);
    if (number == known) {
        fputc(' ', out);
        text_print(out, name[strspn(name, " ")] ? name : "???");
    }
    fputc('\n', out);
}

static const struct function *function_at(const struct writer *writer, uint32_t number)
{
    static const struct function unknown = {.name = "<spontaneous>", .file = ""};
    return number == NO_FUNCTION ? &unknown : &writer->profile->functions.items[number];
}

static void write_function(struct writer *writer, uint32_t number, bool is_callee)
{
    const struct function *function = function_at(writer, number);
    const char *name = number == NO_FUNCTION ? function->name : writer->labels[number].display_name;
    const char *module = writer->profile->modules.items[function->module].path;
    write_name(writer->out, is_callee ? "cob" : "ob", &writer->spelt_modules, module);
    write_name(writer->out, is_callee ? "cfi" : "fl", &writer->spelt_files, function->file);
    write_name(writer->out, is_callee ? "cfn" : "fn", &writer->spelt_functions, name);
}

static void write_record(struct writer *writer, const struct record *record)
{
    const struct place *place = &record->place;
    if (place->callee != NO_FUNCTION) {
        const struct function *callee = function_at(writer, place->callee);
        /* callgrind_annotate stumbles over a file that has calls and no line of its own. */
        fprintf(writer->out, "%" PRIu32 " 0\n", place->line);
        write_function(writer, place->callee, true);
        fprintf(writer->out, "calls=%" PRId64 " %" PRIu32 "\n", record->calls ? record->calls : 1,
                callee->line);
    }
    fprintf(writer->out, "%" PRIu32 " %" PRId64 "\n", place->line, record->cost);
}

static void write_records(struct writer *writer)
{
    const char *file = "";
    for (size_t i = 0; i < writer->records.count; i++) {
        const struct record *record = &writer->records.items[i];
        if (i == 0 || record->place.function != record[-1].place.function) {
            const struct function *function = function_at(writer, record->place.function);
            fputc('\n', writer->out);
            write_function(writer, record->place.function, false);
            file = function->file;
        }
        const char *wanted = keys_get(&writer->files, record->place.file);
        if (strcmp(wanted, file) != 0)
            write_name(writer->out, "fi", &writer->spelt_files, wanted);
        file = wanted;
        write_record(writer, record);
    }
}

/* An event's name is one word. */
static void write_word(FILE *out, const char *text)
{
    for (; *text; text++)
        fputc(*text >= 'a' && *text <= 'z' ? *text : '_', out);
}

static void write_header(const struct export_request *request, FILE *out)
{
    const struct profile *profile = request->profile;
    fputs("# callgrind format\nversion: 1\ncreator: mcount " PACKAGE_VERSION "\ncmd: ", out);
    text_print(out, origin_title(profile));
    fprintf(out, "\ndesc: Calls: %s for functions built with -pg, and 1 for the others\n",
            profile_comment(profile, COMMENT_FOREIGN_CALLS) ? "as another runtime counted them"
                                                            : "exact");
    for (size_t i = 0; i < profile->losses.count; i++) {
        fprintf(out, "desc: Not recorded: %" PRId64 " ", profile->losses.items[i].count);
        text_print(out, profile->losses.items[i].what);
        fputc('\n', out);
    }
    fputs("positions: line\nevents: ", out);
    write_word(out, request->type->name);
    fputc('_', out);
    write_word(out, request->type->unit);
    fprintf(out, "\nsummary: %" PRId64 "\n", request->type->total);
}

static int by_place(const void *left, const void *right)
{
    const struct place *a = &((const struct record *)left)->place;
    const struct place *b = &((const struct record *)right)->place;
    if (a->function != b->function)
        return COMPARE(a->function, b->function);
    if (a->file != b->file)
        return COMPARE(a->file, b->file);
    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->callee, b->callee);
}

void export_callgrind(const struct export_request *request, FILE *out)
{
    struct writer writer = {
        .profile = request->profile,
        .out = out,
        .labels = namesakes_of(request->profile),
        .entered_in = allocate(request->profile->functions.count, sizeof(uint32_t)),
    };
    gather(&writer, request->type);
    sort(writer.records.items, writer.records.count, sizeof(struct record), by_place);
    write_header(request, out);
    write_records(&writer);

    keys_free(&writer.files);
    keys_free(&writer.places);
    keys_free(&writer.spelt_modules);
    keys_free(&writer.spelt_files);
    keys_free(&writer.spelt_functions);
    free(writer.records.items);
    free(writer.entered_in);
    namesakes_free(writer.labels, request->profile->functions.count);
}
