/* This file is linked into libmcount.a only. */
#include "libmcount/abi/note.h"

#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <threads.h>

NOTE(NOTE_RUNTIME_API, ".long own_api - .");

/* libmcount/archive.ld defines these two. */
NOTE(NOTE_PROFILER_CODE, ".long runtime_code_start - .; .long runtime_code_end - .");

/* These references make the linker take from libc.a the internal functions that crt/static_libc.c
 * needs. They must resolve in a dynamic link too, so a function that libc.so does not export is
 * pulled in by a public one that uses it. */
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

/* In a shared library, the archive's hook would silently lose to the C library's. So we make that
 * link fail. Every linker refuses either a local-exec variable or a preinit array there, and the
 * variable's name serves as the error message. */
__attribute__((tls_model("local-exec"), used)) static _Thread_local volatile char
    libmcount_a_is_for_executables__link_libraries_with_libmcount_so;

static void refuse_shared_libraries(void)
{
    libmcount_a_is_for_executables__link_libraries_with_libmcount_so = 0;
}

__attribute__((section(".preinit_array"),
               used)) static void (*refusal)(void) = refuse_shared_libraries;
