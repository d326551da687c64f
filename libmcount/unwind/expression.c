#include "libmcount/unwind/expression.h"

#include "libmcount/arch/unwinding.h"

/* DW_OP_* */
enum { DEREF = 0x06, CONST1U = 0x08, CONST8S = 0x0f, CONSTU, CONSTS, DUP, DROP, OVER, PICK, SWAP };
enum { ROT = 0x17, ABS = 0x19, AND, DIV, MINUS, MOD, MUL, NEG, NOT, OR, PLUS, PLUS_UCONST };
enum { SHL = 0x24, SHR, SHRA, XOR, BRA, EQ, GE, GT, LE, LT, NE, SKIP, LIT0, LIT31 = 0x4f };
enum { BREG0 = 0x70, BREG31 = 0x8f, BREGX = 0x92, DEREF_SIZE = 0x94, NOP = 0x96 };

enum { STACK_DEPTH = 8, MOST_STEPS = 256, WORD_BITS = 8 * sizeof(uintptr_t) };

struct machine {
    struct bytes whole, code;
    const uintptr_t *registers;
    struct probe *probe;
    size_t depth;
    uintptr_t stack[STACK_DEPTH];
};

/* Fails the expression if `condition` is false. Returns whether all is still well. */
static bool require(struct machine *machine, bool condition)
{
    if (!condition)
        machine->code.failed = true;
    return !machine->code.failed;
}

static void push(struct machine *machine, uint64_t value)
{
    if (require(machine, machine->depth < STACK_DEPTH))
        machine->stack[machine->depth++] = (uintptr_t)value;
}

static uintptr_t pop(struct machine *machine)
{
    return require(machine, machine->depth > 0) ? machine->stack[--machine->depth] : 0;
}

static uintptr_t peek(struct machine *machine, uint64_t below)
{
    if (below < machine->depth)
        return machine->stack[machine->depth - 1 - below];
    machine->code.failed = true;
    return 0;
}

/* Moves the top value under the next `count`. */
static void sink_top(struct machine *machine, size_t count)
{
    if (!require(machine, count < machine->depth))
        return;
    for (uintptr_t *at = &machine->stack[machine->depth - 1]; count > 0; count--, at--) {
        uintptr_t top = at[0];
        at[0] = at[-1];
        at[-1] = top;
    }
}

/* A probe reads whole words, and the value may lie across two. */
static uintptr_t load(struct machine *machine, uintptr_t address, uint64_t size)
{
    uintptr_t words[2] = {0, 0};
    size_t offset = address % sizeof *words;
    bool is_read = size <= sizeof *words && probe_read(machine->probe, address - offset, words) &&
                   (offset + size <= sizeof *words ||
                    probe_read(machine->probe, address - offset + sizeof *words, words + 1));
    struct bytes value = {(uintptr_t)words + offset, (uintptr_t)(words + 2), false};
    return require(machine, is_read) ? (uintptr_t)bytes_unsigned(&value, (size_t)size) : 0;
}

static void branch(struct machine *machine, bool is_taken)
{
    uintptr_t distance = (uintptr_t)bytes_signed(&machine->code, 2);
    if (is_taken && !machine->code.failed)
        machine->code = bytes_from(machine->whole, machine->code.next + distance);
}

static uintptr_t divide(struct machine *machine, uintptr_t left, uintptr_t right)
{
    if (right == 0)
        return require(machine, false);
    /* The lowest number divided by -1 would trap. */
    return right == UINTPTR_MAX ? -left : (uintptr_t)((intptr_t)left / (intptr_t)right);
}

static uintptr_t combine(struct machine *machine, unsigned operation)
{
    uintptr_t right = pop(machine);
    uintptr_t left = pop(machine);
    switch (operation) {
    case AND: return left & right;
    case OR: return left | right;
    case XOR: return left ^ right;
    case PLUS: return left + right;
    case MINUS: return left - right;
    case MUL: return left * right;
    case DIV: return divide(machine, left, right);
    case MOD: return right != 0 ? left % right : require(machine, false);
    case SHL: return right < WORD_BITS ? left << right : 0;
    case SHR: return right < WORD_BITS ? left >> right : 0;
    case SHRA: return (uintptr_t)((intptr_t)left >> (right < WORD_BITS ? right : WORD_BITS - 1));
    case EQ: return left == right;
    case NE: return left != right;
    case GE: return (intptr_t)left >= (intptr_t)right;
    case GT: return (intptr_t)left > (intptr_t)right;
    case LE: return (intptr_t)left <= (intptr_t)right;
    case LT: return (intptr_t)left < (intptr_t)right;
    default: return require(machine, false);
    }
}

static uint64_t read_constant(struct bytes *code, unsigned operation)
{
    if (operation >= CONSTU)
        return operation == CONSTU ? bytes_uleb(code) : (uint64_t)bytes_sleb(code);
    size_t size = (size_t)1 << (operation - CONST1U) / 2;
    return operation % 2 ? (uint64_t)bytes_signed(code, size) : bytes_unsigned(code, size);
}

static uint64_t read_register(struct machine *machine, uint64_t number)
{
    uint64_t offset = (uint64_t)bytes_sleb(&machine->code);
    return require(machine, number < ARCH_REGISTERS) ? machine->registers[number] + offset : 0;
}

/* The operations that end by pushing one value. */
static uint64_t compute(struct machine *machine, unsigned operation)
{
    struct bytes *code = &machine->code;
    if (operation >= LIT0 && operation <= LIT31)
        return operation - LIT0;
    if (operation >= BREG0 && operation <= BREG31)
        return read_register(machine, operation - BREG0);
    if (operation >= CONST1U && operation <= CONSTS)
        return read_constant(code, operation);
    switch (operation) {
    case BREGX: return read_register(machine, bytes_uleb(code));
    case DUP: return peek(machine, 0);
    case OVER: return peek(machine, 1);
    case PICK: return peek(machine, bytes_unsigned(code, 1));
    case DEREF: return load(machine, pop(machine), sizeof(uintptr_t));
    case DEREF_SIZE: return load(machine, pop(machine), bytes_unsigned(code, 1));
    case PLUS_UCONST: return pop(machine) + bytes_uleb(code);
    case ABS: return (intptr_t)peek(machine, 0) < 0 ? -pop(machine) : pop(machine);
    case NEG: return -pop(machine);
    case NOT: return ~pop(machine);
    default: return combine(machine, operation);
    }
}

static void run_one(struct machine *machine, unsigned operation)
{
    switch (operation) {
    case NOP: break;
    case DROP: pop(machine); break;
    case SWAP: sink_top(machine, 1); break;
    case ROT: sink_top(machine, 2); break;
    case SKIP: branch(machine, true); break;
    case BRA: branch(machine, pop(machine) != 0); break;
    default: push(machine, compute(machine, operation));
    }
}

bool expression_evaluate(struct bytes code, const uintptr_t *registers, struct probe *probe,
                         uintptr_t *value)
{
    struct bytes whole = bytes_part(&code, bytes_uleb(&code));
    struct machine machine = {whole, whole, registers, probe, 1, {*value}};
    for (int step = 0; bytes_left(&machine.code) && require(&machine, step < MOST_STEPS); step++)
        run_one(&machine, (unsigned)bytes_unsigned(&machine.code, 1));
    *value = pop(&machine);
    return !machine.code.failed;
}
