/* Uses libraries built from library.c. */
#include "kernel.h"
#include "scenario.h"

#include <dlfcn.h>

typedef int work_function(long calls, void (*callback)(void));

#ifdef LINKED
work_function library_work;
void library_burn(double seconds);

SCENARIO(linked)
{
    library_work(1000, leaf);
    library_burn(0.3);
}

SCENARIO(linked_in_child)
{
    library_work(1000, NULL);
    pid_t child = fork();
    if (child == 0)
        library_work(10, NULL);
    else
        CHECK(wait_for(child) == 0);
}
#endif

static void *open_library(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        printf("%s\n", dlerror());
    CHECK(library);
    return library;
}

static work_function *work_of(void *library)
{
    return (work_function *)dlsym(library, "library_work");
}

/* Takes pairs of a path and a number of calls. Prints where each library was. */
SCENARIO(in_turn)
{
    for (int i = 0; arguments[i]; i += 2) {
        void *library = open_library(arguments[i]);
        work_of(library)(number_argument(i + 1), leaf);
        printf("%p\n", (void *)work_of(library));
        CHECK(dlclose(library) == 0);
    }
}

/* Without the pages of files, which come in as samples happen to walk their unwind data. */
static UNPROFILED long resident_kib(void)
{
    return proc_number("/proc/self/smaps_rollup", "\nAnonymous:");
}

/* Prints how much the process grows after the first ten times. */
SCENARIO(reload)
{
    long before = 0;
    for (long round = 0; round < number_argument(1); round++) {
        before = round == 10 ? resident_kib() : before;
        void *library = open_library(arguments[0]);
        work_of(library)(1, leaf);
        CHECK(dlclose(library) == 0);
    }
    printf("%ld\n", resident_kib() - before);
}

SCENARIO(all_at_once)
{
    for (int i = 0; arguments[i]; i += 2)
        work_of(open_library(arguments[i]))(number_argument(i + 1), leaf);
}

static void *burn_in_library(void *library)
{
    ((void (*)(double))dlsym(library, "library_burn"))(0.3);
    return NULL;
}

SCENARIO(timed_then_closed)
{
    void *library = open_library(arguments[0]);
    run_thread(burn_in_library, library);
    CHECK(dlclose(library) == 0);
    burn(0.1);
    struct sigaction action;
    CHECK(sigaction(SIGTERM, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
}

SCENARIO(one_burns_then_another_works)
{
    void *library = open_library(arguments[0]);
    burn_in_library(library);
    CHECK(dlclose(library) == 0);
    work_of(open_library(arguments[1]))(1, NULL);
}

SCENARIO(dump_from_library)
{
    void *library = open_library(arguments[0]);
    work_of(library)(1000, leaf);
    CHECK(((int (*)(const char *))dlsym(library, "library_dump"))("early") == 0);
    work_of(library)(1, leaf);
}

SCENARIO(rebuilt_in_place)
{
    for (long calls = 10; calls <= 20; calls += 10) {
        void *library = open_library(arguments[0]);
        work_of(library)(calls, NULL);
        CHECK(dlclose(library) == 0);
        CHECK(calls == 20 || rename(arguments[1], arguments[0]) == 0);
    }
}
