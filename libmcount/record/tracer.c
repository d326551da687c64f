#include "libmcount/record/tracer.h"

#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"

#include <sys/prctl.h>

/* The part that every thread uses comes first. The rest costs nothing until it is touched. */
struct tracer_memory {
    struct tracer tracer;
    struct label buckets[TRACER_BUCKETS], labels[TRACER_LABELS];
    frame_id frames[];
};

THREAD_LOCAL struct tracer *tracer_own;
THREAD_LOCAL struct label_stack tracer_labels;
struct code_range tracer_constants;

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

void tracers_start(uint32_t depth)
{
    tracer_constants = find_constants();
    STORE(most_frames, depth);
}

bool tracers_are_on(void)
{
    return LOAD(most_frames) > 0;
}

void tracer_attach(struct thread *thread)
{
    if (!tracers_are_on())
        return;
    if (!thread->tracer)
        thread->tracer =
            pages_get_inherited(sizeof(struct tracer_memory) + most_frames * sizeof(frame_id));
    struct tracer_memory *memory = thread->tracer;
    if (!memory)
        return;
    struct tracer *tracer = &memory->tracer;
    tracer_labels = (struct label_stack){memory->labels, TRACER_LABELS, 0};
    tracer->buckets = (struct label_stack){memory->buckets, TRACER_BUCKETS, 0};
    tracer->number = 0;
    tracer->name[0] = '\0';
    tracer->open_spans = 0;
    tracer->most_frames = most_frames;
    tracer->frames = memory->frames;
    tracer_own = tracer;
}

uint32_t tracer_enrol(struct tracer *tracer)
{
    char kernels_name[17] = "";
    if (!tracer->name[0])
        SYS(prctl, PR_GET_NAME, kernels_name);
    tracer->number = roster_update(tracer->number, thread_current()->tid,
                                   tracer->name[0] ? tracer->name : kernels_name);
    return tracer->number;
}

void tracer_set_name(struct tracer *tracer, const char *name)
{
    struct text text = text_in(tracer->name, sizeof tracer->name);
    text_add(&text, "%.*s", (int)text_length_within(name, sizeof tracer->name - 1), name);
    if (tracer->number)
        tracer_enrol(tracer);
}

void tracers_restart(void)
{
    roster_restart();
    if (!tracer_own)
        return;
    tracer_own->number = 0;
    for (size_t i = 0; i < TRACER_SPANS; i++)
        tracer_own->spans[i] = 0;
}
