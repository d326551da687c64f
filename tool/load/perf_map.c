#include "tool/load/perf_map.h"

#include "tool/base/message.h"
#include "tool/symbol/extent.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Moves `*text` past a hexadecimal number and the blanks after it. */
static bool read_number(char **text, uint64_t *number)
{
    char *start = *text;
    errno = 0;
    *number = strtoull(start, text, 16);
    size_t blanks = strspn(*text, BLANKS);
    *text += blanks;
    return isxdigit((unsigned char)*start) && errno == 0 && blanks > 0;
}

/* A line is START SIZE NAME. Code may be made again in the same place, so a later line wins. */
static bool read_line(char *line, size_t length, struct generated_code *code)
{
    if (strlen(line) < length)
        return false;
    while (length > 0 && strchr(BLANKS, line[length - 1]))
        line[--length] = '\0';
    line += strspn(line, BLANKS BYTE_ORDER_MARK);
    uint64_t start;
    uint64_t size;
    if (!line[0])
        return true;
    if (!read_number(&line, &start) || !read_number(&line, &size) || size > UINT64_MAX - start)
        return false;
    struct generated_place *places = code->places;
    for (size_t i = start ? extents_up_to(places, code->count, sizeof *places, start - 1) : 0;
         i < code->count && places[i].address < start + size; i++) {
        free(places[i].name);
        places[i].name = copy_string(line);
    }
    return true;
}

/* Returns how many lines were damaged. */
static size_t read_lines(FILE *file, struct generated_code *code)
{
    size_t damaged = 0;
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length; (length = getline(&line, &capacity, file)) > 0;)
        damaged += !read_line(line, (size_t)length, code);
    free(line);
    return damaged;
}

/* A live process may have a /tmp of its own. */
static int open_map(const struct producer *producer, const char *path)
{
    const int flags = O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
    char *through_proc = format_string("/proc/%d/root%s", producer->running_as, path);
    int descriptor = producer->running_as ? open(through_proc, flags) : -1;
    free(through_proc);
    return descriptor < 0 ? open(path, flags) : descriptor;
}

/* Returns NULL if the map may be read. */
static const char *objection_to(int descriptor, const struct producer *producer, int64_t start_ns)
{
    enum { SLACK_SECONDS = 2 }; /* a file's time may be coarse */
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) < 0)
        return errno == ELOOP ? "it is a symbolic link" : strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (status.st_uid != producer->user && status.st_uid != geteuid())
        return "it belongs to another user than the process";
    return status.st_mtime < start_ns / 1000000000 - SLACK_SECONDS ? "it is older than the process"
                                                                   : NULL;
}

void perf_map_read(const struct producer *producer, struct generated_code *code, struct keys *said)
{
    char *path = format_string("/tmp/perf-%" PRId64 ".map", code->pid);
    int descriptor = open_map(producer, path);
    const char *objection = NULL;
    size_t damaged = 0;
    if (descriptor >= 0 || errno != ENOENT)
        objection = objection_to(descriptor, producer,
                                 producer->running_as ? producer->start_ns : code->start_ns);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "r") : NULL;
    if (file && !objection)
        damaged = read_lines(file, code);
    if (file)
        fclose(file);

    size_t known = said->list.count;
    bool is_news = (objection || damaged) && keys_add(said, path, strlen(path)) == known;
    if (is_news && objection)
        warn("%s: not read, so generated code has no names: %s", path, objection);
    else if (is_news)
        warn("%s: passed over %zu damaged line%s", path, damaged, damaged == 1 ? "" : "s");
    free(path);
}
