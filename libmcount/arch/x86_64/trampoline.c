/* Makes the trampolines of arch/patching.h. Like the hook, a trampoline changes only the flags.
 *
 *                 cmpl  $callee, slot(%rip)     only for a call through the PLT
 *                 jne   target
 *   copy:         the callee's prologue
 *   save:         push  %r11
 *   saved:        mov   %fs:counters, %r11
 *                 test  %r11, %r11
 *                 jz    fall_back
 *                 incq  8 * number(%r11)
 *   counted:      pop   %r11
 *   leave:        jmp   hook_return
 *   fall_back:    pop   %r11
 *   fallen_back:  jmp   hook_call
 *
 * Nearly always the prologue leaves %rbp at a known distance from %rsp. Then %rbp serves in place
 * of %r11, with no push, and a `lea` brings it back. */
#include "libmcount/arch/patching.h"

enum { CACHE_LINE_BYTES = 64 };

struct assembly {
    unsigned char *code;
    uintptr_t at;
    uint8_t size;
};

static void put(struct assembly *out, const void *bytes, size_t size)
{
    __builtin_memcpy(out->code + out->size, bytes, size);
    out->size = (uint8_t)(out->size + size);
}

#define PUT(out, bytes) put((out), (bytes), sizeof(bytes) - 1)

static void put_number(struct assembly *out, uintptr_t number)
{
    put(out, &number, sizeof(int32_t));
}

/* From the end of the instruction, which has `more` bytes after this distance. */
static void put_distance(struct assembly *out, uintptr_t to, size_t more)
{
    put_number(out, to - (out->at + out->size + sizeof(int32_t) + more));
}

static void put_jump(struct assembly *out, uintptr_t to)
{
    if (to - out->at + ARCH_REACH_BYTES < 2UL * ARCH_REACH_BYTES) {
        PUT(out, "\xe9");
        put_distance(out, to, 0);
    } else {
        PUT(out, "\x3e\xff\x25\0\0\0\0"); /* notrack jmp *0(%rip) */
        put(out, &to, sizeof to);
    }
}

static void put_restore(struct assembly *out, const struct arch_trampoline *trampoline)
{
    if (trampoline->frame_bytes < 0) {
        PUT(out, "\x41\x5b");
    } else if (trampoline->frame_bytes == 0) {
        PUT(out, "\x48\x89\xe5");
    } else {
        PUT(out, "\x48\x8d\xac\x24");
        put_number(out, (uintptr_t)trampoline->frame_bytes);
    }
}

void arch_make_trampoline(struct arch_trampoline *trampoline, uintptr_t at,
                          uint64_t *const *counters, size_t number,
                          unsigned char code[ARCH_TRAMPOLINE_BYTES])
{
    struct assembly out = {code, at, 0};
    bool uses_rbp = trampoline->frame_bytes >= 0;
    uintptr_t thread_pointer;
    __asm__("mov %%fs:0, %0" : "=r"(thread_pointer));
    if (trampoline->slot) {
        PUT(&out, "\x81\x3d");
        put_distance(&out, trampoline->slot, sizeof(int32_t));
        put_number(&out, trampoline->callee);
        PUT(&out, "\x0f\x85");
        put_distance(&out, trampoline->target, 0);
    }
    trampoline->copy = out.size;
    put(&out, (const void *)trampoline->prologue, trampoline->hook_call - trampoline->prologue);
    trampoline->save = out.size;
    put(&out, "\x41\x53", uses_rbp ? 0 : 2);
    trampoline->saved = out.size;
    put(&out, uses_rbp ? "\x64\x48\x8b\x2c\x25" : "\x64\x4c\x8b\x1c\x25", 5);
    put_number(&out, (uintptr_t)counters - thread_pointer);
    put(&out, uses_rbp ? "\x48\x85\xed\x74?" : "\x4d\x85\xdb\x74?", 5);
    uint8_t branch_end = out.size;
    put(&out, uses_rbp ? "\x48\xff\x85" : "\x49\xff\x83", 3);
    put_number(&out, number * sizeof **counters);
    trampoline->counted = out.size;
    put_restore(&out, trampoline);
    trampoline->leave = out.size;
    put_jump(&out, trampoline->hook_return);
    trampoline->fall_back = out.size;
    code[branch_end - 1] = (unsigned char)(out.size - branch_end);
    put_restore(&out, trampoline);
    trampoline->fallen_back = out.size;
    put_jump(&out, trampoline->hook_call);
    trampoline->size = out.size;
}

void arch_leave_trampoline(const struct arch_trampoline *trampoline, size_t offset,
                           ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;
    bool is_borrowed = offset >= trampoline->saved && offset != trampoline->leave &&
                       offset != trampoline->fallen_back;
    if (is_borrowed && trampoline->frame_bytes >= 0) {
        registers[REG_RBP] = registers[REG_RSP] + trampoline->frame_bytes;
    } else if (is_borrowed) {
        registers[REG_R11] = *(const greg_t *)registers[REG_RSP];
        registers[REG_RSP] += sizeof(greg_t);
    }
    bool is_counted = offset >= trampoline->counted && offset < trampoline->fall_back;
    registers[REG_RIP] =
        (greg_t)(offset < trampoline->copy   ? trampoline->target
                 : offset < trampoline->save ? trampoline->prologue + offset - trampoline->copy
                 : is_counted                ? trampoline->hook_return
                                             : trampoline->hook_call);
}

/* A CPU fetches a cache line whole, so the bytes that change must lie in one. */
bool arch_can_redirect(const struct arch_trampoline *trampoline, uintptr_t to)
{
    uint32_t changed =
        (uint32_t)(trampoline->target - trampoline->site) ^ (uint32_t)(to - trampoline->site);
    size_t in_second_line = trampoline->site % CACHE_LINE_BYTES;
    if (in_second_line == 0 || in_second_line >= sizeof changed)
        return true;
    uint32_t second_part = UINT32_MAX << 8 * (sizeof changed - in_second_line);
    return !(changed & second_part) || !(changed & ~second_part);
}

void arch_redirect(const struct arch_trampoline *trampoline, uintptr_t to)
{
    uint32_t distance = (uint32_t)(to - trampoline->site);
    __asm__ volatile("movl %1, -4(%0)" : : "r"(trampoline->site), "r"(distance) : "memory");
}
