#include "libmcount/module/symbols.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/text.h"
#include "libmcount/module/dynamic.h"

enum { SYMBOL_SHIFT = sizeof(void *) == 8 ? 32 : 8, VERSION_IS_OLD = 0x8000 };

struct gnu_hash {
    uint32_t bucket_count, first_symbol, filter_words, filter_shift;
    uintptr_t filter[];
};

struct plain_hash {
    uint32_t bucket_count, symbol_count;
    uint32_t buckets[];
};

static void *table_in(const struct link_map *file, long tag)
{
    return dynamic_table(file->l_ld, tag, file->l_addr);
}

static const uint32_t *buckets_of(const struct gnu_hash *table)
{
    return (const void *)(table->filter + table->filter_words);
}

/* Each of these two gives the index that follows `index` among the symbols that may have this
 * name. 0 stands before the first and after the last. */

static uint32_t follow_gnu(const struct gnu_hash *table, const char *name, uint32_t index)
{
    const uint32_t *buckets = buckets_of(table);
    if (index)
        return buckets[table->bucket_count + index - table->first_symbol] & 1 ? 0 : index + 1;
    uint32_t hash = 5381;
    for (; *name; name++)
        hash = hash * 33 + (unsigned char)*name;
    return table->bucket_count ? buckets[hash % table->bucket_count] : 0;
}

static uint32_t follow_plain(const struct plain_hash *table, const char *name, uint32_t index)
{
    if (index)
        return table->buckets[table->bucket_count + index];
    uint32_t hash = 0;
    for (; *name; name++) {
        hash = hash * 16 + (unsigned char)*name;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0xfffffff;
    }
    return table->bucket_count ? table->buckets[hash % table->bucket_count] : 0;
}

/* DT_GNU_HASH has no count, but the chain that starts last ends with the last symbol. */
static size_t count_symbols(const struct link_map *file)
{
    const struct plain_hash *plain = table_in(file, DT_HASH);
    const struct gnu_hash *gnu = table_in(file, DT_GNU_HASH);
    if (plain || !gnu)
        return plain ? plain->symbol_count : 0;
    uint32_t last = 0;
    for (size_t i = 0; i < gnu->bucket_count; i++)
        last = buckets_of(gnu)[i] > last ? buckets_of(gnu)[i] : last;
    while (last && follow_gnu(gnu, "", last))
        last++;
    return last ? last + 1 : gnu->first_symbol;
}

struct symbols symbols_of(const struct link_map *file)
{
    ElfW(Sym) *first = table_in(file, DT_SYMTAB);
    return (struct symbols){first, first ? first + count_symbols(file) : NULL,
                            table_in(file, DT_STRTAB)};
}

static bool is_definition(const ElfW(Sym) *symbol)
{
    return symbol->st_shndx != SHN_UNDEF && ELF32_ST_BIND(symbol->st_info) != STB_LOCAL;
}

bool symbols_is_function(const ElfW(Sym) *symbol)
{
    return is_definition(symbol) && ELF32_ST_TYPE(symbol->st_info) == STT_FUNC;
}

ElfW(Sym) *symbols_next(const struct link_map *file, const char *name, const ElfW(Sym) *previous)
{
    ElfW(Sym) *symbols = table_in(file, DT_SYMTAB);
    const char *names = table_in(file, DT_STRTAB);
    const struct gnu_hash *gnu = table_in(file, DT_GNU_HASH);
    const struct plain_hash *plain = gnu ? NULL : table_in(file, DT_HASH);
    if (!symbols || !names || (!gnu && !plain))
        return NULL;
    uint32_t index = previous ? (uint32_t)(previous - symbols) : 0;
    while ((index = gnu ? follow_gnu(gnu, name, index) : follow_plain(plain, name, index)))
        if (is_definition(&symbols[index]) && text_equal(names + symbols[index].st_name, name))
            return &symbols[index];
    return NULL;
}

void *symbols_address(const struct link_map *file, const char *name)
{
    for (const ElfW(Sym) *symbol = NULL; (symbol = symbols_next(file, name, symbol));) {
        const ElfW(Sym) *symbols = table_in(file, DT_SYMTAB);
        const uint16_t *versions = table_in(file, DT_VERSYM);
        if (!versions || !(versions[symbol - symbols] & VERSION_IS_OLD))
            return ELF32_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC
                       ? NULL
                       : (void *)(file->l_addr + symbol->st_value);
    }
    return NULL;
}

void symbols_visit_references(const struct link_map *file,
                              void (*visit)(const struct reference *, void *context), void *context)
{
    static const long tags[][2] = {
        {DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}, {DT_REL, DT_RELSZ}};
    const ElfW(Sym) *symbols = table_in(file, DT_SYMTAB);
    const char *names = table_in(file, DT_STRTAB);
    for (size_t i = 0; symbols && names && i < COUNT_OF(tags); i++) {
        bool is_call = tags[i][0] == DT_JMPREL;
        long kind = is_call ? (long)dynamic_value(file->l_ld, DT_PLTREL) : tags[i][0];
        size_t step = kind == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
        const char *table = table_in(file, tags[i][0]);
        size_t size = table ? dynamic_value(file->l_ld, tags[i][1]) : 0;
        for (size_t at = 0; at < size; at += step) {
            const ElfW(Rel) *relocation = (const void *)(table + at);
            const ElfW(Sym) *symbol = &symbols[relocation->r_info >> SYMBOL_SHIFT];
            if (symbol != symbols)
                visit(&(struct reference){file, symbol, names + symbol->st_name,
                                          (uintptr_t *)(file->l_addr + relocation->r_offset),
                                          is_call},
                      context);
        }
    }
}

bool symbols_is_hook(const char *name)
{
    return text_equal(name, "mcount") || text_equal(name, "_mcount") ||
           text_equal(name, "__fentry__") || text_equal(name, "__gnu_mcount_nc");
}
