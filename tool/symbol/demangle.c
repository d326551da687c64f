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
static char *try_with(demangler *demangle_with, const char *stem, const char *suffix)
{
    struct name name;
    name.length = 0;
    if (setjmp(name.too_long) || !demangle_with(stem, DMGL_ANSI, append, &name))
        return NULL;
    return format_string("%.*s%s", (int)name.length, name.text, suffix);
}

char *demangle(const char *system_name)
{
    char *name = NULL;
    if (system_name[0] == '_' && (system_name[1] == 'Z' || system_name[1] == 'R')) {
        /* Rust comes first, since its older names are valid C++ too. */
        const char *plt = system_name + strcspn(system_name, "@");
        char *stem = format_string("%.*s", (int)(plt - system_name), system_name);
        name = try_with(rust_demangle_callback, stem, plt);
        size_t length = strcspn(stem, ".");
        stem[length] = '\0';
        if (!name)
            name = try_with(cplus_demangle_v3_callback, stem, system_name + length);
        free(stem);
    }
    return name ? name : copy_string(system_name);
}
