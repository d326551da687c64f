// Every form of new and delete. It may be built as a library, for heap_host.c.
#include "support.h"

#include <cstdint>
#include <new>

struct Plain {
    char bytes[100];
};

struct alignas(256) Aligned {
    char bytes[512];
};

static void *volatile kept;
static volatile size_t too_much = SIZE_MAX / 4;
static int handled;

// Each allocates three times, and keeps one.
#define FORM(name, expression, release)                                                \
    extern "C" INTACT void name()                                                      \
    {                                                                                  \
        REPEAT (3) {                                                                   \
            auto *block = expression;                                                  \
            kept = block;                                                              \
            CHECK(reinterpret_cast<uintptr_t>(kept) % alignof(decltype(*block)) == 0); \
            if (repeat_)                                                               \
                release block;                                                         \
        }                                                                              \
    }

FORM(object, new Plain, delete)
FORM(array, new Plain[2], delete[])
FORM(object_nothrow, new (std::nothrow) Plain, delete)
FORM(array_nothrow, new (std::nothrow) Plain[2], delete[])
FORM(object_aligned, new Aligned, delete)
FORM(array_aligned, new (std::nothrow) Aligned[2], delete[])

static void give_up()
{
    handled++;
    std::set_new_handler(nullptr);
}

extern "C" int every_form()
{
    object();
    array();
    object_nothrow();
    array_nothrow();
    object_aligned();
    array_aligned();
    CHECK(!(kept = new (std::nothrow) char[too_much]));
    std::set_new_handler(give_up);
    try {
        kept = new char[too_much];
    } catch (const std::bad_alloc &) {
        return handled == 1 ? 0 : 1;
    }
    return 1;
}

int main()
{
    return every_form();
}
