#include "libmcount/unwind/walk.h"

#include "libmcount/unwind/expression.h"

/* A frame pointer further up than this is taken for some other value. */
enum { LARGEST_GUESSED_FRAME = 1 << 20 };

static void begin(struct walk *walk, uintptr_t pc, bool was_interrupted)
{
    walk->at.pc = pc;
    walk->at.was_interrupted = was_interrupted;
    walk->at.follows_records = walk->has_guessed = false;
    walk->module = NULL;
}

void walk_from_signal(struct walk *walk, const ucontext_t *context)
{
    begin(walk, arch_interrupted_pc(context), true);
    arch_read_registers(context, walk->at.registers);
    walk->probe = (struct probe){0};
}

void walk_from_outside(struct walk *walk, const struct task_place *place, uintptr_t *page)
{
    walk->at = (struct walk_place){0};
    /* On x86, the unwind data of glibc's clone ends right before its system call of two bytes. */
    bool is_in_clone = ARCH_CALL_PUSHES && (place->call == SYS_clone || place->call == SYS_CLONE3);
    begin(walk, place->pc - (is_in_clone ? 3 : 0), true);
#ifdef ARCH_VFORK_REGISTER
    if (place->call == SYS_vfork)
        walk->at.registers[ARCH_VFORK_REGISTER] = place->arguments[ARCH_VFORK_ARGUMENT];
#endif
#ifdef ARCH_VECTOR_LENGTH
    walk->at.registers[ARCH_VECTOR_LENGTH] = arch_vector_length();
#endif
    walk->at.registers[ARCH_SP] = place->sp;
    walk->probe = (struct probe){0};
    walk->probe.copy = page;
}

__attribute__((noinline)) void walk_from_caller(struct walk *walk, uintptr_t frame_pointer)
{
    begin(walk, arch_code_address((uintptr_t)__builtin_return_address(0)), false);
#ifdef ARCH_VECTOR_LENGTH
    walk->at.registers[ARCH_VECTOR_LENGTH] = arch_vector_length();
#endif
    walk->at.registers[ARCH_SP] = CALLERS_STACK_POINTER();
    walk->at.registers[ARCH_FP] = frame_pointer;
    walk->probe = probe_around(frame_pointer);
}

static struct bytes readable_around(const struct image *image, uintptr_t address)
{
    struct code_range range = image_readable_around(image, address - image->bias);
    return (struct bytes){image->bias + range.low, image->bias + range.high, range.high == 0};
}

void walk_open_tables(struct eh_frame *tables, const struct image *image)
{
    const ElfW(Phdr) *segment = image_segment(image, PT_GNU_EH_FRAME);
    uintptr_t header = segment ? image->bias + segment->p_vaddr : 0;
    struct bytes memory = segment ? readable_around(image, header) : (struct bytes){0};
    tables->entries = readable_around(image, eh_frame_open(tables, bytes_from(memory, header)));
}

/* Moves on to the file that has code at `address`. False if there is none. */
static bool enter_file(struct walk *walk, uintptr_t address)
{
    if (walk->module && code_range_holds(walk->module->code, address - walk->image.bias))
        return true;
    bool may_be_gone = (walk->has_guessed || walk_is_from_outside(walk)) && !walk->files_stay;
    walk->module = (may_be_gone ? modules_find_lasting : modules_find)(address, &walk->image);
    if (!walk->module || !walk->module->first_frame) {
        walk->module = NULL;
        return false;
    }
    walk_open_tables(&walk->tables, &walk->image);
    return true;
}

/* Sets `rules` to NULL unless they are found. */
static enum unwind_data rules_at(struct walk *walk, uintptr_t address, const struct rules **rules)
{
    *rules = NULL;
    if (!enter_file(walk, address))
        return UNWIND_MISSING;
    frame_id frame = module_frame(walk->module, address - walk->image.bias);
    struct known_rules *known = &walk->known[frame % COUNT_OF(walk->known)];
    if (known->frame != frame) {
        known->frame = frame;
        known->data = rules_find(&walk->tables, address, &known->rules, &walk->scratch);
    }
    if (known->data == UNWIND_FOUND)
        *rules = &known->rules;
    return known->data;
}

const struct rules *walk_rules(struct walk *walk)
{
    const struct rules *rules;
    rules_at(walk, walk_address(walk), &rules);
    return rules;
}

static bool evaluate(struct walk *walk, int32_t distance, uintptr_t *value)
{
    struct bytes entries = walk->tables.entries;
    return expression_evaluate(bytes_from(entries, entries.next + (uint32_t)distance),
                               walk->at.registers, &walk->probe, value);
}

static bool find_cfa(struct walk *walk, const struct rules *rules, uintptr_t *cfa)
{
    if (rules->cfa_register == CFA_IS_EXPRESSION)
        return evaluate(walk, rules->cfa_expression, cfa);
    /* The frame pointer is exact, and points at the place where the rules say it was saved. */
    bool sp_is_rough = walk->at.follows_records && (int)ARCH_RECORD_KIND == RECORD_WITHIN_FRAME;
    if (sp_is_rough && rules->kinds[ARCH_FP] == RULE_AT_OFFSET)
        *cfa = walk->at.registers[ARCH_FP] - (uintptr_t)rules->values[ARCH_FP];
    else
        *cfa = walk->at.registers[rules->cfa_register] + (uintptr_t)rules->cfa_offset;
    return true;
}

/* A value that cannot be had is 0. That ends the walk only if a later frame needs it. */
static uintptr_t recover(struct walk *walk, const struct rules *rules, size_t number, uintptr_t cfa)
{
    int32_t operand = rules->values[number];
    uintptr_t value = cfa;
    bool is_known = false;
    switch ((enum rule_kind)rules->kinds[number]) {
    case RULE_SAME: return number == ARCH_SP ? cfa : walk->at.registers[number];
    case RULE_UNDEFINED: break;
    case RULE_IS_OFFSET: return cfa + (uintptr_t)operand;
    case RULE_REGISTER: return (uint32_t)operand < ARCH_REGISTERS ? walk->at.registers[operand] : 0;
    case RULE_AT_OFFSET:
        is_known = probe_read(&walk->probe, cfa + (uintptr_t)operand, &value);
        break;
    case RULE_IS_EXPRESSION: is_known = evaluate(walk, operand, &value); break;
    case RULE_AT_EXPRESSION:
        is_known = evaluate(walk, operand, &value) && probe_read(&walk->probe, value, &value);
    }
    return is_known ? value : 0;
}

static enum walk_result step_by_rules(struct walk *walk, const struct rules *rules)
{
    uintptr_t cfa = 0;
    if (rules->kinds[rules->return_register] == RULE_UNDEFINED)
        return WALK_AT_ROOT;
    if (ARCH_CALL_PUSHES) /* then the number is the program counter's, which expressions may read */
        walk->at.registers[ARCH_RA] = walk->at.pc;
    if (!find_cfa(walk, rules, &cfa))
        return WALK_LOST;

    uintptr_t *callers = walk->callers_registers;
    for (size_t number = 0; number < ARCH_REGISTERS; number++)
        callers[number] = recover(walk, rules, number, cfa);
    uintptr_t pc = arch_return_address(callers[rules->return_register]);
    if (pc == 0 || (pc == walk->at.pc && callers[ARCH_SP] == walk->at.registers[ARCH_SP]) ||
        (pc == walk->at.pc && rules->kinds[rules->return_register] == RULE_SAME))
        return WALK_LOST;
    for (size_t number = 0; number < ARCH_REGISTERS; number++)
        walk->at.registers[number] = callers[number];
    walk->at.pc = pc;
    walk->at.was_interrupted = rules->is_signal_frame;
    walk->at.follows_records = false;
    return WALK_ON;
}

/* For an interrupted function that has made no frame, as is usual in hand-written code. */
static bool step_out_of_leaf(struct walk *walk)
{
    uintptr_t sp = walk->at.registers[ARCH_SP];
    uintptr_t pc = walk->at.registers[ARCH_RA];
    if (ARCH_CALL_PUSHES && !probe_read(&walk->probe, sp, &pc))
        return false;
    pc = arch_return_address(pc);
    const struct rules *rules;
    if (rules_at(walk, pc - 1, &rules) == UNWIND_MISSING)
        return false;
    walk->at.pc = pc;
    walk->at.registers[ARCH_SP] = sp + (ARCH_CALL_PUSHES ? sizeof pc : 0);
    return true;
}

static bool step_by_frame_pointer(struct walk *walk)
{
    uintptr_t record = walk->at.registers[ARCH_FP] + (uintptr_t)ARCH_RECORD;
    uintptr_t pc = 0;
    if ((int)ARCH_RECORD_KIND == RECORD_UNKNOWN ||
        record - walk->at.registers[ARCH_SP] > LARGEST_GUESSED_FRAME ||
        !probe_read(&walk->probe, record + sizeof pc, &pc) || pc == 0 ||
        !probe_read(&walk->probe, record, &walk->at.registers[ARCH_FP]))
        return false;
    walk->at.pc = arch_return_address(pc);
    walk->at.registers[ARCH_SP] = record + 2 * sizeof pc;
    walk->at.follows_records = true;
    return true;
}

static enum walk_result step_by_guess(struct walk *walk)
{
    if (walk_is_from_outside(walk))
        return WALK_LOST;
    bool is_in_file = walk->module;
    walk->has_guessed = true;
    bool has_stepped =
        (walk->at.was_interrupted && step_out_of_leaf(walk)) || step_by_frame_pointer(walk);
    if (has_stepped) {
        walk->at.was_interrupted = false;
        return WALK_ON;
    }
    /* Zero ends a chain of frame records. Code that keeps none may have it there by chance. */
    bool ends_chain = walk->at.follows_records && walk->at.registers[ARCH_FP] == 0;
    return is_in_file && ends_chain ? WALK_AT_ROOT : WALK_LOST;
}

#ifdef ARCH_SIGNAL_RETURN
static bool is_instruction(struct walk *walk, uintptr_t address, uint32_t instruction)
{
    uintptr_t word = 0;
    size_t offset = address % sizeof word;
    return probe_read(&walk->probe, address - offset, &word) &&
           (uint32_t)(word >> 8 * offset) == instruction;
}

/* The kernel's code that a handler returns to has no unwind data. A guess there would pass over
 * the function that was interrupted. */
static const struct rules *rules_by_code(struct walk *walk)
{
    static const uint32_t code[] = {ARCH_SIGNAL_RETURN};
    for (size_t i = 0; i < COUNT_OF(code); i++)
        if (walk->has_guessed || !is_instruction(walk, walk->at.pc + i * sizeof *code, code[i]))
            return NULL;
    struct rules *rules = &walk->scratch.initial;
    *rules = (struct rules){
        .cfa_register = ARCH_SP, .return_register = ARCH_PC, .is_signal_frame = true};
    for (size_t number = 0; number <= ARCH_PC; number++) {
        rules->kinds[number] = RULE_AT_OFFSET;
        rules->values[number] = (int32_t)(ARCH_SIGNAL_REGISTERS + number * sizeof(uintptr_t));
    }
    return rules;
}
#elif defined ARCH_BARE_EPILOGUE
/* Python runs each function through generated code that keeps no frame pointer, and only calls and
 * returns. */
static const struct rules *rules_by_code(struct walk *walk)
{
    static const unsigned char code[] = {ARCH_BARE_EPILOGUE};
    for (uintptr_t i = 0, word = 0; i < sizeof code; i++) {
        uintptr_t offset = (walk->at.pc + i) % sizeof word;
        if (walk->module || walk->has_guessed ||
            !probe_read(&walk->probe, walk->at.pc + i - offset, &word) ||
            (unsigned char)(word >> 8 * offset) != code[i])
            return NULL;
    }
    struct rules *rules = &walk->scratch.initial;
    *rules = (struct rules){
        .cfa_register = ARCH_SP, .cfa_offset = 2 * sizeof(uintptr_t), .return_register = ARCH_RA};
    rules->kinds[ARCH_RA] = RULE_AT_OFFSET;
    rules->values[ARCH_RA] = -(int32_t)sizeof(uintptr_t);
    return rules;
}
#else
static const struct rules *rules_by_code(struct walk *walk)
{
    (void)walk;
    return NULL;
}
#endif

/* Signal handlers and coroutines return to the very start of a function, with no call before it. */
static bool returns_to_start(struct walk *walk)
{
    struct frame_entry entry;
    return !walk->at.was_interrupted && walk->module &&
           eh_frame_find(&walk->tables, walk->at.pc, &entry) == UNWIND_FOUND &&
           entry.start == walk->at.pc;
}

enum walk_result walk_next(struct walk *walk, struct walk_frame *frame)
{
    uintptr_t address = walk_address(walk);
    const struct rules *rules;
    enum unwind_data data = rules_at(walk, address, &rules);
    bool is_bottom = false;
    /* Some unwind data for a handler's return begins a byte early, to be found like any other. */
    if (rules ? rules->is_signal_frame : data == UNWIND_MISSING && returns_to_start(walk)) {
        address = walk->at.pc;
        data = rules_at(walk, address, &rules);
        is_bottom = rules ? !rules->is_signal_frame : data == UNWIND_MISSING;
    }
    is_bottom |= data == UNWIND_MISSING && modules_is_loader_entry(address);
    if (data == UNWIND_MISSING && !is_bottom)
        rules = rules_by_code(walk);

    frame->module = walk->module;
    frame->bias = walk->image.bias;
    frame->id = walk->module ? module_frame(walk->module, address - frame->bias) : FRAME_GENERATED;
    frame->address = address;
    frame->low = walk->at.registers[ARCH_SP];
    enum walk_result result = is_bottom                ? WALK_AT_ROOT
                              : rules                  ? step_by_rules(walk, rules)
                              : data == UNWIND_MISSING ? step_by_guess(walk)
                                                       : WALK_LOST;
    frame->high = walk->at.registers[ARCH_SP];
    frame->caller = result == WALK_ON ? walk->at.pc : 0;
    return result;
}
