/* Functions with unusual unwind data, between main and one that allocates and uses time. */
#include "scenario.h"

#include <signal.h>

static void *volatile kept;

INTACT void inner(void)
{
    kept = malloc(100);
    burn(0.2);
    KEEP();
}

/* A function that makes no frame record, so a guess by frame pointers passes over its caller.
 * `data` is put in its unwind data, before the call. */
#if defined __x86_64__
#define FRAME_WITH(name, data)                                                           \
    __asm__(".pushsection .text; .type " #name ", @function; " #name ": .cfi_startproc;" \
            "sub $8, %rsp; .cfi_def_cfa_offset 16; " data "; call inner;"                \
            "add $8, %rsp; .cfi_def_cfa %rsp, 8; ret;"                                   \
            ".cfi_endproc; .size " #name ", . - " #name "; .popsection");                \
    void name(void)
#define STACK_POINTER "%rsp"
__asm__(".pushsection .text; .type has_no_data, @function; has_no_data: push %rbp; xor %ebp, %ebp;"
        "call inner; pop %rbp; ret; .size has_no_data, . - has_no_data; .popsection");
#else
#define FRAME_WITH(name, data)                                                             \
    __asm__(".pushsection .text; .type " #name ", %function; " #name ": .cfi_startproc;"   \
            "str x30, [sp, -16]!; .cfi_def_cfa_offset 16; .cfi_offset x30, -16; " data ";" \
            "bl inner; ldr x30, [sp], 16; .cfi_def_cfa sp, 0; .cfi_restore x30; ret;"      \
            ".cfi_endproc; .size " #name ", . - " #name "; .popsection");                  \
    void name(void)
#define STACK_POINTER "sp"
__asm__(".pushsection .text; .type has_no_data, %function; has_no_data: stp x29, x30, [sp, -16]!;"
        "mov x29, 0; bl inner; ldp x29, x30, [sp], 16; ret; .size has_no_data, . - has_no_data;"
        ".popsection");
#endif

/* It has no unwind data, and holds zero in the frame pointer's register. */
void has_no_data(void);

FRAME_WITH(signs_with_pc, ".cfi_escape 0x2c");
FRAME_WITH(has_unknown_opcode, ".cfi_escape 0x3f");
FRAME_WITH(leaves_expression, ".cfi_escape 0x0f, 1, 0x30; .cfi_def_cfa_register " STACK_POINTER);

SCENARIO(signed_return)
{
    signs_with_pc();
    KEEP();
}

SCENARIO(unknown_opcode)
{
    has_unknown_opcode();
    KEEP();
}

SCENARIO(after_expression)
{
    leaves_expression();
    KEEP();
}

SCENARIO(no_data)
{
    has_no_data();
    KEEP();
}

static void on_trap(int number)
{
    (void)number;
    inner();
    exit(0);
}

INTACT void traps(void)
{
    __builtin_trap();
}

SCENARIO(in_handler)
{
    signal(SIGILL, on_trap);
    signal(SIGTRAP, on_trap);
    traps();
    KEEP();
}

#ifdef __ARM_FEATURE_SVE
#include <arm_sve.h>

INTACT void holds_vectors(void)
{
    svint8_t vector = svdup_s8(1);
    __asm__ volatile("" : : "r"(&vector) : "memory");
    inner();
    __asm__ volatile("" : : "r"(&vector) : "memory");
}

SCENARIO(scalable)
{
    holds_vectors();
    KEEP();
}
#endif
