#include "libmcount/unwind/expression.h"

#include "libmcount/arch/unwinding.h"

/* DW_OP_* */
enum { DEREF = 0x06, CONST1U = 0x08, CONST8S = 0x0f, CONSTU, CONSTS, DUP, DROP };
enum { AND = 0x1a, MINUS = 0x1c, MUL = 0x1e, OR = 0x21, PLUS, PLUS_UCONST, SHL, SHR };
enum { GE = 0x2a, LIT0 = 0x30, LIT31 = 0x4f, BREG0 = 0x70 };

enum { STACK_DEPTH = 8 };

struct machine {
    struct bytes code;
    size_t depth;
    uintptr_t stack[STACK_DEPTH];
};

static void push(struct machine *machine, uint64_t value)
{
    machine->code.failed |= machine->depth == STACK_DEPTH;
    if (!machine->code.failed)
        machine->stack[machine->depth++] = (uintptr_t)value;
}

static uintptr_t pop(struct machine *machine)
{
    machine->code.failed |= machine->depth == 0;
    return machine->code.failed ? 0 : machine->stack[--machine->depth];
}

static uintptr_t combine(struct machine *machine, unsigned operation, uintptr_t right)
{
    uintptr_t left = pop(machine);
    switch (operation) {
    case AND: return left & right;
    case OR: return left | right;
    case PLUS: return left + right;
    case MINUS: return left - right;
    case MUL: return left * right;
    case SHL: return right < 8 * sizeof left ? left << right : 0;
    case SHR: return right < 8 * sizeof left ? left >> right : 0;
    case GE: return (intptr_t)left >= (intptr_t)right;
    default: machine->code.failed = true; return 0;
    }
}

/* The operations that take a value off the stack. */
static void operate(struct machine *machine, unsigned operation, struct probe *probe)
{
    uintptr_t top = pop(machine);
    if (operation == DEREF)
        machine->code.failed |= !probe_read(probe, top, &top);
    else if (operation == DUP)
        push(machine, top);
    else if (operation == PLUS_UCONST)
        top += (uintptr_t)bytes_uleb(&machine->code);
    else if (operation != DROP)
        top = combine(machine, operation, top);
    if (operation != DROP)
        push(machine, top);
}

static uint64_t read_constant(struct bytes *code, unsigned operation)
{
    if (operation >= CONSTU)
        return operation == CONSTU ? bytes_uleb(code) : (uint64_t)bytes_sleb(code);
    size_t size = (size_t)1 << (operation - CONST1U) / 2;
    return operation % 2 ? (uint64_t)bytes_signed(code, size) : bytes_unsigned(code, size);
}

bool expression_evaluate(struct bytes code, const uintptr_t *registers, struct probe *probe,
                         uintptr_t *value)
{
    struct machine machine = {bytes_part(&code, bytes_uleb(&code)), 1, {*value}};
    while (bytes_left(&machine.code)) {
        unsigned operation = (unsigned)bytes_unsigned(&machine.code, 1);
        if (operation >= LIT0 && operation <= LIT31)
            push(&machine, operation - LIT0);
        else if (operation >= BREG0 && operation < BREG0 + ARCH_REGISTERS)
            push(&machine, registers[operation - BREG0] + (uint64_t)bytes_sleb(&machine.code));
        else if (operation >= CONST1U && operation <= CONSTS)
            push(&machine, read_constant(&machine.code, operation));
        else
            operate(&machine, operation, probe);
    }
    *value = pop(&machine);
    return !machine.code.failed;
}
