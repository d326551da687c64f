/* Makes the C library's table of symbols lead to our functions.
 *
 * Being first in the loader's search is not enough: a library that is opened with RTLD_DEEPBIND
 * searches its own C library first, and the program may have linked -lc before us. dlopen cannot
 * be wrapped to mend such a library, because it finds files by who calls it. But whoever searches,
 * the loader takes the address from that table.
 *
 * Context: ordinary, in one thread at a time. */
#ifndef LIBMCOUNT_MODULE_REDIRECT_H
#define LIBMCOUNT_MODULE_REDIRECT_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

struct redirections {
    size_t count;
    struct redirection {
        const char *name;
        uintptr_t theirs, ours;
    } of[96];
};

/* Lists the functions that both `own` and the C library define, or only the hooks among them. */
void redirect_list(struct redirections *list, const struct link_map *own, bool only_hooks);

/* Whether another library's function of such a name lies between `own` and the C library's. It
 * could then find ours when it looks for the next, and the two would call each other for ever. */
bool redirect_would_loop(const struct redirections *list, const struct link_map *own);

/* From here on, dlsym too gives ours for these names. False if the system refuses. */
bool redirect_apply(const struct redirections *list);

#endif
