#include "libmcount/unwind/calls.h"

#include "libmcount/arch/decoding.h"
#include "libmcount/code/trampolines.h"
#include "libmcount/module/module.h"
#include "libmcount/unwind/walk.h"

/* A segment is mapped in whole pages, so a margin may lie past its end but within its last page. */
static bool has_margins(const struct image *image, struct code_range code)
{
    uintptr_t first = (code.low - BRANCH_BYTES) | (PROBE_PAGE_BYTES - 1);
    uintptr_t last = (code.high + LINKAGE_BYTES - 1) & -PROBE_PAGE_BYTES;
    first = first < code.low ? first : code.low;
    last = last > code.high - 1 ? last : code.high - 1;
    return image_can_read(image, first, last + 1 - first);
}

struct code_range calls_function_at(uintptr_t address)
{
    struct image image;
    struct eh_frame tables;
    struct frame_entry entry;
    if (!modules_find(address, &image))
        return (struct code_range){0, 0};
    walk_open_tables(&tables, &image);
    if (eh_frame_find(&tables, address, &entry) != UNWIND_FOUND ||
        !has_margins(&image, (struct code_range){entry.start, entry.end}))
        return (struct code_range){0, 0};
    return (struct code_range){entry.start, entry.end};
}

/* Where a branch in this file ends up, past any trampoline or PLT entry; 0 if unknown. */
static uintptr_t destination(const struct image *image, struct branch branch)
{
    uintptr_t slot = branch.target;
    if (branch.kind == BRANCH_DIRECT) {
        branch.target = trampolines_original_target(branch.target);
        if (!code_range_holds(image_code(image), branch.target - image->bias) ||
            !has_margins(image, (struct code_range){branch.target, branch.target + 1}))
            return 0;
        slot = arch_linkage_slot((const unsigned char *)branch.target);
        if (!slot)
            return branch.target;
    } else if (branch.kind != BRANCH_BY_SLOT) {
        return 0;
    }
    return image_can_read_slot(image, slot) ? *(const volatile uintptr_t *)slot : 0;
}

static struct branch call_before(uintptr_t return_address, struct image *image)
{
    if (return_address % ARCH_CODE_STEP != 0 || !modules_find(return_address - 1, image) ||
        !has_margins(image, (struct code_range){return_address - 1, return_address}))
        return (struct branch){BRANCH_NONE, 0};
    return arch_call_before((const unsigned char *)return_address);
}

struct code_range calls_target(uintptr_t return_address)
{
    struct image image;
    struct branch call = call_before(return_address, &image);
    uintptr_t target = destination(&image, call);
    return target ? calls_function_at(target) : (struct code_range){0, 0};
}

/* A function may jump to another for a tail call, or to its own cold part. */
static enum call_match match_jumps(struct code_range from, struct code_range function)
{
    struct image image;
    if (!from.low || !modules_find(from.low, &image))
        return CALL_POSSIBLE;
    enum call_match match = CALL_IMPOSSIBLE;
    for (uintptr_t at = from.low; at < from.high; at += ARCH_CODE_STEP) {
        struct branch jump = arch_jump_at((const unsigned char *)at);
        uintptr_t target = destination(&image, jump);
        if (code_range_holds(function, target) ||
            (jump.kind == BRANCH_NEAR && jump.target == function.low))
            return CALL_CERTAIN;
        if (jump.kind == BRANCH_UNKNOWN || (target && !code_range_holds(from, target)))
            match = CALL_POSSIBLE;
    }
    return match;
}

enum call_match calls_match(uintptr_t return_address, struct code_range function)
{
    struct image image;
    struct branch call = call_before(return_address, &image);
    if (call.kind == BRANCH_NONE)
        return CALL_IMPOSSIBLE;
    uintptr_t target = destination(&image, call);
    if (!target)
        return CALL_POSSIBLE;
    if (target == function.low)
        return CALL_CERTAIN;
    /* A slot may be a variable of the program's, which has changed since the call. */
    enum call_match match = match_jumps(calls_function_at(target), function);
    return match == CALL_IMPOSSIBLE && call.kind == BRANCH_BY_SLOT ? CALL_POSSIBLE : match;
}

uintptr_t calls_find(struct code_range caller, struct code_range callee)
{
    struct image image;
    if (!caller.low || !callee.low || !modules_find(caller.low, &image))
        return 0;
    for (uintptr_t end = caller.low + ARCH_CODE_STEP; end <= caller.high; end += ARCH_CODE_STEP)
        if (destination(&image, arch_call_before((const unsigned char *)end)) == callee.low)
            return end;
    return 0;
}
