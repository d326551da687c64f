/* Ways for the loader to bind a call to the C library's function and not to the runtime's. */
#include "filter.h"
#include "scenario.h"

#include <dlfcn.h>
#include <sys/mman.h>

#ifdef __GLIBC__
static void *open_as(const char *way, const char *path)
{
    int flags =
        (strstr(way, "deep") ? RTLD_DEEPBIND : 0) | (strstr(way, "lazy") ? RTLD_LAZY : RTLD_NOW);
    void *library = strstr(way, "apart") ? dlmopen(LM_ID_NEWLM, path, flags) : dlopen(path, flags);
    CHECK(library);
    return library;
}

static void call(void *library, const char *name)
{
    ((void (*)(void))dlsym(library, name))();
}

/* Takes a way to open, an ending, and libraries built from bound_plugin.c. */
SCENARIO(opens)
{
    for (char **path = arguments + 2; *path; path++) {
        void *library = open_as(arguments[0], *path);
        call(library, "plugin_work");
        if (strcmp(arguments[1], "close") == 0)
            CHECK(dlclose(library) == 0);
        if (strcmp(arguments[1], "take_over") == 0)
            call(library, "plugin_takes_over");
    }
    call_leaf(10);
    if (strcmp(arguments[1], "signal") == 0)
        raise(SIGTERM);
}

/* Runs another scenario, in which no mapped page can be made writable. */
SCENARIO(without_unprotecting)
{
    enum { THIRD_ARGUMENT = 32, JUMP_IF_ANY_BIT = 0x45 };
    const struct rule rules[] = {
        {LOAD_WORD, 0, 0, 0},
        {JUMP_IF_EQUAL, 0, 3, SYS_mprotect},
        {LOAD_WORD, 0, 0, THIRD_ARGUMENT},
        {JUMP_IF_ANY_BIT, 0, 1, PROT_WRITE},
        {RETURN, 0, 0, REFUSE},
        {RETURN, 0, 0, ALLOW},
    };
    install(rules, sizeof rules / sizeof *rules);
    CHECK(execv(program, arguments - 1) == 0);
}
#endif

#ifdef LINKED
extern void (*plugin_ways_out[])(int);
static void (*volatile in_data)(int) = _exit;
static void (*const in_constant[])(int) = {exit, _exit};

SCENARIO(ends_by_pointer)
{
    static volatile int second = 1;
    void (*volatile in_code)(int) = _exit;
    call_leaf(10);
    switch (number_argument(0)) {
    case 0: in_code(0); break;
    case 1: in_data(0); break;
    case 2: in_constant[second](0); break;
    case 3: plugin_ways_out[second](0); break;
    case 4: plugin_ways_out[2](0); break;
    default: ((void (*)(int))dlsym(RTLD_DEFAULT, "_exit"))(0);
    }
    abort();
}
#endif

/* The runtime looks for the C library's daemon only when it is called. */
SCENARIO(becomes_daemon)
{
    call_leaf(10);
    CHECK(daemon(1, 1) == 0);
    puts("in the background");
}
