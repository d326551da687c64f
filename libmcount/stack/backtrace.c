/* A label goes inside the frame that pushed it. If that function has returned, as a helper or an
 * interpreter's hook does, it goes inside the first frame that lies wholly above its floor: all
 * below must be newer than the label. The floor starts where the pusher's frame ended, and rises
 * whenever a sample finds the stack shorter, so such labels settle in one place. */
#include "libmcount/stack/backtrace.h"

#include "libmcount/base/losses.h"
#include "libmcount/base/own_stack.h"
#include "libmcount/base/text.h"
#include "libmcount/module/generated.h"
#include "libmcount/stack/names.h"
#include "libmcount/thread/recording.h"
#include "libmcount/unwind/walk.h"

/* Frames that are passed over do not count towards the depth, but must not go on for ever. */
enum { MOST_HIDDEN_FRAMES = 1024 };

struct builder {
    struct stack_context *context;
    const struct label_stack *labels, *buckets;
    bool walks;
    bool leaf_counts; /* if the innermost frame is ours, so is the time */
    uintptr_t entry;
    backtrace_user *use;
    void *argument;

    uint32_t depth;
    bool is_full;
    size_t labels_left;
};

static void add(struct builder *builder, frame_id frame)
{
    frame_id *frames = builder->context->frames;
    builder->is_full = builder->depth == builder->context->most_frames;
    if (builder->is_full)
        frames[builder->depth - 1] = FRAME_TRUNCATED;
    else
        frames[builder->depth++] = frame;
}

/* A long run of generated frames must leave room for the code around it. So in the last quarter of
 * the stack, one frame with no address stands for all the rest of a run. */
static void add_generated(struct builder *builder, uintptr_t address)
{
    frame_id last = builder->depth > 0 ? builder->context->frames[builder->depth - 1] : FRAME_NONE;
    if (!frame_is_generated(last) || builder->depth < builder->context->most_frames / 4 * 3)
        add(builder, generated_frame(address));
    else if (last != FRAME_GENERATED)
        add(builder, FRAME_GENERATED);
}

static void add_name(struct builder *builder, frame_id site, const char *text, size_t length)
{
    frame_id frame = stack_names_intern(site, text, length);
    if (frame)
        add(builder, frame);
    else
        losses_add(LOSS_LABELS_TOO_MANY, 1);
}

static void add_label(struct builder *builder, const struct label *label, frame_id site)
{
    size_t length = label->site ? text_length_within(label->name, LABEL_NAME_BYTES) : 0;
    if (length > 0)
        add_name(builder, site, label->name, length);
}

static frame_id site_within(const struct label *label, const struct walk_frame *frame)
{
    uintptr_t address = arch_code_address(label->site) - 1 - frame->bias;
    bool is_there = frame->module && code_range_holds(frame->module->code, address);
    return is_there ? module_frame(frame->module, address) : FRAME_NONE;
}

static bool is_pusher(const struct walk_frame *frame, struct pusher pusher)
{
    return frame->low < pusher.frame && pusher.frame <= frame->high &&
           (!pusher.caller || arch_return_address(pusher.caller) == frame->caller);
}

static void add_labels_inside(struct builder *builder, const struct walk_frame *frame)
{
    for (; builder->labels_left > 0; builder->labels_left--) {
        struct label *label = &builder->labels->labels[builder->labels_left - 1];
        uintptr_t floor = label->pusher.frame + label->rise;
        if (is_pusher(frame, label->pusher)) {
            add_label(builder, label, site_within(label, frame));
        } else if (frame->low - floor < LABEL_SAME_STACK_BYTES && frame->high > floor) {
            label->rise = (uint32_t)(frame->low - label->pusher.frame);
            if (label->kind != LABEL_SCOPED) /* else longjmp has left its scope */
                add_label(builder, label, FRAME_NONE);
        } else if (label->site) {
            break;
        }
    }
}

static void start_again(struct builder *builder)
{
    const struct label_stack *labels = builder->labels;
    builder->depth = 0;
    builder->labels_left = labels->depth < labels->capacity ? labels->depth : labels->capacity;
}

/* Labels that were pushed from the same place belong in the same place. */
static void share_floors(struct label *labels, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (labels[i].pusher.frame == labels[i - 1].pusher.frame &&
            labels[i].pusher.caller == labels[i - 1].pusher.caller &&
            labels[i].rise < labels[i - 1].rise)
            labels[i].rise = labels[i - 1].rise;
}

static enum walk_result add_frames(struct builder *builder)
{
    enum walk_result result = WALK_ON;
    uint32_t most_steps = builder->context->most_frames + MOST_HIDDEN_FRAMES;
    for (uint32_t step = 0; result == WALK_ON && !builder->is_full && step < most_steps; step++) {
        struct walk_frame frame;
        struct walk *walk = &builder->context->walk;
        bool is_guess = walk->has_guessed;
        result = (walk_is_from_outside(walk) ? scan_next : walk_next)(walk, &frame);
        if (!frame.module || !code_range_holds(frame.module->profiler_code,
                                               module_address(frame.module, frame.id))) {
            add_labels_inside(builder, &frame);
            if (frame.module)
                add(builder, frame.id);
            /* A guess that is in no file and has no caller is probably a stray value. */
            else if (result == WALK_ON || !is_guess)
                add_generated(builder, frame.address);
        } else if (builder->leaf_counts && step == 0) {
            add(builder, FRAME_PROFILER);
        } else if (builder->entry &&
                   code_range_holds(frame.module->code, builder->entry - frame.bias)) {
            start_again(builder);
        }
    }
    return result;
}

static void add_stack(struct builder *builder)
{
    const struct label_stack *labels = builder->labels;
    if (labels->depth > labels->capacity)
        losses_add(LOSS_LABELS_TOO_DEEP, 1);
    start_again(builder);
    share_floors(labels->labels, builder->labels_left);
    builder->context->walk.files_stay = recording_pin_libraries();
    enum walk_result result = add_frames(builder);
    if (builder->context->walk.files_stay)
        recording_unpin_libraries();
    while (builder->labels_left > 0 && !builder->is_full)
        add_label(builder, &labels->labels[--builder->labels_left], FRAME_NONE);
    if (builder->depth == 0)
        add(builder, FRAME_UNKNOWN);
    else if (result != WALK_AT_ROOT)
        add(builder, FRAME_TRUNCATED);
}

static void add_bucket(struct builder *builder)
{
    const struct label_stack *buckets = builder->buckets;
    size_t depth = buckets->depth < buckets->capacity ? buckets->depth : buckets->capacity;
    if (depth == 0 || !buckets->labels[depth - 1].site)
        return;
    if (buckets->depth > buckets->capacity)
        losses_add(LOSS_LABELS_TOO_DEEP, 1);
    const char *name = buckets->labels[depth - 1].name;
    char buffer[NAME_BYTES];
    struct text text = text_in(buffer, sizeof buffer);
    text_add(&text, "[%.*s]", (int)text_length_within(name, LABEL_NAME_BYTES), name);
    add_name(builder, FRAME_NONE, buffer, text.length);
}

static void add_bucket_or_stack(struct builder *builder)
{
    add_bucket(builder);
    if (builder->depth == 0)
        add_stack(builder);
}

static void build(void *argument)
{
    struct builder *builder = argument;
    struct stack_context *context = builder->context = stack_context_own;
    builder->labels = &own_labels;
    builder->buckets = &context->buckets;
    stack_names_enter();
    if (builder->walks)
        add_bucket_or_stack(builder);
    struct stack stack = {
        context->frames, builder->depth, stack_context_thread_number(context), {{0}}};
    if (builder->use)
        builder->use(&stack, builder->argument);
    stack_names_leave();
}

void backtrace_of_signal(const ucontext_t *interrupted, backtrace_user *use, void *argument)
{
    walk_from_signal(&stack_context_own->walk, interrupted);
    own_stack_call(build, &(struct builder){.walks = true,
                                            .leaf_counts = !stack_context_own->sample_is_late,
                                            .use = use,
                                            .argument = argument});
}

void backtrace_of_call(uintptr_t entry, backtrace_user *use, void *argument)
{
    WALK_FROM_HERE(&stack_context_own->walk);
    own_stack_call(
        build, &(struct builder){.walks = true, .entry = entry, .use = use, .argument = argument});
    __asm__ volatile("" ::: "memory"); /* no tail call: the walk starts in this frame */
}

/* Placing labels changes them, so it is done in a copy. */
static struct label_stack copy_labels(struct stack_context *room, const struct stack_context *other)
{
    size_t depth = 0;
    if (LOAD(other->label_memory[0].site)) /* else it has never pushed one */
        sys_copy(&depth, (uintptr_t)&other->labels->depth, sizeof depth);
    for (size_t i = 0; i < depth && i < MOST_LABELS; i++) {
        uintptr_t site = LOAD(other->label_memory[i].site); /* once it is set, so is the name */
        __builtin_memcpy(&room->label_memory[i], &other->label_memory[i],
                         offsetof(struct label, words));
        room->label_memory[i].site = site;
    }
    return (struct label_stack){room->label_memory, MOST_LABELS, depth};
}

void backtrace_of_other(struct stack_context *room, const struct stack_context *other,
                        const struct task_place *place, backtrace_user *use, void *argument)
{
    uintptr_t page[PROBE_PAGE_BYTES / sizeof(uintptr_t)];
    struct label_stack labels = copy_labels(room, other);
    struct builder builder = {
        .context = room, .labels = &labels, .buckets = &other->buckets, .leaf_counts = true};
    walk_from_outside(&room->walk, place, page);
    stack_names_enter();
    add_bucket_or_stack(&builder);
    stack_names_leave();
    room->walk.probe = (struct probe){0};
    use(&(struct stack){.frames = room->frames, .depth = builder.depth}, argument);
}

void backtrace_empty(backtrace_user *use, void *argument)
{
    own_stack_call(build, &(struct builder){.use = use, .argument = argument});
}
