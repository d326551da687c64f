#include "tool/command/overwrite.h"

#include "tool/base/message.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

/* Only a regular file can be overwritten. A terminal or a socket may be both input and output. */
static bool find_file(const char *path, int standard, struct stat *status)
{
    return (is_standard(path) ? fstat(standard, status) : stat(path, status)) == 0 &&
           S_ISREG(status->st_mode);
}

static void refuse(const char *output, const char *input, const char *kind)
{
    struct stat written;
    struct stat source;
    if (find_file(output, STDOUT_FILENO, &written) && find_file(input, STDIN_FILENO, &source) &&
        written.st_dev == source.st_dev && written.st_ino == source.st_ino)
        fatal("%s: not written, since it is the %s %s; give -o another file",
              is_standard(output) ? "standard output" : output, kind,
              is_standard(input) ? "on standard input" : input);
}

void overwrite_refuse_profiles(const char *output, const words *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        refuse(output, paths->items[i], "profile");
}

void overwrite_refuse_program(const char *output, const char *path)
{
    refuse(output, path, "program");
}

void overwrite_refuse_binaries(const char *output, const words *binaries,
                               const struct profile *profile)
{
    for (size_t i = 0; i < binaries->count; i++)
        refuse(output, binaries->items[i], "binary");
    for (size_t i = NO_MODULE + 1; i < profile->modules.count; i++)
        refuse(output, profile->modules.items[i].path, "binary");
}
