#include "tests/unit/tool/suites.h"
#include "tool/model/build.h"

enum { SAMPLES = 60, DEEPEST = 8, CODE = 0x1000 };

static const char *pick(const char *a, const char *b, const char *c)
{
    return (const char *[]){a, b, c}[random_below(3)];
}

static uint32_t random_frame(struct profile *profile, uint32_t module, uint64_t address,
                             bool is_inlined)
{
    struct function function = {.name = pick("f", "g", "\xff\n"), .module = module, .line = 5};
    function.system_name = function.name;
    function.file = pick("a.c", "a.c", "b.c");
    struct frame frame = {address, pick(function.file, function.file, "rules.y"), 0, 0, is_inlined};
    frame.function = profile_add_function(profile, &function);
    frame.line = 5 + (uint32_t)random_below(3);
    return profile_add_frame(profile, &frame);
}

static uint32_t random_stack(struct profile *profile, size_t locations, bool is_arc)
{
    uint32_t frames[2 * DEEPEST];
    size_t depth = 0;
    for (size_t i = 0; i < locations; i++) {
        uint32_t module = 1 + (uint32_t)random_below(2);
        uint64_t address = CODE + random_below(4);
        if (!is_arc && random_below(5) == 0) {
            frames[depth++] = profile_add_label(profile, pick("checkout", "[GC]", ""));
            continue;
        }
        if (!(is_arc && i == 0) && random_below(3) == 0)
            frames[depth++] = random_frame(profile, module, address, true);
        frames[depth++] = random_frame(profile, module, address, false);
    }
    return profile_add_stack(profile, frames, depth);
}

static uint32_t random_tags(struct profile *profile, bool is_marker)
{
    struct tag other = {profile_string(profile, "bytes"), profile_string(profile, ""),
                        profile_string(profile, "bytes"), (int64_t)random_below(3) - 1};
    struct tags tags = profile_no_tags(profile);
    tags.pid = (int64_t)random_below(3) - 1;
    tags.rank = (int64_t)random_below(3) - 1;
    tags.thread = profile_string(profile, pick("", "main", "worker"));
    tags.others = &other;
    tags.other_count = (uint32_t)random_below(2);
    if (is_marker) {
        tags.is_marker = true;
        tags.marker = profile_string(profile, pick("", "miss", "query"));
        tags.text = profile_string(profile, pick("", "key", "key"));
        tags.time = 1000;
        tags.duration = (int64_t)random_below(3) - 1;
    }
    return profile_add_tags(profile, &tags);
}

struct profile *random_profile(uint64_t seed)
{
    random_seed(seed);
    struct profile *profile = profile_new();
    struct error error;
    size_t cpu;
    size_t calls;
    ck_assert(profile_add_type(profile, "cpu", "nanoseconds", &cpu, &error));
    ck_assert(profile_add_type(profile, "calls", "count", &calls, &error));
    profile_add_module(profile,
                       &(struct module){"/lib/libc.so", "", "", CODE, 2 * CODE, .offset = 0});
    profile->executable = profile_add_module(
        profile, &(struct module){"/bin/app", "", "ab", CODE, 2 * CODE, .offset = CODE});
    profile_add_loss(profile, (struct loss){LOSS_CALLS_NO_MEMORY, "calls (out of memory)", 3});
    profile_add_process(profile, 1, "/bin/an app");
    profile_add_comment(profile, "a remark");
    profile_add_recording(profile, 1000, 50);
    for (int i = 0; i < SAMPLES; i++) {
        bool is_arc = i % 3 == 0;
        bool is_marker = i % 10 == 1;
        size_t locations = is_marker ? random_below(2) : 1 + random_below(is_arc ? 2 : DEEPEST);
        uint32_t stack = random_stack(profile, locations, is_arc);
        size_t sample = profile_add_sample(profile, stack, random_tags(profile, is_marker));
        if (!is_marker)
            profile_add_weight(profile, sample, is_arc ? calls : cpu,
                               1 + (int64_t)random_below(1000));
    }
    /* The tests loop over what is here, and would pass if it were nothing. */
    ck_assert_uint_gt(profile->functions.count, 5);
    ck_assert_uint_gt(profile->samples.count, SAMPLES / 2);
    ck_assert_int_gt(profile->types.items[cpu].total, 0);
    ck_assert_int_gt(profile->types.items[calls].total, 0);
    return profile;
}
