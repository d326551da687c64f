#include "libmcount/stack/context.h"

#include "libmcount/base/pages.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <sys/prctl.h>

/* The part that every thread uses comes first. The rest costs nothing until it is touched. */
struct context_memory {
    struct stack_context context;
    struct label buckets[MOST_BUCKETS], labels[MOST_LABELS];
    frame_id frames[];
};

THREAD_LOCAL struct stack_context *stack_context_own;
THREAD_LOCAL struct label_stack own_labels;
struct code_range constant_strings;

static uint32_t most_frames;

/* Linkers put them in one segment with the unwind data. */
static struct code_range find_constants(void)
{
    struct image image = image_of_executable();
    const ElfW(Phdr) *index = image_segment(&image, PT_GNU_EH_FRAME);
    const ElfW(Phdr) *segment = index ? image_readable_segment(&image, index->p_vaddr) : NULL;
    if (!segment || (segment->p_flags & PF_W))
        return (struct code_range){0, 0};
    uintptr_t start = image.bias + segment->p_vaddr;
    return (struct code_range){start, start + segment->p_memsz};
}

void stack_contexts_start(uint32_t depth)
{
    constant_strings = find_constants();
    STORE(most_frames, depth);
}

bool stacks_are_on(void)
{
    return LOAD(most_frames) > 0;
}

uint32_t stacks_depth(void)
{
    return LOAD(most_frames);
}

static void forget_spans(struct stack_context *context)
{
    for (size_t i = 0; i < context->open_spans && i < MOST_SPANS; i++)
        STORE(context->spans[i], 0);
}

struct stack_context *stack_context_new(void)
{
    struct context_memory *memory =
        pages_get_for_thread(sizeof(struct context_memory) + most_frames * sizeof(frame_id));
    if (!memory)
        return NULL;
    struct stack_context *context = &memory->context;
    context->buckets = (struct label_stack){memory->buckets, MOST_BUCKETS, 0};
    context->label_memory = memory->labels;
    context->most_frames = most_frames;
    context->frames = memory->frames;
    return context;
}

void stack_context_attach(struct thread *thread)
{
    if (!stacks_are_on())
        return;
    if (!thread->stack_context)
        thread->stack_context = stack_context_new();
    struct stack_context *context = thread->stack_context;
    if (!context)
        return;
    own_labels = (struct label_stack){context->label_memory, MOST_LABELS, 0};
    context->labels = &own_labels;
    context->buckets.depth = 0;
    context->number = 0;
    context->name[0] = '\0';
    forget_spans(context);
    context->open_spans = 0;
    stack_context_own = context;
}

uint32_t stack_context_renumber(struct stack_context *context, int tid, const char *kernels_name)
{
    uint32_t number = LOAD(context->number);
    const char *name = context->name[0] ? context->name
                       : kernels_name   ? kernels_name
                                        : thread_names_at(number)->name;
    number = thread_names_update(number, tid, name);
    STORE(context->number, number);
    return number;
}

uint32_t stack_context_thread_number(struct stack_context *context)
{
    char kernels_name[17] = "";
    if (!context->name[0])
        SYS(prctl, PR_GET_NAME, kernels_name);
    return stack_context_renumber(context, thread_current()->tid, kernels_name);
}

void stack_context_set_name(struct stack_context *context, const char *name)
{
    text_format(context->name, sizeof context->name, "%.*s",
                (int)text_length_within(name, sizeof context->name - 1), name);
}

void stack_contexts_after_fork(void)
{
    if (!stack_context_own)
        return;
    stack_context_own->number = 0;
    forget_spans(stack_context_own);
}
