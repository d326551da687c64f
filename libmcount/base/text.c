#include "libmcount/base/text.h"

struct text text_in(char *buffer, size_t size)
{
    buffer[0] = '\0';
    return (struct text){.data = buffer, .size = size};
}

void text_add_char(struct text *text, char c)
{
    if (text->length + 1 >= text->size) {
        text->cut = true;
        return;
    }
    text->data[text->length++] = c;
    text->data[text->length] = '\0';
}

static void add_string(struct text *text, const char *string, size_t most)
{
    for (size_t i = 0; i < most && string[i]; i++)
        text_add_char(text, string[i]);
}

static void add_number(struct text *text, unsigned long long number, unsigned base)
{
    unsigned long long place = 1;
    while (number / place >= base)
        place *= base;
    for (; place > 0; place /= base)
        text_add_char(text, "0123456789abcdef"[number / place % base]);
}

void text_add_list(struct text *text, const char *format, va_list arguments)
{
    while (*format) {
        const char *rest;
        if ((rest = text_after(format, "%s"))) {
            add_string(text, va_arg(arguments, const char *), SIZE_MAX);
        } else if ((rest = text_after(format, "%.*s"))) {
            size_t most = (size_t)va_arg(arguments, int);
            add_string(text, va_arg(arguments, const char *), most);
        } else if ((rest = text_after(format, "%u"))) {
            unsigned number = va_arg(arguments, unsigned);
            add_number(text, number, 10);
        } else if ((rest = text_after(format, "%llu"))) {
            add_number(text, va_arg(arguments, unsigned long long), 10);
        } else if ((rest = text_after(format, "%llx"))) {
            add_number(text, va_arg(arguments, unsigned long long), 16);
        } else {
            text_add_char(text, *format);
            rest = format + (text_after(format, "%%") ? 2 : 1);
        }
        format = rest;
    }
}

void text_add(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_add_list(text, format, arguments);
    va_end(arguments);
}

char *text_format(char *buffer, size_t size, const char *format, ...)
{
    struct text text = text_in(buffer, size);
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    return buffer;
}

size_t text_length_within(const char *string, size_t most)
{
    size_t length = 0;
    while (length < most && string[length])
        length++;
    for (int back = 0; back < 3 && length > 0 && (string[length] & 0xc0) == 0x80; back++)
        length--;
    return length;
}

size_t text_length(const char *string)
{
    size_t length = 0;
    while (string[length])
        length++;
    return length;
}

bool text_equal(const char *a, const char *b)
{
    const char *rest = text_after(a, b);
    return rest && !*rest;
}

const char *text_after(const char *string, const char *prefix)
{
    for (; *prefix; prefix++, string++)
        if (*string != *prefix)
            return NULL;
    return string;
}

const char *text_file_name(const char *path)
{
    const char *name = path;
    for (; *path; path++)
        if (*path == '/')
            name = path + 1;
    return name;
}

const char *text_read_number(const char *string, uint64_t *number)
{
    const char *next = string;
    for (*number = 0; *next >= '0' && *next <= '9'; next++)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, *next - '0', number))
            return NULL;
    return next == string ? NULL : next;
}

bool text_ends_with(const char *string, const char *ending)
{
    size_t length = text_length(string);
    return length >= text_length(ending) &&
           text_equal(string + length - text_length(ending), ending);
}

const char *text_read_hexadecimal(const char *string, uint64_t *number)
{
    for (*number = 0; (*string >= '0' && *string <= '9') || (*string >= 'a' && *string <= 'f');
         string++)
        *number = *number * 16 + (uint64_t)(*string >= 'a' ? *string - 'a' + 10 : *string - '0');
    return string;
}
