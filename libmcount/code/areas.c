#include "libmcount/code/areas.h"

#include "libmcount/base/pages.h"
#include "libmcount/code/writing.h"

#include <sys/mman.h>

enum { AREA_BYTES = 256 << 10, SMALL_AREA_BYTES = 8 << 10, MOST_AREAS = 256 };
enum { MOST_BEFORE_SMALL_AREA = 192 }; /* which leaves room for large ones */
enum { MOST_BYTES = ARCH_TRAMPOLINE_BYTES + ARCH_MOST_STEPS * sizeof(struct arch_step) };

/* Trampolines fill an area from its start, and their steps from its end. Each step's offset is from
 * `start` here, so the steps are in order, and the last one is the first in memory. */
static struct area {
    uintptr_t start, next, end;
    const struct arch_step *steps;
    uint64_t *words;
} areas[MOST_AREAS];
static size_t area_count;

static bool is_near(uintptr_t start, struct code_range module)
{
    return arch_reaches(module.low, start) && arch_reaches(module.high, start);
}

/* At `wanted`; or with `may_move`, wherever the kernel has room that is near enough. */
static struct area *add_area(uintptr_t wanted, size_t size, struct code_range module, bool may_move)
{
    size_t word_bytes = size == AREA_BYTES ? AREA_WORDS * sizeof(uint64_t) : 0;
    void *memory = area_count < MOST_AREAS ? pages_get_near(wanted, size) : NULL;
    uintptr_t start = (uintptr_t)memory;
    if (!memory || !is_near(start, module) || (start != wanted && !may_move)) {
        pages_put(memory, size);
        return NULL;
    }
    uintptr_t end = start + size - word_bytes;
    areas[area_count] = (struct area){start, start, end, (void *)end, NULL};
    if (word_bytes) {
        SYS(madvise, end, word_bytes, MADV_WIPEONFORK);
        areas[area_count].words = (uint64_t *)end;
        areas[area_count].words[0] = 1;
    }
    STORE(area_count, area_count + 1);
    return &areas[area_count - 1];
}

/* A new area is asked for just below the module, since the heap grows above an executable. If that
 * place is taken the kernel chooses one, which is near enough for a library. */
uintptr_t areas_room_near(struct code_range module)
{
    uintptr_t lowest = module.low;
    for (struct area *area = areas; area < areas + area_count; area++) {
        if (!is_near(area->start, module) || !area->words)
            continue;
        if (area->next + MOST_BYTES <= (uintptr_t)area->steps)
            return area->next;
        lowest = area->start < lowest ? area->start : lowest;
    }
    struct area *area = add_area((lowest & -AREA_BYTES) - AREA_BYTES, AREA_BYTES, module, true);
    return area ? area->next : 0;
}

/* An executable at a low address has no room below it, so there the trampoline goes as far above as
 * it can. */
uintptr_t areas_room_in_stride(uintptr_t target, struct code_range module)
{
    _Static_assert(MOST_BYTES <= SMALL_AREA_BYTES / 2, "it must fit");
    uintptr_t top = target < ARCH_REACH_BYTES ? target + ARCH_REACH_BYTES : target;
    for (uintptr_t step = 1; step <= 32 && area_count < MOST_BEFORE_SMALL_AREA; step++) {
        uintptr_t at = top - step * ARCH_TRAMPOLINE_STRIDE;
        if (add_area(at & -(SMALL_AREA_BYTES / 2), SMALL_AREA_BYTES, module, false))
            return at;
    }
    return 0;
}

static struct area *area_of(uintptr_t address)
{
    for (struct area *area = areas; area < areas + LOAD(area_count); area++)
        if (address >= area->start && address < area->end)
            return area;
    return NULL;
}

uint64_t *areas_words_near(struct code_range module)
{
    uint64_t *words = NULL;
    for (size_t i = 0; !words && i < area_count; i++)
        words = is_near(areas[i].start, module) ? areas[i].words : NULL;
    return words;
}

uint64_t *areas_next_words(size_t *place)
{
    uint64_t *words = NULL;
    while (!words && *place < LOAD(area_count))
        words = areas[(*place)++].words;
    return words;
}

/* An odd number of cache lines each makes equal trampolines use all the sets of a cache. */
int areas_store(uintptr_t at, const struct arch_trampoline *trampoline)
{
    struct area *area = area_of(at);
    int result = area ? writing_open(NULL, area->start, area->end - area->start) : -ENOENT;
    if (result < 0)
        return result;
    size_t lines = (trampoline->size + ARCH_CACHE_LINE_BYTES - 1) / ARCH_CACHE_LINE_BYTES;
    area->next = at + (lines | 1) * ARCH_CACHE_LINE_BYTES;
    for (size_t i = 0; i < trampoline->size; i++)
        ((unsigned char *)at)[i] = trampoline->code[i];
    struct arch_step *step = (struct arch_step *)area->steps;
    for (size_t i = 0; i < trampoline->step_count; i++) {
        *--step = trampoline->steps[i];
        step->offset += (uint32_t)(at - area->start);
    }
    STORE(area->steps, step);
    return 0;
}

/* The step that holds the address, or NULL. Sets `*original` either way. */
static const struct arch_step *find_step(uintptr_t address, uintptr_t *original)
{
    const struct area *area = area_of(address);
    *original = address;
    if (!area)
        return NULL;
    const struct arch_step *step = LOAD(area->steps), *end = (const void *)area->end;
    for (const struct arch_step *last = end; step < last;) {
        const struct arch_step *middle = step + (last - step) / 2;
        if (area->start + middle->offset > address)
            step = middle + 1;
        else
            last = middle;
    }
    if (step == end)
        return NULL;
    *original = step->resume + (step->is_copy ? address - area->start - step->offset : 0);
    return step;
}

uintptr_t areas_original(uintptr_t address)
{
    find_step(address, &address);
    return address;
}

/* A thread that steps itself must not be moved back to the jump that brought it here. For SIGFPE
 * and SIGILL, the kernel also gives the instruction's address beside the context. */
void areas_leave(siginfo_t *info, ucontext_t *context)
{
    uintptr_t pc = arch_interrupted_pc(context), original = 0;
    const struct arch_step *step = find_step(pc, &original);
    bool is_single_step = info->si_signo == SIGTRAP && info->si_code == TRAP_TRACE;
    if (!step || (is_single_step && !step->is_copy))
        return;
    arch_leave_trampoline(step, original, context);
    if ((info->si_signo == SIGFPE || info->si_signo == SIGILL) && (uintptr_t)info->si_addr == pc)
        info->si_addr = (void *)original;
}
