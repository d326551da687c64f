/* The ELF notes that libmcount leaves in users' binaries, where later releases will read them.
 * A distance is 32 bits, and counts from its own place. */
#ifndef LIBMCOUNT_ABI_NOTE_H
#define LIBMCOUNT_ABI_NOTE_H

#define NOTE_OWNER "libmcount"

/* In an executable that holds libmcount.a: the distance to its struct runtime_api. */
#define NOTE_RUNTIME_API 1

/* The distances to the start and the end of our code in this file; two zeros if all of it is. */
#define NOTE_PROFILER_CODE 2

#ifndef __ASSEMBLER__
/* Defines a note in a C file. `contents` is assembly. */
#define NOTE(type, contents) NOTE_(type, contents)
#define NOTE_(type, contents)                              \
    __asm__(".pushsection .note.libmcount, \"a\", %note\n" \
            ".balign 4\n"                                  \
            ".long 2f - 1f, 4f - 3f, " #type "\n"          \
            "1: .asciz \"" NOTE_OWNER "\"\n"               \
            "2: .balign 4\n"                               \
            "3: " contents "\n"                            \
            "4: .popsection")
#endif

#endif
