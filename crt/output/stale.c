#include "crt/output/stale.h"

#include "crt/output/stamp.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/message.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/text.h"

#include <fcntl.h>

static flag *has_looked; /* shared with forked children */
static char path[PATH_MAX];

void stale_start(void)
{
    has_looked = pages_get_shared(sizeof *has_looked);
}

/* Whether `suffix` is one of ours, and not that of a file which this job will replace. */
static bool is_lasting_suffix(const char *suffix)
{
    uint64_t rank = 0;
    uint64_t pid = 0;
    const char *rest = text_after(suffix, ".rank");
    rest = rest ? text_read_number(rest, &rank) : suffix;
    if (rest && *rest == '.')
        rest = text_read_number(rest + 1, &pid);
    struct mpi_job job = names_job();
    return rest && !*rest && (pid > 0 || (rank > job.rank && rank >= job.size));
}

/* Leaves the name of the first stale file in `path`. */
static bool find_stale(const struct names *names, int folder)
{
    static struct sys_listing listing;
    listing.at = listing.length = 0;
    for (const char *name; (name = sys_next_name(folder, &listing));) {
        const char *suffix = text_after(name, names->name);
        if (suffix && is_lasting_suffix(suffix) &&
            stamp_author(names_in_folder(path, names, name).data, false) == AUTHOR_EARLIER)
            return true;
    }
    return false;
}

void stale_warn(const struct names *names)
{
    struct mpi_job job = names_job();
    bool is_our_turn = job.rank == (job.size > 1 || job.rank > 0 ? 1 : 0);
    if (!is_our_turn || !has_looked || EXCHANGE(*has_looked, true))
        return;
    int folder = sys_open(names_in_folder(path, names, ".").data, O_RDONLY | O_DIRECTORY);
    if (folder < 0)
        return;
    if (find_stale(names, folder))
        message("%s is from an earlier run, and there may be more: remove them before summing %s*",
                path, names->name);
    SYS(close, folder);
}
