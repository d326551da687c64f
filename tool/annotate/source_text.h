/* The text of source files, wherever they have moved to. */
#ifndef TOOL_ANNOTATE_SOURCE_TEXT_H
#define TOOL_ANNOTATE_SOURCE_TEXT_H

#include "tool/base/message.h"

#include <stdint.h>

typedef ARRAY(const char *) source_folders;

struct source_text {
    ARRAY(char *) lines; /* without their ends; none if the file cannot be read */
    struct error error;  /* why it cannot */
    bool has_changed;    /* since the build, so that its lines may have moved */
    char *data;
};

/* Reads the file that a module's debug data calls `path`. It looks first for ever shorter ends of
 * that path in the user's folders, and trusts what it finds there. `built_ns` may be 0. */
struct source_text source_text_read(const source_folders *folders, const char *path,
                                    const char *build_id, int64_t built_ns);

/* "" if the file has no such line. */
const char *source_text_line(const struct source_text *text, uint32_t line)
    __attribute__((returns_nonnull));

void source_text_free(struct source_text *text);

#endif
