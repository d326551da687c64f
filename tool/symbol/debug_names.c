#include "tool/symbol/debug_names.h"

#include "tool/base/text.h"

#include <dwarf.h>
#include <string.h>

enum { MOST_REFERENCES = 16, MOST_QUALIFIERS = 64 };

bool debug_reference(Dwarf_Die *entry, unsigned name, Dwarf_Die *target)
{
    Dwarf_Attribute attribute;
    if (!dwarf_attr(entry, name, &attribute))
        return false;
    /* Some versions of libdw look for the standard form's target in the wrong file. */
    if (attribute.form == DW_FORM_ref_sup4)
        attribute.form = DW_FORM_GNU_ref_alt;
    return dwarf_formref_die(&attribute, target);
}

static Dwarf_Die follow(Dwarf_Die entry, unsigned reference)
{
    Dwarf_Die next;
    for (int i = 0; i < MOST_REFERENCES && debug_reference(&entry, reference, &next); i++)
        entry = next;
    return entry;
}

/* dwarf_attr_integrate(), but with debug_reference(). */
static Dwarf_Attribute *inherited_attribute(Dwarf_Die *entry, unsigned name, Dwarf_Attribute *value)
{
    Dwarf_Die holder = *entry;
    Dwarf_Die next;
    for (int i = 0; i < MOST_REFERENCES && !dwarf_hasattr(&holder, name) &&
                    (debug_reference(&holder, DW_AT_abstract_origin, &next) ||
                     debug_reference(&holder, DW_AT_specification, &next));
         i++)
        holder = next;
    return dwarf_attr_integrate(&holder, name, value);
}

static const char *string_attribute(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(inherited_attribute(entry, name, &attribute));
}

/* Takes out "." and "folder/..", so that a header has one name in all the units that use it. */
static char *normalize_path(char *path)
{
    char *start = path + (path[0] == '/');
    char *floor = start; /* a ".." removes nothing before this */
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
        ARRAY_ADD(names->files, keys_intern_and_free(&names->strings, normalize_path(path)));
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
    /* The number indexes the files of the attribute's unit, which may not be the entry's unit. */
    if (dwarf_formudata(inherited_attribute(entry, attribute, &value), &number) != 0 ||
        !dwarf_cu_die(value.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (number == 0 && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return "";
    return debug_path(names, &unit, dwarf_filesrc(files, number, NULL, NULL));
}

uint32_t debug_line_attribute(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute value;
    Dwarf_Word line;
    return dwarf_formudata(inherited_attribute(entry, attribute, &value), &line) == 0
               ? (uint32_t)line
               : 0;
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

static bool is_type(Dwarf_Die *entry)
{
    int tag = dwarf_tag(entry);
    return tag == DW_TAG_class_type || tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}

static bool is_call_of_lambda(Dwarf_Die *function)
{
    const char *name = string_attribute(function, DW_AT_name);
    return name && text_starts_with(name, "operator()") &&
           dwarf_hasattr(function, DW_AT_artificial);
}

/* gcc describes a lambda as an unnamed type with an artificial operator() or a ~<lambda>. */
static bool is_lambda(Dwarf_Die *type)
{
    Dwarf_Die member;
    for (int end = dwarf_child(type, &member); !end; end = dwarf_siblingof(&member, &member)) {
        const char *name = string_attribute(&member, DW_AT_name);
        if (is_call_of_lambda(&member) || (name && strcmp(name, "~<lambda>") == 0))
            return true;
    }
    return false;
}

static bool comes_before(Dwarf_Die *a, Dwarf_Die *b)
{
    static const unsigned attributes[] = {DW_AT_decl_line, DW_AT_decl_column};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        uint32_t first = debug_line_attribute(a, attributes[i]);
        uint32_t second = debug_line_attribute(b, attributes[i]);
        if (first != second)
            return first < second;
    }
    return dwarf_dieoffset(a) < dwarf_dieoffset(b);
}

/* How many of the unnamed types in a scope and its blocks are of the kind of `type`, and before it
 * in the source. */
static unsigned count_before(Dwarf_Die *scope, Dwarf_Die *type, bool lambdas, int depth)
{
    unsigned count = 0;
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end; end = dwarf_siblingof(&child, &child))
        if (dwarf_tag(&child) == DW_TAG_lexical_block && depth < MOST_QUALIFIERS)
            count += count_before(&child, type, lambdas, depth + 1);
        else if (is_type(&child) && !string_attribute(&child, DW_AT_name))
            count += is_lambda(&child) == lambdas && comes_before(&child, type);
    return count;
}

/* Returns, for free(), what a namespace or a type within `outer` is called; NULL for a block. */
static char *qualifier_of(Dwarf_Die *scope, Dwarf_Die *outer)
{
    const char *name = string_attribute(scope, DW_AT_name);
    if (dwarf_tag(scope) == DW_TAG_namespace)
        return copy_string(name ? name : "(anonymous namespace)");
    if (name && (is_type(scope) || dwarf_tag(scope) == DW_TAG_module))
        return copy_string(name);
    if (!is_type(scope))
        return NULL;
    bool lambdas = is_lambda(scope);
    return format_string("{%s#%u}", lambdas ? "lambda" : "unnamed type",
                         1 + count_before(outer, scope, lambdas, 0));
}

/* The entries around `entry`: the unit first, and its parent last. */
struct ancestry {
    Dwarf_Die scopes[MOST_QUALIFIERS];
    size_t count;
};

static void find_ancestry(Dwarf_Die *entry, struct ancestry *ancestry)
{
    Dwarf_Off offset = dwarf_dieoffset(entry);
    Dwarf_Die scope;
    ancestry->count = 0;
    if (!dwarf_diecu(entry, &scope, NULL, NULL))
        return;
    do
        ancestry->scopes[ancestry->count++] = scope;
    while (ancestry->count < MOST_QUALIFIERS && enter(&scope, offset) &&
           dwarf_dieoffset(&scope) != offset);
}

static const char *name_of(struct debug_names *names, Dwarf_Die *function, int depth);

/* The name with its namespaces and types, back to the unit or to the function that it is in. */
static const char *qualified_name(struct debug_names *names, Dwarf_Die *declaration,
                                  const char *name, int depth)
{
    struct ancestry ancestry;
    find_ancestry(declaration, &ancestry);
    char *whole = copy_string(name);
    bool is_complete = depth == MOST_REFERENCES;
    for (size_t i = ancestry.count; i-- > 1 && !is_complete;) {
        Dwarf_Die *scope = &ancestry.scopes[i];
        Dwarf_Die *outer = scope - 1;
        while (outer > ancestry.scopes && dwarf_tag(outer) == DW_TAG_lexical_block)
            outer--;
        is_complete = dwarf_tag(scope) == DW_TAG_subprogram;
        char *qualifier = is_complete ? copy_string(name_of(names, scope, depth + 1))
                                      : qualifier_of(scope, outer);
        if (qualifier) {
            char *longer = format_string("%s::%s", qualifier, whole);
            free(whole);
            whole = longer;
        }
        free(qualifier);
    }
    return keys_intern_and_free(&names->strings, whole);
}

static int language_code(Dwarf_Die *entry)
{
    Dwarf_Die unit;
    return dwarf_diecu(entry, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
}

static bool is_c_plus_plus(Dwarf_Die *entry)
{
    int language = language_code(entry);
    return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
           language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
}

static enum language language_of(Dwarf_Die *entry)
{
    switch (language_code(entry)) {
    case DW_LANG_Fortran77:
    case DW_LANG_Fortran90:
    case DW_LANG_Fortran95:
    case DW_LANG_Fortran03:
    case DW_LANG_Fortran08: return LANGUAGE_FORTRAN;
    case DW_LANG_Ada83:
    case DW_LANG_Ada95: return LANGUAGE_ADA;
    default: return LANGUAGE_OTHER;
    }
}

static const char *linkage_name(Dwarf_Die *entry)
{
    const char *linkage = string_attribute(entry, DW_AT_linkage_name);
    if (!linkage)
        linkage = string_attribute(entry, DW_AT_MIPS_linkage_name);
    bool is_inner_alias = /* glibc calls its own functions by such aliases */
        linkage && text_starts_with(linkage, "__GI_") && string_attribute(entry, DW_AT_name);
    return is_inner_alias ? NULL : linkage;
}

static Dwarf_Die declaration_of(Dwarf_Die *function)
{
    return follow(follow(*function, DW_AT_abstract_origin), DW_AT_specification);
}

static const char *name_of(struct debug_names *names, Dwarf_Die *function, int depth)
{
    const char *linkage = linkage_name(function);
    const char *name = string_attribute(function, DW_AT_name);
    Dwarf_Die declaration = declaration_of(function);
    enum language language = language_of(&declaration);
    /* A name with a dot is one that the compiler made up, as for an OpenMP region. */
    if (language == LANGUAGE_FORTRAN && name && !strchr(name, '.'))
        return qualified_name(names, &declaration, name, depth);
    const char *mangled = linkage || language == LANGUAGE_OTHER ? linkage : name;
    char *demangled = mangled ? demangle_if_readable(mangled, language) : NULL;
    if (demangled)
        return keys_intern_and_free(&names->strings, demangled);
    if (!name)
        return linkage ? linkage : "?";
    /* gcc gives no linkage name to a C++ function that is private to its unit. */
    bool has_scope =
        linkage || (is_c_plus_plus(&declaration) && !dwarf_hasattr(&declaration, DW_AT_external));
    return has_scope ? qualified_name(names, &declaration, name, depth) : name;
}

/* Returns the entry with the function's file and line. For a lambda, gcc puts those on its type. */
static Dwarf_Die placed_entry(Dwarf_Die *function)
{
    Dwarf_Die declaration = declaration_of(function);
    if (inherited_attribute(function, DW_AT_decl_line, &(Dwarf_Attribute){0}) ||
        !is_call_of_lambda(&declaration))
        return *function;
    struct ancestry ancestry;
    find_ancestry(&declaration, &ancestry);
    return ancestry.count > 1 ? ancestry.scopes[ancestry.count - 1] : *function;
}

static struct source_function describe(struct debug_names *names, Dwarf_Die *entry)
{
    const char *name = name_of(names, entry, 0);
    const char *linkage = linkage_name(entry);
    Dwarf_Die placed = placed_entry(entry);
    return (struct source_function){
        name, linkage ? linkage : name, debug_file_attribute(names, &placed, DW_AT_decl_file),
        debug_line_attribute(&placed, DW_AT_decl_line), language_of(entry)};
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
