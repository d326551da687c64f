#include "tool/symbol/demangle.h"

#include "tool/base/iberty.h"
#include "tool/base/memory.h"
#include "tool/base/text.h"

#include <ctype.h>
#include <setjmp.h>
#include <string.h>

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* A short name that refers back to itself can stand for gigabytes. */
enum { MOST_NAME_BYTES = 16384 };

struct name {
    jmp_buf too_long;
    size_t length;
    char text[MOST_NAME_BYTES];
};

typedef int demangler(const char *, int, demangle_callbackref, void *);

static void append(const char *part, size_t length, void *context)
{
    struct name *name = context;
    if (length >= sizeof name->text - name->length)
        longjmp(name->too_long, 1);
    memcpy(name->text + name->length, part, length);
    name->length += length;
}

/* Returns NULL if the name is not of the demangler's language. */
static char *try_with(demangler *demangle_with, int options, const char *mangled)
{
    struct name name;
    name.length = 0;
    if (setjmp(name.too_long) || !demangle_with(mangled, options, append, &name))
        return NULL;
    return format_string("%.*s", (int)name.length, name.text);
}

/* "a.b!(int).c(int) const.d()" becomes "a.b!(int).c.d". */
static void drop_d_parameters(char *name)
{
    char *end = name;
    size_t depth = 0;
    bool is_kept = true;
    for (const char *c = name; *c; c++) {
        if (depth == 0 && (*c == '(' || *c == '.'))
            is_kept = *c == '.' || (end > name && end[-1] == '!');
        depth += *c == '(';
        depth -= *c == ')' && depth > 0;
        if (is_kept)
            *end++ = *c;
    }
    *end = '\0';
}

/* This demangler cannot be stopped, and each reference back can multiply the length. */
static char *read_d(const char *stem)
{
    enum { MOST_REFERENCES = 32 };
    size_t references = 0;
    for (const char *c = stem; (c = strchr(c, 'Q')); c++)
        references++;
    char *name = references <= MOST_REFERENCES ? dlang_demangle(stem, 0) : NULL;
    if (name)
        drop_d_parameters(name);
    return name;
}

/* gfortran writes __MODULE_MOD_NAME, in lower case. A submodule is MODULE.SUBMODULE. */
static const char *gfortran_name(const char *system_name)
{
    if (!text_starts_with(system_name, "__") || !islower((unsigned char)system_name[2]))
        return NULL;
    const char *mark = system_name + strcspn(system_name, CAPITALS) - 1;
    return text_starts_with(mark, "_MOD_") ? mark + strlen("_MOD_") : NULL;
}

/* flang writes _Q, and then each scope and the name in lower case after a capital. */
static char *read_flang(const char *stem)
{
    char *name = allocate(strlen(stem) + 1, 2);
    char *end = name;
    for (const char *c = stem + strlen("_Q"); *c; c++)
        if (!strchr(CAPITALS, *c))
            *end++ = *c;
        else if (end > name && end[-1] != ':')
            end = stpcpy(end, "::");
    return name;
}

static char *read_ada(const char *stem)
{
    char *name = ada_demangle(stem, 0);
    if (name[0] != '<') /* which is how it gives up */
        return name;
    free(name);
    return copy_string(stem);
}

static char *read_stem(const char *stem, enum language language, int options)
{
    const char *in_module = gfortran_name(stem);
    size_t length = strlen(stem);
    if (text_starts_with(stem, "_Z") || text_starts_with(stem, "_R"))
        return try_with(cplus_demangle_v3_callback, options, stem);
    if ((text_starts_with(stem, "_D") && isdigit((unsigned char)stem[2])) ||
        !strcmp(stem, "_Dmain"))
        return read_d(stem);
    if (text_starts_with(stem, "_Q") && length > 3 && strchr("MFP", stem[2]))
        return read_flang(stem);
    if (in_module)
        return format_string("%.*s::%s", (int)strcspn(stem + 2, ".M") - !strchr(stem, '.'),
                             stem + 2, in_module);
    if (language == LANGUAGE_FORTRAN && islower((unsigned char)stem[0]) && stem[length - 1] == '_')
        return format_string("%.*s", (int)length - 1, stem);
    return language == LANGUAGE_ADA ? read_ada(stem) : copy_string(stem);
}

static const char *end_of_stem(const char *system_name)
{
    const char *from = gfortran_name(system_name);
    from = from ? from : system_name;
    return from + strcspn(from, ".@");
}

const char *demangle_suffix(const char *system_name, enum language language)
{
    const char *suffix = end_of_stem(system_name);
    /* These languages nest procedures freely, and gcc gives each nested one a number. */
    bool has_number = language != LANGUAGE_OTHER && suffix[0] && isdigit((unsigned char)suffix[1]);
    return has_number ? suffix + 1 + strspn(suffix + 1, "0123456789") : suffix;
}

static char *read_name(const char *system_name, enum language language, int options)
{
    /* Rust comes first, since its older names are valid C++ too. They have dots of their own. */
    const char *suffix = system_name + strcspn(system_name, "@");
    char *stem = format_string("%.*s", (int)(suffix - system_name), system_name);
    char *name = try_with(rust_demangle_callback, options, stem);
    if (!name) {
        stem[end_of_stem(system_name) - system_name] = '\0';
        suffix = demangle_suffix(system_name, language);
        name = read_stem(stem, language, options);
    }
    char *whole = name ? format_string("%s%s", name, suffix) : NULL;
    free(name);
    free(stem);
    return whole;
}

char *demangle_if_readable(const char *system_name, enum language language)
{
    return read_name(system_name, language, DMGL_ANSI);
}

char *demangle(const char *system_name)
{
    char *name = demangle_if_readable(system_name, LANGUAGE_OTHER);
    return name ? name : copy_string(system_name);
}

char *demangle_with_parameters(const char *system_name)
{
    char *name = read_name(system_name, LANGUAGE_OTHER, DMGL_ANSI | DMGL_PARAMS | DMGL_RET_DROP);
    return name ? name : copy_string(system_name);
}
