/* Pauses under MCOUNT_PATCH. The program looks at its own code to see whether calls are out. */
#include "scenario.h"

#include <dlfcn.h>
#include <mcount.h>
#include <stdatomic.h>

#ifdef WITH_SECCOMP
#include "unwritable.h"
#endif

#ifdef WITH_MONCONTROL /* for a program that is not linked with the runtime */
void moncontrol(int mode);
#define mcount_pause() moncontrol(0)
#define mcount_resume() moncontrol(1)
#endif

enum { BUSY = 10000, WORKERS = 3, ROUNDS = 50, CODE_BYTES = 24 };

static unsigned char leaf_code[CODE_BYTES];

static UNPROFILED __attribute__((constructor)) void remember_code(void)
{
    memcpy(leaf_code, (const void *)leaf, CODE_BYTES);
}

static UNPROFILED int leaf_is_changed(void)
{
    return memcmp(leaf_code, (const void *)leaf, CODE_BYTES) != 0;
}

static UNPROFILED void pause_until_out(void)
{
    mcount_pause();
    call_leaf(BUSY);
    CHECK(leaf_is_changed());
}

static UNPROFILED void check_no_code_is_writable(void)
{
    char line[4096];
    FILE *maps = fopen("/proc/self/maps", "r");
    CHECK(maps);
    while (fgets(line, sizeof line, maps))
        CHECK(!strstr(line, " rwx"));
    CHECK(fclose(maps) == 0);
}

SCENARIO(out_and_back)
{
    for (int round = 0; round < 3; round++) {
        call_leaf(1);
        mcount_pause();
        call_leaf(BUSY);
        puts(leaf_is_changed() ? "out" : "in");
        mcount_resume();
        CHECK(!leaf_is_changed());
        call_leaf(100);
    }
}

SCENARIO(protection)
{
    pause_until_out();
    check_no_code_is_writable();
    mcount_resume();
    check_no_code_is_writable();
}

static atomic_int round_begun, rounds_done;

/* It never leaves the code that is being rewritten. Only its calls through call_leaf are known to
 * come after a resume. */
void *race(void *unused)
{
    for (int round = 1; round <= ROUNDS; round++) {
        while (round_begun < round)
            leaf();
        call_leaf(100);
        rounds_done++;
    }
    return unused;
}

static UNPROFILED void resume_in_handler(int number)
{
    (void)number;
    mcount_resume();
    round_begun++;
}

SCENARIO(threads)
{
    pthread_t workers[WORKERS];
    set_handler(SIGUSR1, resume_in_handler, 0);
    for (int i = 0; i < WORKERS; i++)
        workers[i] = start_thread(race, NULL);
    for (int round = 1; round <= ROUNDS; round++) {
        mcount_pause();
        while (!leaf_is_changed())
            usleep(100);
        if (round % 2)
            CHECK(pthread_kill(workers[round % WORKERS], SIGUSR1) == 0);
        else
            resume_in_handler(0);
        while (rounds_done < round * WORKERS)
            usleep(100);
    }
    for (int i = 0; i < WORKERS; i++)
        CHECK(pthread_join(workers[i], NULL) == 0);
    printf("%d\n", ROUNDS * WORKERS * 100);
}

SCENARIO(child)
{
    pause_until_out();
    pid_t pid = fork();
    if (pid != 0) {
        CHECK(wait_for(pid) == 0);
        CHECK(leaf_is_changed());
    }
    mcount_resume();
    call_leaf(pid == 0 ? 10 : 100);
}

/* More sites than one block of the runtime's list holds. */
#define FOUR(macro, n) macro(n##0) macro(n##1) macro(n##2) macro(n##3)
#define SIXTEEN(macro, n) FOUR(macro, n##0) FOUR(macro, n##1) FOUR(macro, n##2) FOUR(macro, n##3)
#define MORE(macro, n) \
    SIXTEEN(macro, n##0) SIXTEEN(macro, n##1) SIXTEEN(macro, n##2) SIXTEEN(macro, n##3)
#define MANY(macro, n) MORE(macro, n##0) MORE(macro, n##1) MORE(macro, n##2) MORE(macro, n##3)
#define ALL(macro) MANY(macro, f0) MANY(macro, f1) MANY(macro, f2)
#define DEFINE(name)       \
    INTACT void name(void) \
    {                      \
        KEEP();            \
    }
#define ADDRESS(name) name,

ALL(DEFINE)

SCENARIO(many_sites)
{
    static void (*const functions[])(void) = {ALL(ADDRESS)};
    mcount_pause();
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        unsigned char before[CODE_BYTES];
        memcpy(before, (const void *)functions[i], CODE_BYTES);
        REPEAT (BUSY)
            functions[i]();
        CHECK(memcmp(before, (const void *)functions[i], CODE_BYTES) != 0);
    }
    mcount_resume();
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        functions[i]();
    KEEP();
}

#ifdef WITH_LIBRARIES
typedef int work_function(long calls, void (*callback)(void));

/* Makes library_work itself busy, and checks that its call goes. */
static UNPROFILED work_function *open_and_take_out(const char *path, void **handle)
{
    unsigned char before[2 * CODE_BYTES];
    *handle = dlopen(path, RTLD_NOW);
    CHECK(*handle);
    work_function *work = (work_function *)dlsym(*handle, "library_work");
    memcpy(before, (const void *)work, sizeof before);
    REPEAT (BUSY)
        work(1, NULL);
    CHECK(memcmp(before, (const void *)work, sizeof before) != 0);
    return work;
}

/* The first library stays, the second goes for good, and the third comes where it was. */
SCENARIO(libraries)
{
    void *handle;
    int (*close_library)(void *) = dlclose;
    if (arguments[0]) /* past the runtime's wrapper */
        close_library = (int (*)(void *))dlsym(dlopen("libdl.so.2", RTLD_NOW), "dlclose");
    mcount_pause();
    work_function *first = open_and_take_out("./libfirst.so", &handle);
    open_and_take_out("./libsecond.so", &handle);
    CHECK(close_library(handle) == 0);
    mcount_resume();
    first(1, NULL);

    mcount_pause();
    open_and_take_out("./libsecond.so", &handle);
    CHECK(close_library(handle) == 0);
    work_function *third = open_and_take_out("./libthird.so", &handle);
    mcount_resume();
    first(10, NULL);
    third(100, NULL);
}
#endif

#ifdef WITH_SECCOMP
SCENARIO(unwritable)
{
    forbid_writable_code();
    out_and_back();
}

SCENARIO(unwritable_while_recording)
{
    long calls = 0;
    forbid_writable_code();
    FOR_SECONDS (0.2) {
        call_leaf(BUSY);
        calls += BUSY;
    }
    printf("%ld\n", calls);
}

SCENARIO(unwritable_later)
{
    pause_until_out();
    forbid_writable_code();
    mcount_resume();
}
#endif

#ifdef __x86_64__
/* The hook returns to a call of this function, which has more to do than the hook. */
long detours;
void call_by_detour(void);
__asm__(".text\n"
        "detour: incq detours(%rip)\n"
        "    jmp *__fentry__@GOTPCREL(%rip)\n"
        "call_by_detour: call detour\n"
        "    ret\n");

SCENARIO(detour_to_the_hook)
{
    mcount_pause();
    REPEAT (BUSY)
        call_by_detour();
    CHECK(detours == BUSY);
}
#endif
