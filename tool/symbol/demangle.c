#include "tool/symbol/demangle.h"

#include "tool/base/iberty.h"
#include "tool/base/memory.h"

#include <setjmp.h>
#include <string.h>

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
static char *try_with(demangler *demangle_with, int options, const char *stem, const char *suffix)
{
    struct name name;
    name.length = 0;
    if (setjmp(name.too_long) || !demangle_with(stem, options, append, &name))
        return NULL;
    return format_string("%.*s%s", (int)name.length, name.text, suffix);
}

static char *read_name(const char *system_name, int options)
{
    if (system_name[0] != '_' || (system_name[1] != 'Z' && system_name[1] != 'R'))
        return copy_string(system_name);
    /* Rust comes first, since its older names are valid C++ too. */
    const char *plt = system_name + strcspn(system_name, "@");
    char *stem = format_string("%.*s", (int)(plt - system_name), system_name);
    char *name = try_with(rust_demangle_callback, options, stem, plt);
    size_t length = strcspn(stem, ".");
    stem[length] = '\0';
    if (!name)
        name = try_with(cplus_demangle_v3_callback, options, stem, system_name + length);
    free(stem);
    return name;
}

char *demangle_if_readable(const char *system_name)
{
    return read_name(system_name, DMGL_ANSI);
}

char *demangle(const char *system_name)
{
    char *name = demangle_if_readable(system_name);
    return name ? name : copy_string(system_name);
}

char *demangle_with_parameters(const char *system_name)
{
    char *name = read_name(system_name, DMGL_ANSI | DMGL_PARAMS | DMGL_RET_DROP);
    return name ? name : copy_string(system_name);
}
