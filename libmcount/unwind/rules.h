/* Runs DWARF call frame instructions, to learn how to get a caller's registers at one address.
 * Context: anywhere. */
#ifndef LIBMCOUNT_UNWIND_RULES_H
#define LIBMCOUNT_UNWIND_RULES_H

#include "libmcount/arch/unwinding.h"
#include "libmcount/unwind/eh_frame.h"

/* Offsets are from the CFA, which is the caller's stack pointer. An expression is given by its
 * distance from the start of the entries, so rules hold wherever the file is loaded. */
enum rule_kind {
    RULE_SAME,
    RULE_UNDEFINED,
    RULE_AT_OFFSET,
    RULE_IS_OFFSET,
    RULE_REGISTER,
    RULE_AT_EXPRESSION,
    RULE_IS_EXPRESSION,
};

enum { CFA_IS_EXPRESSION = 0xff, RULES_REMEMBERED = 4 };

struct rules {
    int32_t cfa_offset, cfa_expression; /* the offset outlasts an expression that takes its place */
    int32_t values[ARCH_REGISTERS];
    uint8_t kinds[ARCH_REGISTERS];
    uint8_t cfa_register, return_register;
    bool is_signal_frame;
};

/* The caller's, since a signal handler may have little stack. */
struct rules_scratch {
    struct rules initial, remembered[RULES_REMEMBERED];
};

enum unwind_data rules_find(const struct eh_frame *tables, uintptr_t pc, struct rules *rules,
                            struct rules_scratch *scratch);

#endif
