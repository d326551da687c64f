#include "tool/annotate/source_text.h"

#include "tool/base/text.h"
#include "tool/load/file.h"
#include "tool/symbol/fetch.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_MIB = 64 };

/* Returns it for free(), or NULL. */
static char *find_in_folders(const source_folders *folders, const char *path, struct stat *status)
{
    for (const char *end = path; end; end = strchr(end + 1, '/')) {
        for (size_t i = 0; i < folders->count; i++) {
            char *candidate = format_string("%s/%s", folders->items[i], end + (*end == '/'));
            if (stat(candidate, status) == 0 && S_ISREG(status->st_mode))
                return candidate;
            free(candidate);
        }
    }
    return NULL;
}

/* A profile may name any path: a FIFO would block, and the kernel's files have the size 0. */
static bool read_text(const char *path, struct bytes *content, struct error *error)
{
    struct stat status;
    if (stat(path, &status) < 0)
        return FAIL(error, "%s", strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size == 0 || status.st_size > MOST_MIB << 20)
        return FAIL(error, "empty, over %d MiB, or not a regular file", MOST_MIB);
    if (!file_read(strcmp(path, "-") == 0 ? "./-" : path, content, error))
        return false;
    return !memchr(content->data, '\0', content->size) || FAIL(error, "not a text file");
}

/* As for a compiler, a line ends with LF, CR LF or CR. */
static void split_lines(struct source_text *text)
{
    char *next = text->data + (text_starts_with(text->data, "\xef\xbb\xbf") ? 3 : 0);
    while (*next) {
        ARRAY_ADD(text->lines, next);
        char *end = next + strcspn(next, "\r\n");
        next = end + (text_starts_with(end, "\r\n") ? 2 : *end != '\0');
        *end = '\0';
    }
}

struct source_text source_text_read(const source_folders *folders, const char *path,
                                    const char *build_id, int64_t built_ns)
{
    struct source_text text = {0};
    struct stat own;
    struct stat other;
    bool exists = stat(path, &own) == 0;
    char *found = path[0] ? find_in_folders(folders, path, &other) : NULL;
    bool is_own = exists && (!found || (own.st_dev == other.st_dev && own.st_ino == other.st_ino));
    text.has_changed = is_own && built_ns > 0 && file_written_ns(path) > built_ns;
    if (!found && (!exists || text.has_changed) && path[0] == '/') {
        found = fetch_file(FETCH_SOURCE, build_id, path);
        text.has_changed &= !found;
    }
    struct bytes content = {0};
    if (read_text(found ? found : path, &content, &text.error)) {
        text.data = format_string("%.*s", (int)content.size, (const char *)content.data);
        split_lines(&text);
    }
    free(content.data);
    free(found);
    return text;
}

const char *source_text_line(const struct source_text *text, uint32_t line)
{
    return line > 0 && line <= text->lines.count ? text->lines.items[line - 1] : "";
}

void source_text_free(struct source_text *text)
{
    free(text->lines.items);
    free(text->data);
}
