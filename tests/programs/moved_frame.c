/* A fault comes while the vector registers are full, and its handler has SA_ONSTACK. The handler
 * does the same with other values, which overwrites the frame in the place where the kernel put it.
 * A system call would not do, since that may drop the registers. Prints how wide they are. */
#include "scenario.h"

#include <stdint.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>

enum { MOST_BYTES = 4096, LEVELS = 3 };

/* Each loads registers from `in`, writes to `page`, stores them to `out` and returns their size. */
#define AROUND_FAULT(load, fault, store, ...) \
    __asm__ volatile(load "\n" fault "\n" store : : "r"(in), "r"(out), "r"(page) : __VA_ARGS__)

#if defined __x86_64__ || defined __i386__
__attribute__((target("sse2"))) static size_t carry(const char *in, char *out, char *page)
{
    if (!__builtin_cpu_supports("avx")) {
        AROUND_FAULT("movups (%0), %%xmm7", "movb $0, (%2)", "movups %%xmm7, (%1)", "xmm7",
                     "memory");
        return 16;
    }
    AROUND_FAULT("vmovups (%0), %%ymm7", "movb $0, (%2)", "vmovups %%ymm7, (%1)", "xmm7", "memory");
    return 32;
}
#elif defined __aarch64__
/* With vectors of 256 bytes, the kernel needs the frame's extra records. */
static size_t carry(const char *in, char *out, char *page)
{
    int length = prctl(PR_SVE_SET_VL, 256);
    if (length < 0) {
        AROUND_FAULT("ldr q7, [%0]", "strb wzr, [%2]", "str q7, [%1]", "v7", "memory");
        return 16;
    }
    AROUND_FAULT(".arch_extension sve\n ldr z7, [%0]", "strb wzr, [%2]", "str z7, [%1]", "v7",
                 "memory");
    return length & PR_SVE_VL_LEN_MASK;
}
#elif defined __riscv
/* By their codes, for assemblers without the extension: vl1re8.v v8, vs1r.v v8 and vlenb. */
static size_t carry(const char *in, char *out, char *page)
{
    size_t length;
    if (!(getauxval(AT_HWCAP) & 1 << ('V' - 'A'))) {
        AROUND_FAULT("fld ft7, (%0)", "sb zero, (%2)", "fsd ft7, (%1)", "ft7", "memory");
        return 8;
    }
    AROUND_FAULT(".insn i 0x07, 0, x8, %0, 0x28", "sb zero, (%2)", ".insn i 0x27, 0, x8, %1, 0x28",
                 "memory");
    __asm__ volatile("csrr %0, 0xc22" : "=r"(length));
    return length;
}
#else
static size_t carry(const char *in, char *out, char *page)
{
    AROUND_FAULT("vldr d7, [%0]", "strb %2, [%2]", "vstr d7, [%1]", "d7", "memory");
    return 8;
}
#endif

static char alternate[256 << 10];
static char *pages[LEVELS];
static volatile int level;

static int is_on_alternate(const void *address)
{
    return (uintptr_t)address - (uintptr_t)alternate < sizeof alternate;
}

static size_t fault_with_full_registers(void)
{
    char in[MOST_BYTES], out[MOST_BYTES] = {0};
    for (size_t i = 0; i < sizeof in; i++)
        in[i] = (char)(i + 1 + level);
    pages[level] = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages[level] != MAP_FAILED);
    size_t length = carry(in, out, pages[level]);
    CHECK(memcmp(in, out, length) == 0);
    return length;
}

/* Whatever a handler can reach from its arguments or its frame pointer must have moved too. */
static void on_fault(int number, siginfo_t *info, void *argument)
{
    const ucontext_t *context = argument;
    char *page = pages[level];
    if (++level < LEVELS)
        fault_with_full_registers();
    CHECK(number == SIGSEGV && info->si_addr == page);
    CHECK(is_on_alternate(&page) && is_on_alternate(info) && is_on_alternate(context));
#if defined __x86_64__ || defined __i386__
    CHECK(is_on_alternate(context->uc_mcontext.fpregs));
#elif defined __aarch64__
    void **record = __builtin_frame_address(0);
    for (; record != (void *)context->uc_mcontext.regs[29]; record = *record)
        CHECK(is_on_alternate(record));
#endif
    CHECK(mprotect(page, 1, PROT_READ | PROT_WRITE) == 0);
    call_leaf(10);
    level--;
}

static void *on_own_stack(void *unused)
{
    CHECK(sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, NULL) == 0);
    printf("%zu\n", fault_with_full_registers());
    return unused;
}

SCENARIO(keep_vectors)
{
    struct sigaction action = {.sa_sigaction = on_fault,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    CHECK(sigaction(SIGSEGV, &action, NULL) == 0);
    on_own_stack(NULL);
    run_thread(on_own_stack, NULL);
}
