/* Programs that have little stack to spare. Each stack has a page below it that faults. */
#include "scenario.h"

#include <mcount.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { GUARD_BYTES = 64 << 10, SPARE_BYTES = 1536, FIBER_BYTES = 3072 };

static stack_t alternate;
static char *volatile seen_in_handler;

static UNPROFILED stack_t guarded_stack(size_t size)
{
    char *memory =
        mmap(NULL, GUARD_BYTES + size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(memory != MAP_FAILED && mprotect(memory, GUARD_BYTES, PROT_NONE) == 0);
    return (stack_t){.ss_sp = memory + GUARD_BYTES, .ss_size = size};
}

static UNPROFILED void set_alternate(size_t size)
{
    alternate = guarded_stack(size);
    CHECK(sigaltstack(&alternate, NULL) == 0);
}

static UNPROFILED void note_place(int number)
{
    stack_t now;
    (void)number;
    seen_in_handler = __builtin_frame_address(0);
    CHECK(sigaltstack(NULL, &now) == 0 && now.ss_sp == alternate.ss_sp &&
          now.ss_flags == SS_ONSTACK);
}

/* Returns how much of the alternate stack the kernel's frame takes. */
static UNPROFILED size_t measure_frame(void)
{
    set_alternate(64 << 10);
    set_handler(SIGUSR1, note_place, SA_ONSTACK);
    CHECK(raise(SIGUSR1) == 0);
    size_t used = (size_t)((char *)alternate.ss_sp + alternate.ss_size - seen_in_handler);
    CHECK(used < alternate.ss_size);
    return used;
}

static UNPROFILED void set_small_alternate(void)
{
    size_t size = measure_frame() + SPARE_BYTES;
    size = size < (size_t)MINSIGSTKSZ ? (size_t)MINSIGSTKSZ : size;
    set_alternate((size + 63) & -64);
}

static UNPROFILED void call_abort(int number)
{
    (void)number;
    abort();
}

static UNPROFILED void call_exit(int number)
{
    (void)number;
    _exit(3);
}

SCENARIO(abort_in_handler)
{
    set_small_alternate();
    set_handler(SIGUSR1, call_abort, SA_ONSTACK);
    call_leaf(10);
    CHECK(raise(SIGUSR1) == 0);
}

SCENARIO(exit_in_handler)
{
    set_small_alternate();
    set_handler(SIGUSR1, call_exit, SA_ONSTACK);
    call_leaf(10);
    CHECK(raise(SIGUSR1) == 0);
}

static INTACT UNPROFILED long recurse(long depth)
{
    volatile char ballast[512] = {0};
    return depth < 0 ? 0 : recurse(depth + 1) + ballast[0];
}

/* As Rust's runtime does. */
SCENARIO(abort_after_overflow)
{
    set_small_alternate();
    set_handler(SIGSEGV, call_abort, SA_ONSTACK);
    call_leaf(10);
    recurse(0);
}

static sigjmp_buf way_out;

static UNPROFILED void jump_out(int number)
{
    (void)number;
    siglongjmp(way_out, 1);
}

/* The alternate stack lies above the place that is jumped to, which a fortified build checks. */
static INTACT UNPROFILED void jump_from_handler(void)
{
    if (!sigsetjmp(way_out, 1))
        CHECK(raise(SIGUSR1) != 0);
}

SCENARIO(jump_off_alternate_stack)
{
    char memory[64 << 10];
    CHECK(sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL) == 0);
    set_handler(SIGUSR1, jump_out, SA_ONSTACK);
    REPEAT (3)
        jump_from_handler();
    CHECK(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
}

#ifdef __GLIBC__
static void in_fiber(void)
{
    burn(0.4);
    call_leaf(10);
    MCOUNT_MARK_STACK("here", NULL);
    mcount_dump(NULL);
    mcount_reset();
    burn(0.4);
    call_leaf(10);
}

SCENARIO(fiber)
{
    static ucontext_t outside, inside;
    measure_frame();
    CHECK(getcontext(&inside) == 0);
    inside.uc_stack = guarded_stack(FIBER_BYTES);
    inside.uc_link = &outside;
    makecontext(&inside, in_fiber, 0);
    CHECK(swapcontext(&outside, &inside) == 0);
}
#endif
