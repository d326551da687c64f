#include "libmcount/stack/nearest_call.h"

#include "libmcount/base/pages.h"
#include "libmcount/stack/context.h"
#include "libmcount/thread/recording.h"

enum { MOST_FRAMES = 1024 };

static bool is_any_profiled(void)
{
    const struct module *module = modules_executable();
    while (module && !LOAD(module->is_profiled))
        module = LOAD(module->next);
    return module;
}

static struct code_place place_in(const struct module *module, uintptr_t address)
{
    bool is_there = LOAD(module->is_profiled) && code_range_holds(module->code, address) &&
                    !code_range_holds(module->profiler_code, address);
    return (struct code_place){is_there ? module : NULL, address};
}

static struct code_place search(struct walk *walk)
{
    struct code_place place = {0};
    enum walk_result result = WALK_ON;
    for (int step = 0; !place.module && result == WALK_ON && step < MOST_FRAMES; step++) {
        struct walk_frame frame;
        result = walk_next(walk, &frame);
        if (frame.module)
            place = place_in(frame.module, module_address(frame.module, frame.id));
    }
    return place;
}

/* 32-bit ARM has no unwind data that we read. A function that calls no other, such as memset, still
 * has its return address in a register. */
static struct code_place by_return_register(const ucontext_t *interrupted)
{
    uintptr_t registers[ARCH_REGISTERS];
    arch_read_registers(interrupted, registers);
    uintptr_t address = arch_return_address(registers[ARCH_RA]) - 1;
    const struct module *module = ARCH_CALL_PUSHES ? NULL : modules_at(address);
    return module ? place_in(module, address - LOAD(module->bias)) : (struct code_place){0};
}

struct code_place nearest_profiled_call(struct thread *thread, const ucontext_t *interrupted)
{
    if (!is_any_profiled())
        return (struct code_place){0};
    if (!stack_context_own && !thread->walk)
        thread->walk = pages_get_for_thread(sizeof(struct walk));
    struct walk *walk = stack_context_own ? &stack_context_own->walk : thread->walk;
    struct code_place place = {0};
    if (walk) {
        walk_from_signal(walk, interrupted);
        walk->files_stay = recording_pin_libraries();
        place = search(walk);
        if (walk->files_stay)
            recording_unpin_libraries();
    }
    return place.module ? place : by_return_register(interrupted);
}
