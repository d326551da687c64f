#include "tool/report/stems.h"

#include "tool/base/text.h"

#include <string.h>

#define DIGITS "0123456789"

/* Each is its start and then a number. The first that fits counts. */
static const struct {
    const char *start;
    unsigned kinds;
} parts[] = {
    {".isra.", STEM_CLONE},
    {".constprop.", STEM_CLONE},
    {".part.", STEM_CLONE},
    {".__part.", STEM_CLONE},
    {".cold.", STEM_CLONE},
    {".clone.", STEM_CLONE},
    {".simdclone.", STEM_CLONE},
    {".specialized.", STEM_CLONE},
    {".memprof.", STEM_CLONE},
    {".localalias.", STEM_CLONE},
    {".llvm.", STEM_PRIVATE},
    {".__uniq.", STEM_PRIVATE},
    {".lto_priv.", STEM_PRIVATE | STEM_ORDINAL},
    {".", STEM_ORDINAL},
    {"#", STEM_ORDINAL},
    {"$_", STEM_ORDINAL},
};

/* These have no number. In Ada's "weather.cold" it is a name, so the symbol must have it too. */
static const char *const bare_clones[] = {".cold", ".localalias", ".argprom", ".argelim", ".cfi"};

static bool ends_word(char next)
{
    return strchr(".#@ :,}>&*()", next) != NULL; /* the end of the string too */
}

/* The length of the part that starts at `text`, or 0 if none does. */
static size_t part_at(const char *text, const char *system_name, unsigned *kinds)
{
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!text_starts_with(text, parts[i].start))
            continue;
        size_t start = strlen(parts[i].start);
        size_t end = start + strspn(text + start, DIGITS);
        *kinds = parts[i].kinds;
        if (end > start && ends_word(text[end]))
            return end;
    }
    *kinds = STEM_CLONE;
    for (size_t i = 0; i < COUNT_OF(bare_clones); i++)
        if (text_starts_with(text, bare_clones[i]) && ends_word(text[strlen(bare_clones[i])]) &&
            strstr(system_name, bare_clones[i]))
            return strlen(bare_clones[i]);
    *kinds = STEM_ORDINAL; /* clang's debug data knows a lambda by its file, line and column */
    return text_starts_with(text, "(lambda at ") ? strcspn(text, ")") : 0;
}

static const char *without(struct keys *strings, const char *text, const char *system_name,
                           unsigned unwanted)
{
    char *stem = copy_string(text);
    char *end = stem;
    while (*text) {
        unsigned kinds = 0;
        size_t length = strchr(".#$(", *text) ? part_at(text, system_name, &kinds) : 0;
        if (length == 0 || !(kinds & unwanted))
            end = mempcpy(end, text, MAX(length, 1));
        text += MAX(length, 1);
    }
    *end = '\0';
    return keys_intern_and_free(strings, stem);
}

const char *stem_of_name(struct keys *strings, const struct function *function, unsigned kinds)
{
    return without(strings, function->name, function->system_name,
                   function->kind == FUNCTION_NATIVE ? kinds : 0);
}

const char *stem_of_symbol(struct keys *strings, const char *system_name, unsigned kinds)
{
    return without(strings, system_name, system_name, kinds);
}
