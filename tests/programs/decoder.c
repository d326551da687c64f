/* Checks the x86-64 decoder, and the copies that trampolines make, on the C library's code.
 * Standard input has objdump's "ADDRESS LENGTH [TARGET]" for each instruction. Prints the share
 * that the decoder knows. */
#include "instruction.h"
#include "libmcount/arch/patching.h"
#include "support.h"

#include <dlfcn.h>
#include <string.h>

static bool has_target(const struct instruction *in)
{
    return in->is_relative || is_jump_if(in) || in->opcode == JUMP || in->opcode == SHORT_JUMP ||
           in->opcode == CALL;
}

/* Each instruction of a copy must do what the one that its step leads to does. */
static void check_copy(const struct arch_trampoline *made, uintptr_t at, size_t step)
{
    size_t start = made->steps[step].offset;
    size_t end = step + 1 < made->step_count ? made->steps[step + 1].offset : made->size;
    for (size_t offset = start; offset < end;) {
        const unsigned char *code =
            (const unsigned char *)made->steps[step].resume + offset - start;
        struct instruction copy = instruction_at(made->code + offset), own = instruction_at(code);
        CHECK(copy.end && copy.opcode != CALL && !is_indirect(&copy, DO_CALL));
        size_t size = (size_t)(copy.end - (made->code + offset));
        uintptr_t target =
            has_target(&copy) ? instruction_target(&copy) - (uintptr_t)made->code + at : 0;
        if (!target)
            CHECK(memcmp(code, made->code + offset, size) == 0);
        else if (copy.opcode != JUMP || target != (uintptr_t)code) /* which is the jump back */
            CHECK(own.end && has_target(&own) && instruction_target(&own) == target &&
                  (own.opcode == copy.opcode || !own.is_relative) &&
                  (!is_jump_if(&own) || own.opcode % 16 == copy.opcode % 16));
        if (copy.opcode == LEA && copy.is_relative)
            CHECK(target % 32 != 0);              /* it might begin a restartable sequence */
        CHECK(copy.opcode != NO_OP || size != 5); /* it might become a jump */
        offset += size;
    }
}

/* Makes the largest kind of trampoline, as if a call of the hook ended here. */
static void check_trampoline(uintptr_t hook_return)
{
    static const unsigned char hook[] = {0x50, 0x69, 0x45, 0x08, 0, 0, 0, 0};
    static struct arch_trampoline made;
    struct arch_plan plan = {hook_return, hook_return + 4096, .caller_count = ARCH_MOST_CALLERS,
                             .hook = (uintptr_t)hook};
    for (uintptr_t i = 0; i < ARCH_MOST_CALLERS; i++)
        plan.callers[i] = (struct arch_caller){i << 32, i, NULL};
    uintptr_t at = hook_return - (16 << 20);
    CHECK(arch_make_trampoline(&plan, at, &made));
    for (size_t step = 0; step < made.step_count; step++) {
        CHECK(step == 0 || made.steps[step].offset > made.steps[step - 1].offset);
        if (made.steps[step].is_copy)
            check_copy(&made, at, step);
    }
}

int main(void)
{
    Dl_info library;
    CHECK(dladdr(dlsym(dlopen("libc.so.6", RTLD_NOW), "gnu_get_libc_version"), &library));
    uintptr_t bias = (uintptr_t)library.dli_fbase;
    long all = 0, known = 0, copies = 0;
    for (char line[100], *rest; fgets(line, sizeof line, stdin); all++) {
        const unsigned char *code = (const unsigned char *)bias + strtoul(line, &rest, 16);
        size_t size = strtoul(rest, &rest, 10);
        uintptr_t target = strtoul(rest, NULL, 16);
        struct instruction in = instruction_at(code);
        if (!in.end)
            continue;
        known++;
        CHECK(in.end == code + size);
        CHECK((has_target(&in) ? instruction_target(&in) - bias : 0) == target);
        if (in.opcode == CALL) {
            check_trampoline((uintptr_t)in.end);
            copies++;
        }
    }
    CHECK(copies > 1000);
    printf("%ld\n", 100 * known / all);
    return 0;
}
