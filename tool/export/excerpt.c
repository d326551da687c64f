#include "tool/export/excerpt.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { CONTEXT = 3, LONGEST_LINE = 400, LARGEST_FILE = 64 << 20 };

static void copy_lines(json_t *excerpt, FILE *file, const uint32_t *lines, size_t count)
{
    char *text = NULL;
    size_t capacity = 0;
    size_t next = 0;
    ssize_t length;
    for (uint64_t number = 1; next < count && (length = getline(&text, &capacity, file)) > 0;
         number++) {
        if (memchr(text, '\0', (size_t)length)) {
            json_object_clear(excerpt);
            break;
        }
        while (next < count && (uint64_t)lines[next] + CONTEXT < number)
            next++;
        if (next == count || number + CONTEXT < lines[next])
            continue;
        size_t end = strcspn(text, "\r\n");
        text[end < LONGEST_LINE ? end : LONGEST_LINE] = '\0';
        char key[24];
        snprintf(key, sizeof key, "%" PRIu64, number);
        json_object_set_new(excerpt, key, json_text(text));
    }
    free(text);
}

json_t *excerpt_read(const char *path, const uint32_t *lines, size_t count)
{
    json_t *excerpt = json_object();
    struct stat status;
    /* A profile may name any path: a FIFO would block, and the kernel's files have the size 0. */
    if (stat(path, &status) < 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        status.st_size > LARGEST_FILE)
        return excerpt;
    FILE *file = fopen(path, "re");
    if (!file)
        return excerpt;
    copy_lines(excerpt, file, lines, count);
    fclose(file);
    return excerpt;
}
