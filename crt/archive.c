/* What only libmcount.a holds. */
#include "libmcount/abi/note.h"

#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <threads.h>

NOTE(NOTE_RUNTIME_API, ".long own_api - .");

/* libmcount/archive.ld defines these two. */
NOTE(NOTE_PROFILER_CODE, ".long runtime_code_start - .; .long runtime_code_end - .");

/* These pull out of libc.a the inner names that crt/static_libc.c needs. A dynamic link must find
 * them too, so an inner name itself is here only if libc.so exports it. */
extern __typeof__(sigaction) __sigaction;
extern __typeof__(clone) __clone;
__attribute__((used)) static const void *const pull_in[] = {
    thrd_create, /* the inner pthread_create */
#ifdef __GLIBC__
    __sigaction,
    __clone,
#else
    posix_spawn, /* musl's __sigaction and __clone */
#endif
};

/* If -lc came first, glibc's profiler is in the link already and collides with ours. GNU ld and
 * gold then print this too, since only that profiler uses the name. */
__asm__(".pushsection .gnu.warning._gmonparam, \"\", %progbits\n"
        ".string \"this is the C library's profiler: in a static link, put -lmcount before -lc\"\n"
        ".popsection");

/* Inside a shared library the archive's hook would silently lose to the C library's. Every linker
 * refuses one of these there: this kind of variable, whose name it prints, or a preinit array. */
__attribute__((tls_model("local-exec"), used)) static _Thread_local volatile char
    libmcount_a_is_for_executables__link_libraries_with_libmcount_so;

static void refuse_shared_libraries(void)
{
    libmcount_a_is_for_executables__link_libraries_with_libmcount_so = 0;
}

__attribute__((section(".preinit_array"),
               used)) static void (*refusal)(void) = refuse_shared_libraries;
