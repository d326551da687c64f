/* The HTML report: the page that the build makes from html/, with the profile put into it. */
#include "tool/export/html_data.h"

#include <string.h>

static const unsigned char page[] = {
#include "tool/export/page.inc"
    0};

static const char SLOT[] = "\"@DATA@\"";

/* Only "<" can end a script element or change how it is read, and JSON has it only in strings. */
static int write_json(const char *text, size_t size, void *out)
{
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(text[i], out);
    }
    return 0;
}

void export_html(const struct export_request *request, FILE *out)
{
    json_start();
    json_t *data = html_data(request);
    const char *text = (const char *)page;
    const char *slot = strstr(text, SLOT);
    fwrite(text, 1, (size_t)(slot - text), out);
    json_dump_callback(data, write_json, out, JSON_COMPACT);
    fputs(slot + strlen(SLOT), out);
    json_decref(data);
}
