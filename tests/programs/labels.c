/* Labels, buckets and markers. Where no time is burnt, a stack is taken by allocating a block. */
#include "scenario.h"

#include <mcount.h>
#include <setjmp.h>

INTACT void work(void)
{
    static void *volatile block;
#if defined __clang__ && defined __aarch64__
    /* A returned function's label is known to lie only below the registers that it saved. */
    char deeper_than_those[128];
    __asm__ volatile("" : : "r"(deeper_than_those));
#endif
    block = malloc(1);
    free(block);
    KEEP();
}

INTACT void inner(void)
{
    MCOUNT_LABEL("scoped");
    work();
}

INTACT void recur(int depth)
{
    MCOUNT_LABEL_PUSH(depth % 2 ? "odd" : "even");
    if (depth > 1)
        recur(depth - 1);
    else
        work();
    MCOUNT_LABEL_POP();
}

SCENARIO(nested)
{
    MCOUNT_LABEL_PUSH("one");
    MCOUNT_LABEL_PUSH("two");
    inner();
    MCOUNT_LABEL_POP();
    recur(3);
    MCOUNT_LABEL_POP();
    work();
    KEEP();
}

SCENARIO(timed)
{
    MCOUNT_LABEL("phase");
    burn(0.2);
    MCOUNT_BUCKET_ENTER("GC");
    MCOUNT_BUCKET_ENTER("sweep");
    burn(0.2);
    MCOUNT_BUCKET_LEAVE();
    burn(0.3);
    work();
    MCOUNT_BUCKET_LEAVE();
    MCOUNT_BUCKET_LEAVE();
    work();
}

/* Its label outlives both it and the string. */
INTACT void begin_job(int number)
{
    char name[200];
    CHECK(snprintf(name + number, sizeof name - 8, "job %d", number) > 0);
    MCOUNT_LABEL_PUSH(name + number);
    memset(name, 'x', sizeof name - 1);
    __asm__ volatile("" : : "r"(name) : "memory");
}

SCENARIO(made_at_run_time)
{
    for (int number = 0; number < 8; number++) {
        begin_job(number);
        work();
        MCOUNT_LABEL_POP();
    }
    char name[301] = "-";
    for (size_t i = 1; i + 2 < sizeof name; i += 2)
        memcpy(name + i, "é", 3);
    mcount_label_push(name, NULL, NULL);
    MCOUNT_LABEL_PUSH(NULL);
    work();
    KEEP();
}

static jmp_buf back;

INTACT void jump_out(void)
{
    MCOUNT_LABEL("abandoned");
    MCOUNT_LABEL("abandoned too");
    longjmp(back, 1);
}

INTACT void forget_to_pop(void)
{
    MCOUNT_LABEL("tidy");
    REPEAT (5000)
        MCOUNT_LABEL_PUSH("deep");
    if (arguments[0])
        work();
}

SCENARIO(unbalanced)
{
    static int jumps;
    REPEAT (3)
        MCOUNT_LABEL_POP();
    MCOUNT_LABEL_PUSH("kept");
    forget_to_pop();
    setjmp(back);
    if (jumps++ < 5000)
        jump_out();
    work();
    inner();
    if (!setjmp(back))
        jump_out();
    MCOUNT_LABEL_POP();
    work();
    KEEP();
}

void on_signal(int number)
{
    MCOUNT_LABEL("handler");
    CHECK(number == SIGUSR1);
}

INTACT void interrupted(void)
{
    MCOUNT_LABEL("request");
    CHECK(raise(SIGUSR1) == 0);
    work();
}

/* The handler's stack lies above the frame that it interrupts. */
SCENARIO(in_a_handler)
{
    char stack[64 << 10];
    CHECK(sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL) == 0);
    set_handler(SIGUSR1, on_signal, SA_ONSTACK);
    interrupted();
    CHECK(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0);
}

static inline __attribute__((always_inline)) UNPROFILED void inlined_work(void)
{
    void *volatile block = malloc(1);
    free(block);
}

SCENARIO(around_inlined_code)
{
    MCOUNT_LABEL("label");
    inlined_work();
}

void *marking(void *unused)
{
    char text[16] = "first";
    MCOUNT_THREAD_NAME("marker thread");
    MCOUNT_MARK("instant", text);
    strcpy(text, "second");
    MCOUNT_SPAN_BEGIN("outer", text);
    burn(0.1);
    MCOUNT_SPAN_BEGIN("inner", NULL);
    burn(0.1);
    MCOUNT_SPAN_END();
    MCOUNT_SPAN_END();
    MCOUNT_SPAN_END();
    MCOUNT_LABEL("label");
    MCOUNT_MARK_STACK("with stack", NULL);
    return unused;
}

SCENARIO(markers)
{
    errno = EDOM;
    MCOUNT_SPAN_BEGIN("never ended", NULL);
    mcount_pause();
    MCOUNT_MARK("paused", NULL);
    MCOUNT_SPAN_BEGIN("paused", NULL);
    mcount_resume();
    MCOUNT_SPAN_END();
    CHECK(errno == EDOM);
    run_thread(marking, NULL);
}

SCENARIO(flood)
{
    static char text[5000];
    memset(text, 'x', sizeof text - 1);
    REPEAT (5000)
        MCOUNT_MARK("flood", text);
    burn(0.2);
    CHECK(mcount_rotate("full.pprof") == 0);
    MCOUNT_MARK("after", NULL);
}

void *mark_once(void *number)
{
    char name[32];
    CHECK(snprintf(name, sizeof name, "pool %ld", (long)number % 2) > 0);
    MCOUNT_THREAD_NAME(name);
    work();
    return NULL;
}

SCENARIO(many_threads)
{
    REPEAT (5000)
        run_thread(mark_once, (void *)repeat_);
}
