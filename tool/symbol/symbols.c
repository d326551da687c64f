#include "tool/symbol/symbols.h"

#include "tool/base/text.h"
#include "tool/symbol/code.h"

#include <string.h>

enum { MOST_PROLOGUE_BYTES = 512 };

/* A slot of the GOT, and the function that the loader puts there. */
struct slot {
    struct extent extent;
    const char *name;
};

typedef ARRAY(struct slot) slots;

static bool is_hook(const char *name)
{
    return !strcmp(name, "mcount") || !strcmp(name, "_mcount") || !strcmp(name, "__fentry__") ||
           !strcmp(name, "__gnu_mcount_nc");
}

/* Fortran and Ada are known by a source file's name, or by their run-time library's symbols. */
static enum language language_shown_by(const char *name, bool is_file)
{
    const char *ending = is_file ? strrchr(name, '.') : NULL;
    if (text_starts_with(name, "_gfortran_") || (ending && (ending[1] == 'f' || ending[1] == 'F') &&
                                                 !ending[2 + strspn(ending + 2, "03589")]))
        return LANGUAGE_FORTRAN;
    bool is_ada = text_starts_with(name, "__gnat_") || (ending && strcmp(ending, ".adb") == 0);
    return is_ada ? LANGUAGE_ADA : LANGUAGE_OTHER;
}

static void add_symbol(struct symbols *symbols, Elf *elf, const GElf_Sym *entry, const char *name,
                       const char *file, bool is_arm)
{
    int type = GELF_ST_TYPE(entry->st_info);
    bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
    if (type == STT_OBJECT && entry->st_size > 0 && entry->st_shndx != SHN_UNDEF)
        ARRAY_ADD(symbols->variables,
                  (struct variable){{entry->st_value, entry->st_value + entry->st_size}, name});
    /* Names such as $t and .L1 mark kinds of code and the assembler's labels. */
    if (!is_function && (type != STT_NOTYPE || name[0] == '$' || name[0] == '.'))
        return;
    GElf_Shdr section;
    if (entry->st_shndx == SHN_UNDEF || entry->st_shndx >= SHN_LORESERVE ||
        !gelf_getshdr(elf_getscn(elf, entry->st_shndx), &section) ||
        !(section.sh_flags & SHF_EXECINSTR))
        return;
    if (strchr(name, '@'))
        name = keys_intern_and_free(&symbols->names,
                                    format_string("%.*s", (int)strcspn(name, "@"), name));
    bool is_thumb = is_arm && is_function && (entry->st_value & 1);
    uint64_t low = entry->st_value - is_thumb;
    uint64_t high = entry->st_size ? low + entry->st_size : section.sh_addr + section.sh_size;
    if (is_hook(name))
        ARRAY_ADD(symbols->hooks, low);
    bool is_local = GELF_ST_BIND(entry->st_info) == STB_LOCAL;
    /* A hidden function is local only because the linker made it so. */
    bool is_static = is_local && GELF_ST_VISIBILITY(entry->st_other) == STV_DEFAULT;
    /* C++ makes its inline functions weak, but C only its aliases. */
    bool is_alias = type != STT_FUNC || is_hook(name) || strstr(name, ".localalias") ||
                    (GELF_ST_BIND(entry->st_info) == STB_WEAK && name[0] != '_');
    if (low < high)
        ARRAY_ADD(symbols->all, (struct symbol){{low, high},
                                                name,
                                                is_static ? file : "",
                                                .is_thumb = is_thumb,
                                                .is_local = is_local,
                                                .has_size = entry->st_size > 0,
                                                .is_alias = is_alias,
                                                .unit = is_static && file[0] ? symbols->units : 0});
}

/* False if the file has no such table. */
static bool read_table(struct symbols *symbols, Elf *elf, GElf_Word kind, bool is_arm)
{
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != kind)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Sym entry;
        const char *file = ""; /* an STT_FILE symbol precedes that file's local symbols */
        for (int i = 0; gelf_getsym(data, i, &entry); i++) {
            const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
            bool is_file = name && GELF_ST_TYPE(entry.st_info) == STT_FILE;
            file = is_file ? name : file;
            symbols->units += is_file;
            if (name && !symbols->language)
                symbols->language = language_shown_by(name, is_file);
            /* An unsized symbol ends at the next symbol, and .dynsym may lack that one. */
            if (name && name[0] && (entry.st_size > 0 || kind == SHT_SYMTAB))
                add_symbol(symbols, elf, &entry, name, file, is_arm);
        }
        return true;
    }
    return false;
}

static int best_name_first(const void *left, const void *right)
{
    const struct symbol *a = left;
    const struct symbol *b = right;
    if (a->extent.low != b->extent.low)
        return COMPARE(a->extent.low, b->extent.low);
    int orders[] = {
        COMPARE(b->has_size, a->has_size),
        COMPARE(strspn(a->name, "_"), strspn(b->name, "_")),
        COMPARE(a->is_local, b->is_local),
        COMPARE(strlen(a->name), strlen(b->name)),
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return strcmp(a->name, b->name);
}

/* Leaves the list in order, with no symbol inside another. */
static void sort_and_trim(struct symbols *symbols)
{
    struct symbol *list = symbols->list.items;
    sort(list, symbols->list.count, sizeof *list, best_name_first);
    size_t kept = 0;
    for (size_t i = 0; i < symbols->list.count; i++) {
        struct symbol *last = kept ? &list[kept - 1] : NULL;
        if (last && list[i].extent.low < last->extent.high) {
            bool is_inside = !list[i].has_size || list[i].extent.high <= last->extent.high;
            if (list[i].extent.low == last->extent.low || (last->has_size && is_inside))
                continue;
            last->extent.high = list[i].extent.low;
        }
        list[kept++] = list[i];
    }
    symbols->list.count = kept;
}

static uint32_t number_of(struct keys *keys, const char *text)
{
    return keys_add(keys, text, strlen(text));
}

/* Global functions are counted first, so that they keep their names. Two of them share a name only
 * as versions of one function. */
static void find_namesakes(struct symbols *symbols)
{
    size_t count = symbols->list.count;
    struct keys texts = {0};
    struct keys pairs = {0};
    uint32_t *name_uses = allocate(count, sizeof *name_uses);
    uint32_t *pair_uses = allocate(count, sizeof *pair_uses);
    for (size_t i = 0; i < count; i++)
        name_uses[number_of(&texts, symbols->list.items[i].name)]++;
    for (size_t i = 0; i < 2 * count; i++) {
        struct symbol *symbol = &symbols->list.items[i % count];
        if (symbol->is_local != (i >= count))
            continue;
        uint32_t name = number_of(&texts, symbol->name);
        symbol->has_namesake = name_uses[name] > 1;
        if (!symbol->has_namesake)
            continue;
        uint32_t pair[] = {name, number_of(&texts, symbol->file)};
        uint32_t before = pair_uses[keys_add(&pairs, pair, sizeof pair)]++;
        symbol->twins_before = symbol->is_local ? before : 0;
    }
    free(pair_uses);
    free(name_uses);
    keys_free(&pairs);
    keys_free(&texts);
}

/* The compiler moves unlikely code to NAME.cold or NAME.cold.N. NAME is a static function of the
 * same file, or else a global one. */
static void join_cold_parts(struct symbols *symbols)
{
    struct keys texts = {0};
    struct keys pairs = {0};
    uint64_t *starts = allocate(symbols->all.count, sizeof *starts);
    for (size_t i = 0; i < symbols->all.count; i++) {
        const struct symbol *symbol = &symbols->all.items[i];
        uint32_t pair[] = {number_of(&texts, symbol->name), symbol->unit};
        starts[keys_add(&pairs, pair, sizeof pair)] = symbol->extent.low;
    }
    for (size_t i = 0; i < symbols->list.count; i++) {
        struct symbol *part = &symbols->list.items[i];
        const char *suffix = strstr(part->name, ".cold");
        uint32_t name;
        uint32_t pair;
        bool has_whole =
            suffix && keys_find(&texts, part->name, (size_t)(suffix - part->name), &name) &&
            (keys_find(&pairs, (uint32_t[]){name, part->unit}, 2 * sizeof name, &pair) ||
             keys_find(&pairs, (uint32_t[]){name, 0}, 2 * sizeof name, &pair));
        const struct symbol *whole = has_whole ? symbols_find(symbols, starts[pair]) : NULL;
        part->whole = whole ? whole : part;
    }
    free(starts);
    keys_free(&pairs);
    keys_free(&texts);
}

static bool read_relocation(Elf_Data *data, GElf_Word kind, int number, GElf_Rela *relocation)
{
    GElf_Rel plain;
    if (kind == SHT_RELA)
        return gelf_getrela(data, number, relocation);
    if (!gelf_getrel(data, number, &plain))
        return false;
    *relocation = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

static void read_slots(struct symbols *symbols, Elf *elf, Elf_Scn *section, slots *found)
{
    GElf_Shdr header;
    GElf_Shdr table_header = {0};
    if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC) ||
        (header.sh_type != SHT_RELA && header.sh_type != SHT_REL))
        return;
    Elf_Data *data = elf_getdata(section, NULL);
    Elf_Scn *table = elf_getscn(elf, header.sh_link);
    gelf_getshdr(table, &table_header);
    GElf_Rela relocation;
    for (int i = 0; read_relocation(data, header.sh_type, i, &relocation); i++) {
        const char *name = NULL;
        GElf_Sym entry;
        if (GELF_R_SYM(relocation.r_info) == 0) { /* perhaps an ifunc, by its resolver */
            const struct symbol *resolver = symbols_find(symbols, (uint64_t)relocation.r_addend);
            name = resolver ? resolver->name : NULL;
        } else if (gelf_getsym(elf_getdata(table, NULL), (int)GELF_R_SYM(relocation.r_info),
                               &entry)) {
            name = elf_strptr(elf, table_header.sh_link, entry.st_name);
        }
        if (name && is_hook(name))
            ARRAY_ADD(symbols->hooks, relocation.r_offset);
        if (name)
            ARRAY_ADD(*found, (struct slot){{relocation.r_offset, relocation.r_offset + 1}, name});
    }
}

static void read_plt(struct symbols *symbols, const struct binary *binary, const char *section,
                     const slots *known)
{
    GElf_Shdr header;
    if (!binary_section(binary, section, &header))
        return;
    bool is_x86 = binary->header.e_machine == EM_X86_64 || binary->header.e_machine == EM_386;
    uint64_t entry_bytes = binary->header.e_machine == EM_ARM ? 12 : 16;
    if (is_x86 && strcmp(section, ".plt.got") == 0 && header.sh_entsize != 16)
        entry_bytes = 8;
    for (struct code code = code_at(binary, symbols->got, header.sh_addr);
         code.size > 0 && code.address - header.sh_addr < header.sh_size;
         code_advance(&code, is_x86 ? 1 : 4)) {
        const struct slot *slot = EXTENTS_FIND(*known, code_jump_slot(&code));
        if (!slot)
            continue;
        /* On x86 a landing pad may come before the jump. */
        uint64_t low = code.address - (is_x86 ? (code.address - header.sh_addr) % entry_bytes : 0);
        if (is_hook(slot->name))
            ARRAY_ADD(symbols->hooks, low);
        const char *name =
            keys_intern_and_free(&symbols->names, format_string("%s@plt", slot->name));
        ARRAY_ADD(
            symbols->list,
            (struct symbol){{low, low + entry_bytes}, name, "", .is_plt = true, .has_size = true});
    }
}

static void read_plts(struct symbols *symbols, const struct binary *binary)
{
    static const char *const sections[] = {".plt", ".plt.sec", ".plt.got", ".iplt"};
    GElf_Shdr got;
    if (binary_section(binary, ".got.plt", &got) || binary_section(binary, ".got", &got))
        symbols->got = got.sh_addr;
    slots known = {0};
    for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));)
        read_slots(symbols, binary->elf, section, &known);
    sort(known.items, known.count, sizeof *known.items, extent_compare);
    for (size_t i = 0; i < sizeof sections / sizeof(char *); i++)
        read_plt(symbols, binary, sections[i], &known);
    free(known.items);
}

void symbols_read(struct symbols *symbols, const struct binary *binary)
{
    *symbols = (struct symbols){0};
    bool is_arm = binary->header.e_machine == EM_ARM;
    if (!read_table(symbols, binary->debug_elf, SHT_SYMTAB, is_arm) &&
        !read_table(symbols, binary->elf, SHT_SYMTAB, is_arm)) {
        read_table(symbols, binary->mini_elf, SHT_SYMTAB, is_arm);
        read_table(symbols, binary->elf, SHT_DYNSYM, is_arm);
    }
    sort(symbols->all.items, symbols->all.count, sizeof(struct symbol), best_name_first);
    sort(symbols->variables.items, symbols->variables.count, sizeof(struct variable),
         extent_compare);
    for (size_t i = 0; i < symbols->all.count; i++)
        ARRAY_ADD(symbols->list, symbols->all.items[i]);
    sort_and_trim(symbols);
    read_plts(symbols, binary);
    sort_and_trim(symbols);
    find_namesakes(symbols);
    join_cold_parts(symbols);
}

void symbols_free(struct symbols *symbols)
{
    free(symbols->list.items);
    free(symbols->all.items);
    free(symbols->variables.items);
    free(symbols->hooks.items);
    keys_free(&symbols->names);
}

const struct symbol *symbols_find(const struct symbols *symbols, uint64_t address)
{
    return EXTENTS_FIND(symbols->list, address);
}

bool symbols_has_hook(const struct symbols *symbols, const struct binary *binary,
                      const struct symbol *symbol)
{
    if (symbol->is_plt || symbols->hooks.count == 0)
        return false;
    for (struct code code = code_at(binary, symbols->got, symbol->extent.low);
         code.size > 0 && code.address < symbol->extent.high &&
         code.address - symbol->extent.low < MOST_PROLOGUE_BYTES;
         code_advance(&code, 1)) {
        uint64_t target = code_call_target(&code, symbol->is_thumb);
        for (size_t i = 0; target && i < symbols->hooks.count; i++)
            if (target == symbols->hooks.items[i])
                return true;
    }
    return false;
}
