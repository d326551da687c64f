/* Who wrote a profile. This fills the spare bytes of each format's header, where any later release
 * may read it. */
#ifndef LIBMCOUNT_ABI_STAMP_H
#define LIBMCOUNT_ABI_STAMP_H

#include <stdint.h>

struct stamp {
    uint32_t pid;
    uint32_t birth;   /* from when the process began, and in which pid namespace; 0 if unknown */
    uint32_t program; /* the same for a program and its forked children, and new after exec */
};

#endif
