#include "tool/export/html.h"
#include "tool/base/text.h"

#include <string.h>

static const unsigned char page[] = {
#include "tool/export/page.inc"
    0};

/* Only "<" can end a script element or change how it is read, and JSON has it only in strings.
 * A control of text direction would turn around the figures after a name, so it is spelt out.
 * Jansson hands over whole characters. */
static int write_json(const char *text, size_t size, void *out)
{
    for (size_t i = 0, control_end = 0; i < size; i++) {
        if (i >= control_end)
            control_end = i + text_direction_control(text + i);
        if (i < control_end)
            fprintf(out, "\\\\x%02x", (unsigned char)text[i]);
        else if (text[i] == '<')
            fputs("\\u003c", out);
        else
            putc_unlocked(text[i], out);
    }
    return 0;
}

static void write_text(const char *text, FILE *out)
{
    for (; *text; text++) {
        if (*text == '<' || *text == '&')
            fprintf(out, "&#%d;", *text);
        else
            putc_unlocked(*text, out);
    }
}

/* Copies the page from `text` up to a slot, and returns what follows that. */
static const char *write_up_to(const char *text, const char *slot, FILE *out)
{
    const char *found = strstr(text, slot);
    fwrite(text, 1, (size_t)(found - text), out);
    return found + strlen(slot);
}

void html_write(const json_t *data, const char *fallback, FILE *out)
{
    const char *rest = write_up_to((const char *)page, "@FALLBACK@", out);
    write_text(fallback, out);
    rest = write_up_to(rest, "\"@DATA@\"", out);
    json_dump_callback(data, write_json, out, JSON_COMPACT);
    fputs(rest, out);
}

void export_html(const struct export_request *request, FILE *out)
{
    json_t *data = html_data(request);
    if (!request->omits_source)
        html_add_instructions(data, request->listings);
    html_write(data, "'mcount report' prints the same figures as text.", out);
    json_decref(data);
}
