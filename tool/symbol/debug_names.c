#include "tool/symbol/debug_names.h"

#include "tool/base/text.h"
#include "tool/symbol/demangle.h"

#include <dwarf.h>
#include <string.h>

enum { MOST_REFERENCES = 16, MOST_QUALIFIERS = 64 };

static const char *keep(struct debug_names *names, char *text)
{
    const char *kept = keys_intern(&names->strings, text);
    free(text);
    return kept;
}

static const char *string_attribute(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

/* Takes out "." and "folder/..", so that a header has one name in all the units that use it. */
static char *tidy(char *path)
{
    char *start = path + (path[0] == '/');
    char *floor = start; /* what is before this cannot be taken back */
    char *end = start;
    for (const char *part = start; *part;) {
        size_t length = strcspn(part, "/");
        size_t whole = length + (part[length] == '/');
        bool is_up = length == 2 && text_starts_with(part, "..");
        if (is_up && end > floor) {
            for (end--; end > floor && end[-1] != '/';)
                end--;
        } else if (length > 1 || (length == 1 && part[0] != '.')) {
            end = (char *)memmove(end, part, whole) + whole;
            floor = is_up ? end : floor;
        }
        part += whole;
    }
    *end = '\0';
    return path;
}

const char *debug_path(struct debug_names *names, Dwarf_Die *unit, const char *file)
{
    if (!file)
        return "";
    uint32_t number = keys_add(&names->file_keys, &file, sizeof file);
    if (number == names->files.count) {
        const char *folder = string_attribute(unit, DW_AT_comp_dir);
        bool is_whole = file[0] == '/' || !folder || text_starts_with(file, folder);
        char *path = is_whole ? copy_string(file) : format_string("%s/%s", folder, file);
        ARRAY_ADD(names->files, keep(names, tidy(path)));
    }
    return names->files.items[number];
}

const char *debug_file_attribute(struct debug_names *names, Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute value;
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    /* The number is in the table of the unit that has the attribute, which may not be the entry's.
     */
    if (dwarf_formudata(dwarf_attr_integrate(entry, attribute, &value), &number) != 0 ||
        !dwarf_cu_die(value.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (number == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return "";
    return debug_path(names, &unit, dwarf_filesrc(files, number, NULL, NULL));
}

uint32_t debug_line_attribute(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute value;
    Dwarf_Word line;
    return dwarf_formudata(dwarf_attr_integrate(entry, attribute, &value), &line) == 0
               ? (uint32_t)line
               : 0;
}

static Dwarf_Die follow(Dwarf_Die entry, unsigned reference)
{
    Dwarf_Attribute attribute;
    Dwarf_Die next;
    for (int i = 0;
         i < MOST_REFERENCES && dwarf_formref_die(dwarf_attr(&entry, reference, &attribute), &next);
         i++)
        entry = next;
    return entry;
}

/* Moves `scope` to its child that is, or holds, the entry at `offset`. */
static bool enter(Dwarf_Die *scope, Dwarf_Off offset)
{
    Dwarf_Die child;
    if (dwarf_child(scope, &child) != 0)
        return false;
    do
        *scope = child;
    while (dwarf_siblingof(scope, &child) == 0 && dwarf_dieoffset(&child) <= offset);
    return true;
}

static const char *qualifier_of(Dwarf_Die *scope)
{
    const char *name = dwarf_diename(scope);
    switch (dwarf_tag(scope)) {
    case DW_TAG_namespace: return name ? name : "(anonymous namespace)";
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type: return name ? name : "{unnamed type}";
    case DW_TAG_subprogram: return name;
    default: return NULL;
    }
}

static bool is_c_plus_plus(Dwarf_Die *unit)
{
    int language = dwarf_srclang(unit);
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

/* gcc gives no linkage name to a C++ function that is private to its unit. */
static const char *qualified_name(struct debug_names *names, Dwarf_Die *function, const char *name)
{
    Dwarf_Die declaration = follow(*function, DW_AT_specification);
    Dwarf_Off offset = dwarf_dieoffset(&declaration);
    Dwarf_Die scope;
    if (!dwarf_diecu(&declaration, &scope, NULL, NULL) || !is_c_plus_plus(&scope) ||
        dwarf_hasattr(&declaration, DW_AT_external))
        return name;
    char *prefix = copy_string("");
    for (int i = 0;
         i < MOST_QUALIFIERS && enter(&scope, offset) && dwarf_dieoffset(&scope) != offset; i++) {
        const char *qualifier = qualifier_of(&scope);
        if (qualifier) {
            char *longer = format_string("%s%s::", prefix, qualifier);
            free(prefix);
            prefix = longer;
        }
    }
    char *whole = format_string("%s%s", prefix, name);
    free(prefix);
    return keep(names, whole);
}

static struct source_function describe(struct debug_names *names, Dwarf_Die *entry)
{
    const char *name = string_attribute(entry, DW_AT_name);
    const char *linkage = string_attribute(entry, DW_AT_linkage_name);
    if (!linkage)
        linkage = string_attribute(entry, DW_AT_MIPS_linkage_name);
    if (linkage && name && text_starts_with(linkage, "__GI_")) /* glibc's inner aliases */
        linkage = NULL;
    struct source_function function = {
        .name = linkage ? keep(names, demangle(linkage))
                        : qualified_name(names, entry, name ? name : "?"),
        .file = debug_file_attribute(names, entry, DW_AT_decl_file),
        .line = debug_line_attribute(entry, DW_AT_decl_line),
    };
    function.system_name = linkage ? linkage : function.name;
    return function;
}

struct source_function debug_function(struct debug_names *names, Dwarf_Die *entry)
{
    Dwarf_Die origin = follow(*entry, DW_AT_abstract_origin);
    uint32_t number = keys_add(&names->function_keys, &origin.addr, sizeof origin.addr);
    if (number == names->functions.count) {
        struct source_function function = describe(names, &origin);
        ARRAY_ADD(names->functions, function);
    }
    return names->functions.items[number];
}

void debug_names_free(struct debug_names *names)
{
    keys_free(&names->strings);
    keys_free(&names->function_keys);
    keys_free(&names->file_keys);
    free(names->functions.items);
    free(names->files.items);
}
