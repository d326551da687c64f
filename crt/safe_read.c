#include "crt/safe_read.h"

#include "libmcount/unwind/probe.h"

/* 0 if it cannot be read. */
static char char_at(struct probe *probe, uintptr_t address)
{
    uintptr_t word = 0, offset = address % sizeof word;
    probe_read(probe, address - offset, &word);
    return ((const char *)&word)[offset];
}

void safe_read_string(struct text *text, const char *string)
{
    struct probe probe = {0};
    char next = 0;
    for (uintptr_t at = (uintptr_t)string; !text->cut && (next = char_at(&probe, at)); at++)
        text_add_char(text, next);
}

const char *safe_read_variable(char *const *environment, const char *name)
{
    struct probe list = {0}, strings = {0};
    uintptr_t at = 0;
    for (; environment && probe_read(&list, (uintptr_t)environment, &at) && at; environment++) {
        const char *rest = name;
        for (; *rest && char_at(&strings, at) == *rest; at++)
            rest++;
        if (!*rest && char_at(&strings, at) == '=')
            return char_at(&strings, at + 1) ? (const char *)at + 1 : NULL;
    }
    return NULL;
}
