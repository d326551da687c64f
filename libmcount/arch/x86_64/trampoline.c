/* Makes the trampolines of arch/patching.h. Like the hook, they change only the flags.
 *
 *   A site trampoline                          An entry trampoline
 *
 *       cmpl  $callee, slot(%rip)                  for each caller:
 *       jne   target     (both only for a PLT)         cmpl  $high half, return address + 4
 *       the callee's prologue                          jne   the next caller
 *       count                                          cmpl  $low half, return address
 *       go on                                          jne   the next caller
 *   1:  jmp   hook_call                                count
 *                                                      go on
 *                                              1:  call the hook, as if from hook_call
 *
 * The high half is compared once for callers that share it. To go on is to jump to hook_return, or
 * to run a copy of the code that is there. To count is one of these:
 *
 *       incq  fixed(%rip)                          push  %r11
 *                                                  mov   %fs:counters, %r11
 *                                                  test  %r11, %r11
 *                                                  jz    1f, by way of a pop
 *                                                  incq  8 * counter(%r11)
 *                                                  pop   %r11
 *
 * A copied prologue nearly always leaves %rbp at a known distance from %rsp. Then %rbp serves in
 * place of %r11, with no push, and a `lea` brings it back. */
#include "instruction.h"
#include "libmcount/arch/patching.h"

enum { LONGEST_COPY = 96, MOST_COPIED_BRANCHES = 12, SHORTEST_CALL = 5 };

/* The most bytes and steps for a caller, for the copy, and for the rest. */
_Static_assert(72 * ARCH_MOST_CALLERS + LONGEST_COPY + 20 + 4 * MOST_COPIED_BRANCHES +
                           ARCH_PROLOGUE_BYTES + 64 <=
                       ARCH_TRAMPOLINE_BYTES &&
                   4 * ARCH_MOST_CALLERS + MOST_COPIED_BRANCHES + 10 <= ARCH_MOST_STEPS,
               "a trampoline must fit");

enum { IF_EQUAL = 4, IF_UNEQUAL = 5 };

enum repair {
    NO_REPAIR,
    POP_R11,
    SET_RBP, /* to `amount` above %rsp */
    DROP_RETURN_ADDRESS,
};

struct assembly {
    const struct arch_plan *plan;
    struct arch_trampoline *made;
    uintptr_t at;
    uintptr_t hook_call;
    int32_t frame_bytes; /* from %rsp to %rbp at the hook; or -1 if that is not known */
    bool has_long_jumps, needs_long_jumps;
};

static void put(struct assembly *out, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        out->made->code[out->made->size++] = ((const unsigned char *)bytes)[i];
}

#define PUT(out, bytes) put((out), (bytes), sizeof(bytes) - 1)

static void put_number(struct assembly *out, uintptr_t number)
{
    put(out, &number, sizeof(int32_t));
}

static uintptr_t here(const struct assembly *out)
{
    return out->at + out->made->size;
}

static bool reaches(const struct assembly *out, uintptr_t to)
{
    return arch_reaches(out->at, to);
}

/* From the end of the instruction, which has `more` bytes after this distance. */
static void put_distance(struct assembly *out, uintptr_t to, size_t more)
{
    put_number(out, to - (here(out) + sizeof(int32_t) + more));
}

static void put_jump(struct assembly *out, uintptr_t to)
{
    if (reaches(out, to)) {
        PUT(out, "\xe9");
        put_distance(out, to, 0);
    } else {
        PUT(out, "\x3e\xff\x25\0\0\0\0"); /* notrack jmp *0(%rip) */
        put(out, &to, sizeof to);
    }
}

/* A jump on that condition to what comes later. Returns its end, for `land`. */
static size_t put_forward(struct assembly *out, unsigned char condition)
{
    unsigned char short_form[2] = {SHORT_JUMP_IF | condition};
    unsigned char long_form[6] = {JUMP_IF >> 8, (JUMP_IF & 0xff) | condition};
    if (out->has_long_jumps)
        put(out, long_form, sizeof long_form);
    else
        put(out, short_form, sizeof short_form);
    return out->made->size;
}

/* Makes that jump lead to what is put next. */
static void land(struct assembly *out, size_t jump)
{
    uint32_t distance = (uint32_t)(out->made->size - jump);
    if (out->has_long_jumps)
        __builtin_memcpy(out->made->code + jump - sizeof distance, &distance, sizeof distance);
    else
        out->made->code[jump - 1] = (unsigned char)distance;
    out->needs_long_jumps |= distance > INT8_MAX;
}

/* A thread that is at what is put next can go on at `resume`, after this repair. */
static void begin_step(struct assembly *out, uintptr_t resume, enum repair repair, bool is_copy)
{
    struct arch_trampoline *made = out->made;
    made->step_count -=
        made->step_count > 0 && made->steps[made->step_count - 1].offset == made->size;
    made->steps[made->step_count++] = (struct arch_step){resume, (uint16_t)made->size, is_copy,
                                                         (uint8_t)repair, out->frame_bytes};
}

static void step_to(struct assembly *out, uintptr_t resume, enum repair repair)
{
    begin_step(out, resume, repair, false);
}

static void step_through(struct assembly *out, const unsigned char *code)
{
    begin_step(out, (uintptr_t)code, NO_REPAIR, true);
}

void arch_leave_trampoline(const struct arch_step *step, uintptr_t pc, ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;
    if (step->repair == SET_RBP)
        registers[REG_RBP] = registers[REG_RSP] + step->amount;
    if (step->repair == POP_R11)
        registers[REG_R11] = *(const greg_t *)registers[REG_RSP];
    if (step->repair == POP_R11 || step->repair == DROP_RETURN_ADDRESS)
        registers[REG_RSP] += sizeof(greg_t);
    registers[REG_RIP] = (greg_t)pc;
}

/* Counting */

static void put_restore(struct assembly *out, uintptr_t resume)
{
    step_to(out, resume, out->frame_bytes < 0 ? POP_R11 : SET_RBP);
    if (out->frame_bytes < 0) {
        PUT(out, "\x41\x5b");
    } else if (out->frame_bytes == 0) {
        PUT(out, "\x48\x89\xe5");
    } else {
        PUT(out, "\x48\x8d\xac\x24");
        put_number(out, (uintptr_t)out->frame_bytes);
    }
    step_to(out, resume, NO_REPAIR);
}

/* Returns the jump that is taken by a thread without counters, for `land`; or 0. */
static size_t put_count(struct assembly *out, const struct arch_caller *caller)
{
    step_to(out, out->hook_call, NO_REPAIR);
    if (caller->fixed && reaches(out, (uintptr_t)caller->fixed)) {
        PUT(out, "\x48\xff\x05");
        put_distance(out, (uintptr_t)caller->fixed, 0);
        return 0;
    }
    bool uses_rbp = out->frame_bytes >= 0;
    uintptr_t thread_pointer;
    __asm__("mov %%fs:0, %0" : "=r"(thread_pointer));
    put(out, "\x41\x53", uses_rbp ? 0 : 2);
    step_to(out, out->hook_call, uses_rbp ? SET_RBP : POP_R11);
    put(out, uses_rbp ? "\x64\x48\x8b\x2c\x25" : "\x64\x4c\x8b\x1c\x25", 5);
    put_number(out, (uintptr_t)out->plan->counters - thread_pointer);
    put(out, uses_rbp ? "\x48\x85\xed" : "\x4d\x85\xdb", 3);
    size_t without_counters = put_forward(out, IF_EQUAL);
    put(out, uses_rbp ? "\x48\xff\x85" : "\x49\xff\x83", 3);
    put_number(out, caller->counter * sizeof(uint64_t));
    put_restore(out, out->plan->hook_return);
    return without_counters;
}

/* Where the jumps that put_count has returned go on. */
static void put_without_counters(struct assembly *out, const size_t *jumps, uintptr_t to)
{
    bool is_needed = false;
    for (size_t i = 0; i < out->plan->caller_count; i++) {
        if (jumps[i])
            land(out, jumps[i]);
        is_needed |= jumps[i] != 0;
    }
    if (!is_needed)
        return;
    put_restore(out, out->hook_call);
    put_jump(out, to);
}

/* Going on */

/* The kernel restarts a restartable sequence only at its own addresses. One begins by taking the
 * address of its descriptor, which is aligned to 32 bytes. */
static bool may_begin_rseq(const struct instruction *in)
{
    return in->opcode == LEA && in->is_relative && instruction_target(in) % 32 == 0;
}

/* A program may turn a no-op of this size into a jump, as a tracepoint or a static key does. */
static bool is_room_for_jump(const unsigned char *code, const struct instruction *in)
{
    return in->opcode == NO_OP && in->end - code == SHORTEST_CALL;
}

static bool is_direct_jump(const struct instruction *in)
{
    return is_jump_if(in) || in->opcode == JUMP || in->opcode == SHORT_JUMP;
}

/* A call must stay where it is, since its return address is seen. */
static bool can_move(const struct assembly *out, const struct instruction *in)
{
    if (!in->end || in->prefix == ADDR32 || in->opcode == CALL || is_indirect(in, DO_CALL) ||
        is_indirect(in, DO_FAR_CALL) || is_indirect(in, DO_FAR_JUMP) || may_begin_rseq(in))
        return false;
    if (is_direct_jump(in))
        return !in->prefix && reaches(out, instruction_target(in));
    return !in->is_relative || reaches(out, instruction_target(in));
}

static bool ends_the_path(const struct instruction *in)
{
    return in->opcode == RETURN || in->opcode == JUMP || in->opcode == SHORT_JUMP ||
           is_indirect(in, DO_JUMP);
}

/* The end of the code that is worth copying. A thread that leaves the copy by a branch or a return
 * of the callee's own needs no jump back, so the copy ends with the last of those. */
static const unsigned char *end_of_copy(const struct assembly *out)
{
    const unsigned char *start = (const unsigned char *)out->plan->hook_return, *end = start;
    size_t branches = 0;
    for (const unsigned char *code = start;
         code - start < LONGEST_COPY && branches < MOST_COPIED_BRANCHES &&
         (uintptr_t)code + LONGEST_INSTRUCTION <= out->plan->code_end;) {
        struct instruction in = instruction_at(code);
        if (!can_move(out, &in) || is_room_for_jump(code, &in))
            break;
        if (ends_the_path(&in))
            return in.end;
        code = in.end;
        end = is_jump_if(&in) ? code : end;
        branches += is_jump_if(&in);
    }
    return end;
}

/* Every branch leads to the program's own code, so a loop runs in the copy only once. */
static void put_moved(struct assembly *out, const unsigned char *code, const struct instruction *in)
{
    if (is_direct_jump(in)) {
        unsigned char jump_if[] = {JUMP_IF >> 8, (JUMP_IF & 0xff) | (in->opcode & 0xf)};
        is_jump_if(in) ? put(out, jump_if, sizeof jump_if) : PUT(out, "\xe9");
        put_distance(out, instruction_target(in), 0);
        step_through(out, in->end);
    } else if (in->is_relative) {
        put(out, code, (size_t)(in->immediate - code) - sizeof(int32_t));
        put_distance(out, instruction_target(in), (size_t)(in->end - in->immediate));
        put(out, in->immediate, (size_t)(in->end - in->immediate));
    } else {
        put(out, code, (size_t)(in->end - code));
    }
}

static void put_going_on(struct assembly *out, bool may_copy)
{
    const unsigned char *code = (const unsigned char *)out->plan->hook_return;
    struct instruction in = {0};
    step_through(out, code);
    for (const unsigned char *end = may_copy ? end_of_copy(out) : code; code < end; code = in.end) {
        in = instruction_at(code);
        put_moved(out, code, &in);
    }
    if (!ends_the_path(&in))
        put_jump(out, (uintptr_t)code);
}

/* Site trampolines */

/* Whether it does the same at any other address, and is one that compilers put before the hook. */
static bool is_of_prologue(const struct instruction *in)
{
    bool is_plain = (in->opcode & ~7U) == PUSH || is_indirect(in, DO_PUSH) ||
                    in->opcode == ARITHMETIC || in->opcode == SHORT_ARITHMETIC;
    return !in->is_relative &&
           (instruction_is_move(in) ? in->prefix != ADDR32 : is_plain && !in->prefix);
}

/* The distance from %rsp up to %rbp after the instruction; negative if it is not known. */
static int64_t frame_bytes_after(const struct instruction *in, int64_t before)
{
    if (sets_frame_pointer(in))
        return 0;
    if (before < 0)
        return -1;
    if (is_arithmetic(in, DO_SUBTRACT, RSP) || is_arithmetic(in, DO_ADD, RSP))
        return before + (in->reg == DO_ADD ? -1 : 1) * instruction_immediate(in);
    if (has_register(in, RSP) || has_register(in, RBP) ||
        (instruction_is_move(in) && (in->reg == RSP || in->reg == RBP)))
        return -1;
    return before + ((in->opcode & ~7U) == PUSH || is_indirect(in, DO_PUSH) ? 8 : 0);
}

/* Sets hook_call and frame_bytes. The call of the hook may have become a jump already. */
static bool read_prologue(struct assembly *out, const unsigned char *code)
{
    const unsigned char *end = (const unsigned char *)out->plan->hook_return;
    if (end - code > ARCH_PROLOGUE_BYTES)
        return false;
    for (int64_t frame_bytes = -1; end - code >= SHORTEST_CALL;) {
        struct instruction in = instruction_at(code);
        if (!is_of_prologue(&in)) {
            out->hook_call = (uintptr_t)code;
            out->frame_bytes =
                frame_bytes >= 0 && frame_bytes <= INT32_MAX ? (int32_t)frame_bytes : -1;
            bool is_call = in.opcode == CALL || in.opcode == JUMP ||
                           (is_indirect(&in, DO_CALL) && in.is_relative);
            return is_call && in.end == end && !in.rex && (!in.prefix || in.prefix == ADDR32);
        }
        if (in.end > end)
            return false;
        frame_bytes = frame_bytes_after(&in, frame_bytes);
        code = in.end;
    }
    return false;
}

static bool make_for_site(struct assembly *out)
{
    const struct arch_plan *plan = out->plan;
    const unsigned char *prologue = past_endbr64((const unsigned char *)plan->callee);
    if (!read_prologue(out, prologue))
        return false;
    if (plan->slot) {
        step_to(out, plan->target, NO_REPAIR);
        PUT(out, "\x81\x3d");
        put_distance(out, plan->slot, sizeof(int32_t));
        put_number(out, plan->callee);
        PUT(out, "\x0f\x85");
        put_distance(out, plan->target, 0);
    }
    step_through(out, prologue);
    put(out, prologue, out->hook_call - (uintptr_t)prologue);
    size_t without_counters = put_count(out, &plan->callers[0]);
    put_going_on(out, true);
    put_without_counters(out, &without_counters, out->hook_call);
    return true;
}

/* Entry trampolines */

/* The operand that is the callee's return address. */
struct operand {
    unsigned base, offset;
};

/* The hook's first multiplication reads it, by %rbp in mcount and by %rsp in __fentry__. A nested
 * function has pushed its static chain before __fentry__, and pops it next. */
static bool find_return_address(const struct arch_plan *plan, struct operand *operand)
{
    struct instruction in = instruction_at(past_endbr64((const unsigned char *)plan->hook));
    while ((in.opcode & ~7U) == PUSH)
        in = instruction_at(in.end);
    const unsigned char *next = (const unsigned char *)plan->hook_return;
    bool is_nested = next[0] == 0x41 && next[1] == 0x5a;
    *operand = (struct operand){in.rm, in.rm == RBP || is_nested ? 8 : 0};
    return in.opcode == MULTIPLY && (in.rm == RBP || in.rm == RSP);
}

/* Returns the jump that is taken if the operand's half differs from the caller's. */
static size_t put_comparison(struct assembly *out, struct operand operand, uintptr_t caller,
                             unsigned half)
{
    operand.base == RBP ? PUT(out, "\x81\x7d") : PUT(out, "\x81\x7c\x24");
    put(out, &(unsigned char){(unsigned char)(operand.offset + 4 * half)}, 1);
    put_number(out, caller >> 32 * half);
    return put_forward(out, IF_UNEQUAL);
}

/* The hook knows the callee by its own return address, so that is replaced. The call keeps the
 * CPU's prediction of later returns in step. */
static void put_hook_call(struct assembly *out)
{
    PUT(out, "\xe8\x08\0\0\0"); /* call over the address */
    size_t address = out->made->size;
    put(out, &out->plan->hook_return, sizeof(uintptr_t));
    step_to(out, out->hook_call, DROP_RETURN_ADDRESS);
    PUT(out, "\x48\x83\xc4\x08"); /* add $8, %rsp */
    step_to(out, out->hook_call, NO_REPAIR);
    PUT(out, "\xff\x35"); /* push address(%rip) */
    put_distance(out, out->at + address, 0);
    step_to(out, out->hook_call, DROP_RETURN_ADDRESS);
    put_jump(out, out->plan->hook);
}

/* A shadow stack would not let the hook return to an address that no call has pushed. */
static bool has_shadow_stack(void)
{
    uintptr_t pointer = 0;
    __asm__ volatile(".byte 0xf3, 0x48, 0x0f, 0x1e, 0xc8" : "+a"(pointer)); /* rdssp, or no-op */
    return pointer != 0;
}

static bool make_for_entry(struct assembly *out)
{
    const struct arch_plan *plan = out->plan;
    struct operand operand;
    struct arch_call call;
    if (has_shadow_stack() || !find_return_address(plan, &operand) ||
        !arch_read_call((unsigned char *)plan->hook_return, &call))
        return false;
    out->hook_call = (uintptr_t)call.opcode;
    size_t without_counters[ARCH_MOST_CALLERS];
    for (size_t i = 0, high = 0; i < plan->caller_count; i++) {
        uintptr_t caller = plan->callers[i].address;
        step_to(out, out->hook_call, NO_REPAIR);
        high = high ? high : put_comparison(out, operand, caller, 1);
        size_t low = put_comparison(out, operand, caller, 0);
        without_counters[i] = put_count(out, &plan->callers[i]);
        put_going_on(out, i == 0);
        land(out, low);
        if (i + 1 == plan->caller_count || (plan->callers[i + 1].address ^ caller) >> 32) {
            land(out, high);
            high = 0;
        }
    }
    uintptr_t others = here(out);
    step_to(out, out->hook_call, NO_REPAIR);
    put_hook_call(out);
    put_without_counters(out, without_counters, others);
    return true;
}

static bool assemble(struct assembly *out)
{
    out->made->size = out->made->step_count = 0;
    return out->plan->hook ? make_for_entry(out) : make_for_site(out);
}

bool arch_make_trampoline(const struct arch_plan *plan, uintptr_t at, struct arch_trampoline *made)
{
    struct assembly out = {plan, made, at, .frame_bytes = -1};
    if (!assemble(&out))
        return false;
    out.has_long_jumps = out.needs_long_jumps;
    return !out.has_long_jumps || assemble(&out);
}
