#include "tests/unit/tool/suites.h"
#include "tool/format/gzip.h"
#include "tool/format/pprof_read.h"
#include "tool/format/pprof_write.h"
#include "tool/format/profile.pb-c.h"
#include "tool/model/build.h"

#include <inttypes.h>
#include <string.h>

enum { SEEDS = 20 };

static struct bytes written(const struct profile *profile)
{
    char *data;
    size_t size;
    FILE *stream = open_memstream(&data, &size);
    pprof_write(profile, stream);
    fclose(stream);
    return (struct bytes){(unsigned char *)data, size};
}

/* All that a sample is, without the numbers that things happen to have. */
static char *describe(const struct profile *profile, size_t sample)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    struct stack stack = profile_stack(profile, profile->samples.items[sample].stack);
    for (size_t i = 0; i < stack.depth; i++) {
        const struct frame *frame = &profile->frames.items[stack.frames[i]];
        const struct function *function = profile_function_of(profile, stack.frames[i]);
        fprintf(out, "%s %s %s:%u %d %s; %" PRIx64 " %s:%u %d\n", function->name,
                function->system_name, function->file, function->line, function->kind,
                profile_module_name(profile, function), frame->address, frame->file, frame->line,
                frame->is_inlined);
    }
    const struct tags *tags = profile_tags(profile, profile->samples.items[sample].tags);
    int64_t numbers[] = {tags->pid,
                         tags->rank,
                         tags->time,
                         tags->duration,
                         tags->is_marker,
                         tags->other_count ? tags->others[0].number : 99,
                         profile->types.items[0].values[sample],
                         profile->types.items[1].values[sample]};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        fprintf(out, "%" PRId64 " ", numbers[i]);
    fprintf(out, "%s,%s,%s", tags->thread, tags->marker, tags->text);
    fclose(out);
    return text;
}

START_TEST(what_is_written_is_read_back)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct profile *profile = random_profile(seed);
        struct profile *copy = profile_new();
        struct bytes file = written(profile);
        struct error error;
        ck_assert_msg(pprof_read(copy, file.data, file.size, NULL, &error), "%s", error.cause);
        ck_assert_uint_eq(copy->samples.count, profile->samples.count);
        ck_assert_uint_eq(copy->functions.count, profile->functions.count);
        for (size_t i = 0; i < profile->samples.count; i++) {
            char *before = describe(profile, i);
            char *after = describe(copy, i);
            ck_assert_str_eq(after, before);
            free(before);
            free(after);
        }
        ck_assert_str_eq(copy->modules.items[copy->executable].build_id, "ab");
        ck_assert_str_eq(profile_program_of(copy, 1), "/bin/an app");
        ck_assert_str_eq(copy->comments.items[0], "a remark");
        ck_assert_int_eq(copy->duration_ns, 50);

        size_t stacks = profile_stack_count(copy);
        ck_assert_msg(pprof_read(copy, file.data, file.size, NULL, &error), "%s", error.cause);
        ck_assert_uint_eq(profile_stack_count(copy), stacks);
        ck_assert_int_eq(copy->types.items[0].total, 2 * profile->types.items[0].total);
        ck_assert_int_eq(copy->losses.items[0].count, 6);
        ck_assert_int_eq(copy->losses.items[0].kind, LOSS_CALLS_NO_MEMORY);
        free(file.data);
        profile_free(copy);
        profile_free(profile);
    }
}

static bool is_readable(const void *data, size_t size, struct error *error)
{
    struct profile *profile = profile_new();
    void *exact = memcpy(allocate(size, 1), data, size);
    bool is_read = pprof_read(profile, exact, size, NULL, error);
    free(exact);
    profile_free(profile);
    return is_read;
}

START_TEST(every_cut_is_refused)
{
    struct profile *profile = random_profile(1);
    struct bytes files[2] = {written(profile)};
    struct error error;
    ck_assert_msg(gzip_expand(files[0].data, files[0].size, 1, &files[1], &error), "%s",
                  error.cause);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        for (size_t size = 0; size < files[i].size; size++)
            ck_assert_msg(!is_readable(files[i].data, size, &error), "at %zu", size);
        ck_assert_msg(is_readable(files[i].data, files[i].size, &error), "%s", error.cause);
        free(files[i].data);
    }
    profile_free(profile);
}

START_TEST(tiny_records_cannot_take_all_memory)
{
    enum { SIZE = 4 << 20, EMPTY_MAPPING = 3 << 3 | 2 };
    unsigned char *data = allocate(SIZE, 1);
    for (size_t i = 0; i < SIZE; i += 2)
        data[i] = EMPTY_MAPPING;
    struct error error;
    ck_assert(!is_readable(data, SIZE, &error));
    ck_assert_msg(strstr(error.cause, "too large"), "%s", error.cause);
    free(data);
}

/* The frames at each address, outermost first: a function's letter, then the line in it. */
static const char *const chains[] = {"", "m1a1b1", "m1a2", "m2", "m1a1b2", "m3a1", "x1", "w1"};

static struct stack frames_at(void *context, uint32_t module, uint64_t address, bool is_quiet)
{
    static uint32_t frames[COUNT_OF(chains)][3];
    (void)is_quiet;
    size_t depth = strlen(chains[address]) / 2;
    for (size_t i = 0; i < depth; i++) {
        char name[] = {chains[address][2 * i], '\0'};
        struct function function = {name, name, "", 0, module, FUNCTION_NATIVE};
        struct frame frame = {address, "", profile_add_function(context, &function),
                              (uint32_t)chains[address][2 * i + 1], i > 0};
        frames[address][depth - 1 - i] = profile_add_frame(context, &frame);
    }
    return (struct stack){frames[address], depth};
}

/* Reads one sample as the runtime writes it. `stack` is outermost first: a digit is an address, and
 * an L before it makes that a label's. The result has the frames' names in the same order. */
static void expect_frames(const char *type, const char *stack, const char *expected)
{
    enum { MOST = 8 };
    Pprof__Line line = PPROF__LINE__INIT;
    Pprof__Location locations[MOST];
    Pprof__Location *location_list[MOST];
    Pprof__Line *lines[] = {&line};
    uint64_t ids[MOST];
    size_t count = 0;
    line.function = 1;
    for (size_t i = strlen(stack); i-- > 0; count++) {
        bool is_label = i > 0 && stack[i - 1] == 'L';
        ids[count] = count + 1;
        locations[count] = (Pprof__Location){PROTOBUF_C_MESSAGE_INIT(&pprof__location__descriptor),
                                             count + 1,
                                             !is_label,
                                             (uint64_t)(stack[i] - '0'),
                                             is_label,
                                             lines};
        location_list[count] = &locations[count];
        i -= is_label;
    }
    uint8_t packed[64];
    uint8_t file[512];
    Pprof__Sample sample = {
        PROTOBUF_C_MESSAGE_INIT(&pprof__sample__descriptor), count, ids, 1, &(int64_t){1}, 0, NULL};
    Pprof__ValueType value_type = {PROTOBUF_C_MESSAGE_INIT(&pprof__value_type__descriptor), 2, 0};
    Pprof__Mapping mapping = {PROTOBUF_C_MESSAGE_INIT(&pprof__mapping__descriptor), .id = 1,
                              .limit = 9, .path = 1};
    Pprof__Function label = {PROTOBUF_C_MESSAGE_INIT(&pprof__function__descriptor), .id = 1,
                             .name = 1};
    ProtobufCBinaryData strings[] = {
        {0, packed}, {1, (uint8_t *)"L"}, {strlen(type), (uint8_t *)type}};
    Pprof__Profile message = {
        PROTOBUF_C_MESSAGE_INIT(&pprof__profile__descriptor),
        .n_types = 1,
        .types = (Pprof__ValueType *[]){&value_type},
        .n_samples = 1,
        .samples = &(ProtobufCBinaryData){pprof__sample__pack(&sample, packed), packed},
        .n_mappings = 1,
        .mappings = (Pprof__Mapping *[]){&mapping},
        .n_locations = count,
        .locations = location_list,
        .n_functions = 1,
        .functions = (Pprof__Function *[]){&label},
        .n_strings = COUNT_OF(strings),
        .strings = strings,
    };

    struct profile *profile = profile_new();
    struct error error;
    ck_assert_msg(pprof_read(profile, file, pprof__profile__pack(&message, file),
                             &(struct namer){frames_at, .context = profile}, &error),
                  "%s: %s", stack, error.cause);
    struct stack frames = profile_stack(profile, profile->samples.items[0].stack);
    char names[3 * MOST] = "";
    for (size_t i = 0; i < frames.depth; i++)
        names[frames.depth - 1 - i] = profile_function_of(profile, frames.frames[i])->name[0];
    ck_assert_str_eq(names, expected);
    profile_free(profile);
}

START_TEST(labels_go_between_inlined_frames)
{
    expect_frames("cpu", "1L27", "maLbw");
    expect_frames("cpu", "1L3", "mLab");
    expect_frames("cpu", "1L4", "mabL");
    expect_frames("cpu", "1L0", "mabL");
    expect_frames("cpu", "1L5", "mLab"); /* pushed in an earlier call of a */
    expect_frames("cpu", "1L6", "mLab"); /* pushed by a helper that has returned */
    expect_frames("cpu", "1L3L2L47", "mLaLbLw");
    expect_frames("cpu", "1L2L3", "maLLb");
    expect_frames("cpu", "L21", "Lmab");
}

START_TEST(a_callee_is_the_emitted_function)
{
    expect_frames("calls", "21", "mam");
    expect_frames("cpu", "21", "mamab");
}

TCase *pprof_tests(void)
{
    TCase *tests = tcase_create("pprof");
    tcase_add_test(tests, what_is_written_is_read_back);
    tcase_add_test(tests, every_cut_is_refused);
    tcase_add_test(tests, tiny_records_cannot_take_all_memory);
    tcase_add_test(tests, labels_go_between_inlined_frames);
    tcase_add_test(tests, a_callee_is_the_emitted_function);
    return tests;
}
