#include "libmcount/unwind/rules.h"

/* DW_CFA_*. The last three have an operand in their low six bits. */
enum {
    NOP,
    SET_LOC,
    ADVANCE_LOC1,
    ADVANCE_LOC2,
    ADVANCE_LOC4,
    OFFSET_EXTENDED,
    RESTORE_EXTENDED,
    UNDEFINED,
    SAME_VALUE,
    REGISTER,
    REMEMBER_STATE,
    RESTORE_STATE,
    DEF_CFA,
    DEF_CFA_REGISTER,
    DEF_CFA_OFFSET,
    DEF_CFA_EXPRESSION,
    EXPRESSION,
    OFFSET_EXTENDED_SF,
    DEF_CFA_SF,
    DEF_CFA_OFFSET_SF,
    VAL_OFFSET,
    VAL_OFFSET_SF,
    VAL_EXPRESSION,
    NEGATE_RA_STATE_WITH_PC = 0x2c,
    NEGATE_RA_STATE,
    GNU_ARGS_SIZE,
    GNU_NEGATIVE_OFFSET_EXTENDED,
    ADVANCE_LOC = 0x40,
    OFFSET = 0x80,
    RESTORE = 0xc0,
};

struct machine {
    const struct eh_frame *tables;
    struct frame_entry entry;
    struct bytes code;
    uint64_t location;
    struct rules *rules;
    struct rules_scratch *scratch;
    size_t remembered;
};

static void set(struct machine *machine, uint64_t number, enum rule_kind kind, uint64_t value)
{
    if (number < ARCH_REGISTERS) {
        machine->rules->kinds[number] = (uint8_t)kind;
        machine->rules->values[number] = (int32_t)value;
    }
}

static void restore(struct machine *machine, uint64_t number)
{
    const struct rules *initial = &machine->scratch->initial;
    if (number < ARCH_REGISTERS)
        set(machine, number, initial->kinds[number], (uint64_t)initial->values[number]);
}

static uint64_t read_offset(struct machine *machine, bool is_signed)
{
    uint64_t steps = is_signed ? (uint64_t)bytes_sleb(&machine->code) : bytes_uleb(&machine->code);
    return steps * (uint64_t)machine->entry.data_factor;
}

static uint64_t read_expression(struct machine *machine)
{
    uintptr_t distance = machine->code.next - machine->tables->entries.next;
    bytes_part(&machine->code, bytes_uleb(&machine->code));
    return distance;
}

static void read_cfa_register(struct machine *machine)
{
    uint64_t number = bytes_uleb(&machine->code);
    machine->code.failed |= number >= ARCH_REGISTERS;
    machine->rules->cfa_register = (uint8_t)number;
}

static void advance(struct machine *machine, uint64_t steps)
{
    machine->location += steps * machine->entry.code_factor;
}

/* The instructions that begin with a register's number. */
static void run_for_register(struct machine *machine, unsigned instruction)
{
    uint64_t number = bytes_uleb(&machine->code);
    bool is_signed = instruction == OFFSET_EXTENDED_SF || instruction == VAL_OFFSET_SF;
    switch (instruction) {
    case OFFSET_EXTENDED:
    case OFFSET_EXTENDED_SF:
        set(machine, number, RULE_AT_OFFSET, read_offset(machine, is_signed));
        break;
    case GNU_NEGATIVE_OFFSET_EXTENDED:
        set(machine, number, RULE_AT_OFFSET, -read_offset(machine, false));
        break;
    case VAL_OFFSET:
    case VAL_OFFSET_SF:
        set(machine, number, RULE_IS_OFFSET, read_offset(machine, is_signed));
        break;
    case RESTORE_EXTENDED: restore(machine, number); break;
    case UNDEFINED: set(machine, number, RULE_UNDEFINED, 0); break;
    case SAME_VALUE: set(machine, number, RULE_SAME, 0); break;
    case REGISTER: set(machine, number, RULE_REGISTER, bytes_uleb(&machine->code)); break;
    case EXPRESSION: set(machine, number, RULE_AT_EXPRESSION, read_expression(machine)); break;
    case VAL_EXPRESSION: set(machine, number, RULE_IS_EXPRESSION, read_expression(machine)); break;
    default: machine->code.failed = true;
    }
}

static void run_one(struct machine *machine, unsigned byte)
{
    struct bytes *code = &machine->code;
    struct rules *rules = machine->rules;
    unsigned operand = byte % ADVANCE_LOC;
    switch (byte < ADVANCE_LOC ? byte : byte - operand) {
    case ADVANCE_LOC: advance(machine, operand); break;
    case ADVANCE_LOC1: advance(machine, bytes_unsigned(code, 1)); break;
    case ADVANCE_LOC2: advance(machine, bytes_unsigned(code, 2)); break;
    case ADVANCE_LOC4: advance(machine, bytes_unsigned(code, 4)); break;
    case SET_LOC: machine->location = bytes_pointer(code, machine->entry.pointer_encoding); break;
    case OFFSET: set(machine, operand, RULE_AT_OFFSET, read_offset(machine, false)); break;
    case RESTORE: restore(machine, operand); break;
    case DEF_CFA:
        read_cfa_register(machine);
        /* fall through */
    case DEF_CFA_OFFSET: rules->cfa_offset = (int32_t)bytes_uleb(code); break;
    case DEF_CFA_SF:
        read_cfa_register(machine);
        /* fall through */
    case DEF_CFA_OFFSET_SF: rules->cfa_offset = (int32_t)read_offset(machine, true); break;
    case DEF_CFA_REGISTER: read_cfa_register(machine); break;
    case DEF_CFA_EXPRESSION:
        rules->cfa_register = CFA_IS_EXPRESSION;
        rules->cfa_expression = (int32_t)read_expression(machine);
        break;
    case REMEMBER_STATE:
        code->failed |= machine->remembered == RULES_REMEMBERED;
        if (!code->failed)
            machine->scratch->remembered[machine->remembered++] = *rules;
        break;
    case RESTORE_STATE:
        code->failed |= machine->remembered == 0;
        if (!code->failed)
            *rules = machine->scratch->remembered[--machine->remembered];
        break;
    case GNU_ARGS_SIZE: bytes_uleb(code); break;
    case NEGATE_RA_STATE_WITH_PC:
    case NEGATE_RA_STATE: /* every return address has its signature taken off */
    case NOP: break;
    default: run_for_register(machine, byte);
    }
}

static bool run(struct machine *machine, struct bytes code, uintptr_t pc)
{
    machine->code = code;
    machine->location = machine->entry.start;
    while (bytes_left(&machine->code) && machine->location <= pc)
        run_one(machine, (unsigned)bytes_unsigned(&machine->code, 1));
    return !machine->code.failed;
}

enum unwind_data rules_find(const struct eh_frame *tables, uintptr_t pc, struct rules *rules,
                            struct rules_scratch *scratch)
{
    struct machine machine = {.tables = tables, .rules = rules, .scratch = scratch};
    enum unwind_data data = eh_frame_find(tables, pc, &machine.entry);
    if (data != UNWIND_FOUND)
        return data;
    if (machine.entry.return_register >= ARCH_REGISTERS)
        return UNWIND_UNREADABLE;
    *rules = (struct rules){.cfa_register = ARCH_SP,
                            .return_register = (uint8_t)machine.entry.return_register,
                            .is_signal_frame = machine.entry.is_signal_frame};
    if (!run(&machine, machine.entry.common_program, pc))
        return UNWIND_UNREADABLE;
    scratch->initial = *rules;
    return run(&machine, machine.entry.program, pc) ? UNWIND_FOUND : UNWIND_UNREADABLE;
}
