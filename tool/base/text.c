#include "tool/base/text.h"

#include "tool/base/memory.h"

#include <locale.h>
#include <stdint.h>
#include <string.h>
#include <wchar.h>

enum { STRAY = -1, ESCAPE_BYTES = 4 };

struct character {
    int32_t code; /* or STRAY */
    size_t length;
};

static struct character decode(const char *text)
{
    static const int32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const struct character stray = {STRAY, 1};
    const unsigned char *bytes = (const unsigned char *)text;
    if (bytes[0] < 0x80)
        return (struct character){bytes[0], 1};
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return stray;
    size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
    int32_t code = bytes[0] & (0x7f >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return stray;
        code = code << 6 | (bytes[i] & 0x3f);
    }
    if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
        return stray;
    return (struct character){code, length};
}

char *text_utf8(const char *bytes)
{
    char *copy = allocate(strlen(bytes) + 1, 3);
    for (char *end = copy; *bytes;) {
        struct character c = decode(bytes);
        end = c.code == STRAY ? stpcpy(end, "\xef\xbf\xbd") : mempcpy(end, bytes, c.length);
        bytes += c.length;
    }
    return copy;
}

static bool sets_direction(int32_t code)
{
    return (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

size_t text_direction_control(const char *bytes)
{
    struct character c = decode(bytes);
    return sets_direction(c.code) ? c.length : 0;
}

/* U+2028 and U+2029 end lines; XML has no place for U+FFFE and U+FFFF. */
static bool needs_escape(int32_t code)
{
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || code == 0xfffe || code == 0xffff ||
           code == 0x2028 || code == 0x2029 || sets_direction(code);
}

char *text_printable(const char *bytes)
{
    char *copy = allocate(strlen(bytes) + 1, ESCAPE_BYTES);
    for (char *end = copy; *bytes;) {
        struct character c = decode(bytes);
        if (needs_escape(c.code))
            for (size_t i = 0; i < c.length; i++)
                end += snprintf(end, ESCAPE_BYTES + 1, "\\x%02x", (unsigned char)bytes[i]);
        else
            end = mempcpy(end, bytes, c.length);
        bytes += c.length;
    }
    return copy;
}

void text_print(FILE *stream, const char *bytes)
{
    char *safe = text_printable(bytes);
    fputs(safe, stream);
    free(safe);
}

/* Output is UTF-8 whatever the user's locale, so the widths come from a locale of our own. */
static size_t width_of(int32_t code)
{
    static locale_t utf8;
    if (code < 0x80)
        return 1;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t usual = uselocale(utf8);
    int width = wcwidth((wchar_t)code);
    uselocale(usual);
    return width < 0 ? 1 : (size_t)width;
}

size_t text_width(const char *printable)
{
    size_t width = 0;
    while (*printable) {
        struct character c = decode(printable);
        width += width_of(c.code);
        printable += c.length;
    }
    return width;
}

char *text_shorten(const char *printable, size_t width)
{
    size_t rest = text_width(printable);
    if (rest <= width)
        return copy_string(printable);
    size_t tail_width = (width - 3) / 2;
    size_t head_width = width - 3 - tail_width;
    size_t passed = 0;
    const char *head_end = printable;
    const char *tail = printable;
    while (rest > tail_width) {
        struct character c = decode(tail);
        tail += c.length;
        passed += width_of(c.code);
        rest -= width_of(c.code);
        if (passed <= head_width)
            head_end = tail;
    }
    return format_string("%.*s...%s", (int)(head_end - printable), printable, tail);
}

char *text_cut_end(const char *printable, size_t width)
{
    if (text_width(printable) <= width)
        return copy_string(printable);
    const char *end = printable;
    for (size_t used = 2; (used += width_of(decode(end).code)) <= width;)
        end += decode(end).length;
    return format_string("%.*s..", (int)(end - printable), printable);
}

const char *text_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool text_is_word(const char *typed, const char *word)
{
    static const char spaces[] = " \t\r\n";
    typed += strspn(typed, spaces);
    size_t length = strlen(word);
    return strncasecmp(typed, word, length) == 0 && !typed[length + strspn(typed + length, spaces)];
}

size_t text_take_part(const char **rest, const char *separator)
{
    const char *start = *rest;
    const char *end = strstr(start, separator);
    *rest = end ? end + strlen(separator) : NULL;
    return end ? (size_t)(end - start) : strlen(start);
}
