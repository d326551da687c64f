/* What only libmcount.a holds. */
#include "libmcount/abi/note.h"

#include <spawn.h>
#include <stdlib.h>
#include <threads.h>

NOTE(NOTE_PEER, ".long peer_self - .");

/* libmcount/archive.ld defines these two. */
NOTE(NOTE_PROFILER_CODE, ".long runtime_code_start - .; .long runtime_code_end - .");

/* In glibc and musl, these pull out of libc.a the inner names that crt/static_libc.c needs. */
__attribute__((used)) static const void *const pull_in[] = {thrd_create, abort, posix_spawn};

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
