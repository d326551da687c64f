/* Under `mcount run`, takes our libraries out of LD_PRELOAD for a program that cannot load them.
 * The caller provides the memory, on its stack. Context: anywhere, also in a child of vfork. */
#ifndef CRT_FOREIGN_H
#define CRT_FOREIGN_H

#include <stdbool.h>
#include <stddef.h>

/* A program, as the exec family names it. */
struct target {
    int folder;       /* AT_FDCWD, or a descriptor; that of the program itself if `file` is empty */
    const char *file; /* perhaps a bad pointer */
    bool is_searched; /* in PATH, unless it has a slash */
};

/* How many words foreign_environment needs. It is 1 if the environment can stay as it is. */
size_t foreign_room(struct target target, char *const environment[]);

/* Returns the environment to give to that program. */
char *const *foreign_environment(char *const environment[], char *room[], size_t words);

#endif
