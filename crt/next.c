#include "crt/next.h"

#include "crt/rebind.h"
#include "libmcount/base/compiler.h"
#include "libmcount/module/files.h"
#include "libmcount/module/image.h"
#include "libmcount/module/imports.h"
#include "libmcount/module/symbols.h"

#include <dlfcn.h>

static struct next table;
static __typeof__(sigaction) *direct_sigaction;
static bool resolved;
static THREAD_LOCAL bool is_direct;

bool next_is_linked_statically(void)
{
    struct image executable = image_of_executable();
    return !image_segment(&executable, PT_INTERP);
}

void *next_named(const char *name)
{
    void *function = rebind_original(name);
    if (function || (function = dlsym(RTLD_NEXT, name)))
        return function;
    dlerror(); /* clears the error, which the program must not see */
    const struct link_map *first = files_defining(files_executable(), name);
    return first && first != files_own() ? symbols_address(first, name) : NULL;
}

/* Before glibc 2.36, dlsym(RTLD_NEXT) finds a function's oldest version, which may behave
 * differently: the old pthread_create ignores the stack size, and the old posix_spawn passes a file
 * of unknown format to the shell. `version` is NULL where the C library has only one. */
static void *next_of_version(const char *name, const char *version)
{
    void *function = next_named(name);
#ifdef __GLIBC__
    void *wanted = version ? dlvsym(RTLD_NEXT, name, version) : NULL;
    Dl_info first, second;
    if (wanted && dladdr(function, &first) && dladdr(wanted, &second) &&
        first.dli_fbase == second.dli_fbase)
        return wanted;
#else
    (void)version;
#endif
    return function;
}

/* A failing dlsym would call the program's malloc, so test for closefrom, which came with _Fork. */
static bool has_bare_fork(void)
{
    extern void closefrom(int first) __attribute__((weak));
    return !LIBC_IS_GLIBC || closefrom != NULL;
}

static void *others_wrapper(const char *name)
{
    void *function = next_named(name);
    return function == files_c_function(name) ? NULL : function;
}

const struct next *next(void)
{
    if (LOAD(resolved))
        return &table;
    imports_bind();
    if (next_is_linked_statically()) {
        static_libc_fill(&table);
    } else {
        table.sigaction = next_named("sigaction");
        table.pthread_create = next_of_version("pthread_create", LIBC_PTHREAD_CREATE_VERSION);
        table.sigsuspend = next_named("sigsuspend");
        table.posix_spawn = next_of_version("posix_spawn", LIBC_POSIX_SPAWN_VERSION);
        table.posix_spawnp = next_of_version("posix_spawnp", LIBC_POSIX_SPAWN_VERSION);
        table.system = next_named("system");
        table.popen = next_of_version("popen", LIBC_POPEN_VERSION);
        table.wordexp = next_named("wordexp");
        table.dlclose = next_named("dlclose");
        table.execve = next_named("execve");
        table.execvpe = next_named("execvpe");
        table.fexecve = next_named("fexecve");
        table.exit_now = next_named("_exit");
        table.clone = next_named("clone");
        table.own_clone = next_named(LIBC_IS_GLIBC ? "__clone" : "clone");
        table.bare_fork = has_bare_fork() ? next_named("_Fork") : NULL;
        table.checked_longjmp = next_named("__longjmp_chk");
        table.own_pthread_create = files_c_function("pthread_create");
        table.own_pthread_join = files_c_function("pthread_join");
        table.others_mlockall = others_wrapper("mlockall");
        table.others_prctl = others_wrapper("prctl");
        /* A sanitizer that follows us is not bypassed, since it works before its constructor. */
        if (table.sigaction != imports_find("sigaction"))
            direct_sigaction = files_c_function("sigaction");
    }
    STORE(resolved, true);
    return &table;
}

int next_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (is_direct && direct_sigaction)
        return direct_sigaction(number, action, old);
    return next()->sigaction(number, action, old);
}

void next_set_direct(bool is_on)
{
    is_direct = is_on;
}
