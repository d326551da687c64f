/* Arguments and errno, live across every path of the hook. */
#include "scenario.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <threads.h>

#ifdef __i386__
#define IN_REGISTERS __attribute__((regparm(3), noinline))
#else
#define IN_REGISTERS __attribute__((noinline))
#endif

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif

typedef double vector __attribute__((vector_size(VECTOR_BYTES)));
enum { LANES = VECTOR_BYTES / sizeof(double) };

struct large {
    long values[8];
};

IN_REGISTERS long integers(long a, long b, long c, long d, long e, long f, long g, long h)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

IN_REGISTERS double floats(double a, double b, double c, double d, double e, double f, double g,
                           double h)
{
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

IN_REGISTERS double vectors(vector a, vector b)
{
    return a[0] + a[LANES - 1] + b[0] + b[LANES - 1];
}

IN_REGISTERS struct large returned_in_memory(long value)
{
    return (struct large){.values[7] = value};
}

double variadic(int count, ...)
{
    va_list rest;
    double sum = 0;
    va_start(rest, count);
    REPEAT (count)
        sum += va_arg(rest, double);
    va_end(rest);
    return sum;
}

/* gcc keeps the address of the stack arguments in a scratch register here. */
long realigned(long a, long b, long c, long d, long e, long f, long g, long h)
{
    _Alignas(64) char wide[64];
    char sized[a];
    __asm__ volatile("" : : "r"(wide), "r"(sized) : "memory");
    return b + c + d + e + f + g + h;
}

static __typeof__(floats) *floats_elsewhere = floats;
static __typeof__(vectors) *vectors_elsewhere = vectors;

static UNPROFILED int call_one(void *which)
{
    volatile long one = 1;
    vector ones;
    for (int i = 0; i < LANES; i++)
        ones[i] = (double)one;
    REPEAT (3) {
        errno = EDOM;
        switch (*(int *)which) {
        case 0: CHECK(integers(one, 2, 3, 4, 5, 6, 7, 8) == 204); break;
        case 1: CHECK(floats_elsewhere((double)one, 2, 3, 4, 5, 6, 7, 8) == 204); break;
        case 2: CHECK(vectors_elsewhere(ones, ones + ones) == 6); break;
        case 3: CHECK(returned_in_memory(one).values[7] == 1); break;
        case 4: CHECK(variadic(3, (double)one, 2.0, 3.0) == 6); break;
        default: CHECK(realigned(one, 2, 3, 4, 5, 6, 7, 8) == 35);
        }
        CHECK(errno == EDOM);
    }
    return 0;
}

/* Each is the first profiled call of a thread that the runtime has not met. */
SCENARIO(first_calls)
{
    for (int which = 0; which < 6; which++) {
        thrd_t thread;
        CHECK(thrd_create(&thread, call_one, &which) == thrd_success);
        CHECK(thrd_join(thread, NULL) == thrd_success);
    }
}

/* The first call into a library makes the hook ask the C library about it. */
SCENARIO(first_calls_into_libraries)
{
    floats_elsewhere = dlsym(dlopen(arguments[0], RTLD_NOW), "floats");
    vectors_elsewhere = dlsym(dlopen(arguments[1], RTLD_NOW), "vectors");
    call_one(&(int){1});
    call_one(&(int){2});
}

void *on_small_stack(void *unused)
{
    burn(0.05);
    call_leaf(10);
    return unused;
}

SCENARIO(minimal_stack)
{
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    CHECK(pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN) == 0);
    CHECK(pthread_create(&thread, &attributes, on_small_stack, NULL) == 0);
    pthread_join(thread, NULL);
}
