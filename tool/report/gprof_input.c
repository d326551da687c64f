#include "tool/report/gprof_input.h"

#include "gmon/gmon.h"
#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/report/view.h"
#include "tool/symbol/demangle.h"

#include <inttypes.h>
#include <string.h>

enum { FIRST_ADDRESS = 0x1000, FUNCTION_BYTES = 8, USUAL_RATE = 1000 };
enum { MOST_NAME_BYTES = 900 };        /* gprof reads lines of 1,024 */
enum { MOST_UNITS = 64 * UINT16_MAX }; /* a bin has 16 bits; more needs further histograms */

/* gprof drops an arc whose caller has no symbol. */
#define UNKNOWN_CALLER UINT32_MAX

struct program {
    const struct profile *profile;
    struct keys functions; /* in order of address */
    ARRAY(double) seconds; /* by the same number */
    ARRAY(struct gmon_count) arcs;
};

static uintptr_t address_of(size_t number)
{
    return FIRST_ADDRESS + number * FUNCTION_BYTES;
}

/* Returns the number of the function that the frames from `first` on were running in. */
static size_t function_number(struct program *program, struct stack stack, size_t first)
{
    const struct profile *profile = program->profile;
    uint32_t function = UNKNOWN_CALLER;
    for (size_t i = first; i < stack.depth; i++) {
        const struct frame *frame = &profile->frames.items[stack.frames[i]];
        function = frame->function;
        if (!frame->is_inlined && profile->functions.items[function].kind != FUNCTION_LABEL)
            break;
    }
    uint32_t number = keys_add(&program->functions, &function, sizeof function);
    if (number >= program->seconds.count)
        ARRAY_ADD(program->seconds, 0);
    return number;
}

static void add_weights(struct program *program, const struct sample_type *type)
{
    const struct profile *profile = program->profile;
    int64_t *weights = profile_stack_weights(profile, type);
    for (uint32_t i = 0; i < profile_stack_count(profile); i++) {
        if (weights[i] == 0)
            continue;
        size_t leaf = function_number(program, profile_stack(profile, i), 0);
        if (type->is_arcs) {
            size_t caller = function_number(program, profile_stack(profile, i), 1);
            ARRAY_ADD(program->arcs, (struct gmon_count){address_of(caller), address_of(leaf),
                                                         (uint64_t)weights[i]});
        } else {
            program->seconds.items[leaf] += (double)weights[i] * amount_seconds_in(type->unit);
        }
    }
    free(weights);
}

/* gprof demangles C++ itself, with the parameters. It ends a name at a space. */
static void put_symbol(FILE *stream, size_t number, const struct function *function)
{
    char *demangled = demangle_if_readable(function->system_name, LANGUAGE_OTHER);
    bool is_mangled = demangled && text_starts_with(function->system_name, "_Z") &&
                      !strstr(function->name, FOLDED_SEPARATOR) &&
                      strlen(function->system_name) <= MOST_NAME_BYTES;
    free(demangled);
    char *name = text_printable(is_mangled ? function->system_name : function->name);
    for (char *space = name; (space = strchr(space, ' '));)
        *space = '_';
    fprintf(stream, "%" PRIxPTR " T %.*s\n", address_of(number), MOST_NAME_BYTES,
            name[0] ? name : "?");
    free(name);
}

static void put_symbols(const struct program *program, FILE *stream)
{
    const struct function unknown = {.name = "[outside]", .system_name = ""};
    const struct function end = {.name = "[end]", .system_name = ""};
    for (uint32_t i = 0; i < program->seconds.count; i++) {
        const uint32_t *function = keys_get(&program->functions, i);
        put_symbol(stream, i,
                   *function == UNKNOWN_CALLER ? &unknown
                                               : &program->profile->functions.items[*function]);
    }
    put_symbol(stream, program->seconds.count, &end);
}

static int to_stream(void *stream, const void *data, size_t size)
{
    return fwrite(data, 1, size, stream) == size ? 0 : -1;
}

static void put_gmon(const struct program *program, FILE *stream)
{
    size_t count = program->seconds.count;
    struct gmon_count *samples = allocate(count, sizeof *samples);
    struct gmon_histogram histogram = {.low = address_of(0),
                                       .high = address_of(count + 1),
                                       .rate = USUAL_RATE,
                                       .samples = samples,
                                       .length = count};
    for (size_t i = 0; i < count; i++)
        while (histogram.rate > 1 && program->seconds.items[i] * histogram.rate > MOST_UNITS)
            histogram.rate /= 10;
    for (size_t i = 0; i < count; i++) {
        double units = program->seconds.items[i] * histogram.rate + 0.5;
        samples[i] = (struct gmon_count){0, address_of(i),
                                         units < UINT32_MAX ? (uint64_t)units : UINT32_MAX};
    }
    struct gmon_writer *writer = allocate(1, sizeof *writer);
    gmon_begin(writer, to_stream, stream, (char[GMON_SPARE_BYTES]){0});
    gmon_write_histogram(writer, &histogram);
    for (size_t i = 0; i < program->arcs.count; i++)
        gmon_write_arc(writer, &program->arcs.items[i]);
    gmon_end(writer);
    free(writer);
    free(samples);
}

void gprof_input_write(const struct profile *profile, FILE *symbols, FILE *gmon)
{
    struct program program = {.profile = profile};
    const struct sample_type *types[] = {view_clock_of(profile),
                                         profile_find_type(profile, TYPE_CALLS)};
    for (size_t i = 0; i < 2; i++)
        if (types[i])
            add_weights(&program, types[i]);
    put_symbols(&program, symbols);
    put_gmon(&program, gmon);
    keys_free(&program.functions);
    free(program.seconds.items);
    free(program.arcs.items);
}
