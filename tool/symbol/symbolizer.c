#include "tool/symbol/symbolizer.h"

#include "tool/base/iberty.h"
#include "tool/model/build.h"
#include "tool/symbol/debug_file.h"
#include "tool/symbol/emitted.h"
#include "tool/symbol/unwind_index.h"

#include <inttypes.h>
#include <string.h>

/* Caches the function last found for a symbol, since nearly all its addresses give the same. */
struct known_function {
    const char *file; /* NULL until it is known */
    uint32_t line;
    uint32_t number;
};

/* The result of looking for one module's binary. */
struct attempt {
    struct search_result *search; /* NULL until it is made */
    struct source *source;        /* NULL if it failed */
    bool is_explained;
    struct known_function *functions; /* by symbol */
};

struct symbolizer {
    struct profile *profile;
    struct binaries *binaries;
    ARRAY(struct source *) sources;
    ARRAY(struct attempt) attempts; /* by module */
    struct keys addresses;
    struct objalloc *memory;      /* for the chains, which never move */
    ARRAY(struct stack) chain_of; /* by address */
    ARRAY(uint32_t) frames;       /* the chain being made */
};

struct symbolizer *symbolizer_new(struct profile *profile, struct binaries *binaries)
{
    struct symbolizer *symbolizer = allocate(1, sizeof *symbolizer);
    symbolizer->profile = profile;
    symbolizer->binaries = binaries;
    symbolizer->memory = objalloc_create();
    if (!symbolizer->memory)
        out_of_memory();
    return symbolizer;
}

void symbolizer_free(struct symbolizer *symbolizer)
{
    for (size_t i = 0; i < symbolizer->sources.count; i++) {
        struct source *source = symbolizer->sources.items[i];
        source_map_free(source->map);
        symbols_free(&source->symbols);
        free(source);
    }
    for (size_t i = 0; i < symbolizer->attempts.count; i++) {
        free(symbolizer->attempts.items[i].search);
        free(symbolizer->attempts.items[i].functions);
    }
    free(symbolizer->sources.items);
    free(symbolizer->attempts.items);
    keys_free(&symbolizer->addresses);
    objalloc_free(symbolizer->memory);
    free(symbolizer->chain_of.items);
    free(symbolizer->frames.items);
    free(symbolizer);
}

/* One binary may stand for several modules. */
static struct source *read_source(struct symbolizer *symbolizer, const struct search_result *search)
{
    for (size_t i = 0; i < symbolizer->sources.count; i++)
        if (symbolizer->sources.items[i]->binary == search->binary)
            return symbolizer->sources.items[i];
    struct source *source = allocate(1, sizeof *source);
    source->binary = search->binary;
    debug_file_read(search->binary, search->debug_path);
    symbols_read(&source->symbols, source->binary);
    source->map = source_map_new(source->binary);
    ARRAY_ADD(symbolizer->sources, source);
    return source;
}

static struct attempt *attempt_for(struct symbolizer *symbolizer, uint32_t module)
{
    while (symbolizer->attempts.count <= module)
        ARRAY_ADD(symbolizer->attempts, (struct attempt){0});
    struct attempt *attempt = &symbolizer->attempts.items[module];
    if (attempt->search)
        return attempt;
    attempt->search = allocate(1, sizeof *attempt->search);
    *attempt->search = binaries_find(symbolizer->binaries, symbolizer->profile, module);
    if (attempt->search->binary) {
        attempt->source = read_source(symbolizer, attempt->search);
        attempt->functions =
            allocate(attempt->source->symbols.list.count, sizeof *attempt->functions);
    }
    return attempt;
}

const struct source *symbolizer_source(struct symbolizer *symbolizer, uint32_t module,
                                       const struct search_result **search)
{
    const struct attempt *attempt = attempt_for(symbolizer, module);
    *search = attempt->search;
    return attempt->source;
}

static struct source *source_of(struct symbolizer *symbolizer, uint32_t module, bool is_quiet)
{
    struct attempt *attempt = attempt_for(symbolizer, module);
    if (attempt->search->verdict != BINARY_RIGHT && !attempt->is_explained && !is_quiet) {
        warn("%s: %s; %s", symbolizer->profile->modules.items[module].path,
             attempt->search->error.cause,
             attempt->source ? "its names may be wrong"
                             : "its functions have no names unless --exe gives the build that ran");
        attempt->is_explained = true;
    }
    return attempt->source;
}

static uint32_t add_function(struct symbolizer *symbolizer, uint32_t module,
                             struct source_function source)
{
    struct function function = {source.name, source.system_name, source.file, source.line,
                                module,      FUNCTION_NATIVE};
    return profile_add_function(symbolizer->profile, &function);
}

static uint32_t function_of_symbol(struct symbolizer *symbolizer, uint32_t module,
                                   const struct symbol *symbol,
                                   const struct source_function *described)
{
    const struct attempt *attempt = &symbolizer->attempts.items[module];
    struct known_function *known =
        &attempt->functions[symbol - attempt->source->symbols.list.items];
    if (known->file != described->file || known->line != described->line) {
        struct emitted emitted =
            emitted_function(attempt->source->map, &attempt->source->symbols, symbol, described);
        struct source_function source = {emitted.name, symbol->whole->name, emitted.place.file,
                                         emitted.place.line, described->language};
        *known = (struct known_function){described->file, described->line,
                                         add_function(symbolizer, module, source)};
        free(emitted.name);
    }
    return known->number;
}

/* `frame` has the address, and whether it is inlined. */
static void add_frame(struct symbolizer *symbolizer, struct frame frame, uint32_t function,
                      struct source_place place)
{
    frame.function = function;
    frame.file = place.line ? place.file : symbolizer->profile->functions.items[function].file;
    frame.line = place.line;
    ARRAY_ADD(symbolizer->frames, profile_add_frame(symbolizer->profile, &frame));
}

/* A waiter on a condition names a word inside it, so a variable that small gets no offset. */
char *symbolizer_variable(struct symbolizer *symbolizer, uint32_t module, uint64_t address,
                          uint64_t distance)
{
    enum { MOST_LOCK_BYTES = 56 };
    const struct source *source = source_of(symbolizer, module, true);
    if (!source || source->binary->code.count == 0)
        return NULL;
    const struct module *about = &symbolizer->profile->modules.items[module];
    uint64_t offset = address - about->start + about->offset;
    const struct segment *segment = source->binary->code.items;
    while (segment + 1 < source->binary->code.items + source->binary->code.count &&
           offset >= segment->offset + segment->size)
        segment++;
    uint64_t linked = segment->address - segment->offset + offset + distance;
    const struct variable *variable = EXTENTS_FIND(source->symbols.variables, linked);
    if (!variable)
        return NULL;
    char *name = demangle(variable->name);
    name[variable->name[0] == '_' ? strlen(name) : strcspn(name, ".@")] = '\0'; /* as in "lock.0" */
    if (linked == variable->extent.low ||
        variable->extent.high - variable->extent.low <= MOST_LOCK_BYTES)
        return name;
    char *longer = format_string("%s+%#" PRIx64, name, linked - variable->extent.low);
    free(name);
    return longer;
}

uint64_t source_linked_address(const struct source *source, const struct module *module,
                               uint64_t address)
{
    return binary_address_of(source->binary, address - module->start + module->offset);
}

uint64_t source_mapped_address(const struct source *source, const struct module *module,
                               uint64_t linked)
{
    return binary_offset_of(source->binary, linked) - module->offset + module->start;
}

static void add_frames(struct symbolizer *symbolizer, struct source *source, uint32_t number,
                       uint64_t address)
{
    uint64_t linked =
        source_linked_address(source, &symbolizer->profile->modules.items[number], address);
    struct source_place place = source_map_place(source->map, linked);
    struct source_function emitted = {.file = ""};
    for (uint32_t chain = source_map_range(source->map, linked).chain; chain != UNKNOWN_CHAIN;) {
        struct source_link link = source_map_link(source->map, chain);
        chain = link.outer;
        if (chain == UNKNOWN_CHAIN) {
            emitted = link.function;
        } else {
            add_frame(symbolizer, (struct frame){.address = address, .is_inlined = true},
                      add_function(symbolizer, number, link.function), place);
            place = link.call;
        }
    }

    const struct symbol *symbol = symbols_find(&source->symbols, linked);
    if (symbol || emitted.name) {
        add_frame(symbolizer, (struct frame){.address = address},
                  symbol ? function_of_symbol(symbolizer, number, symbol, &emitted)
                         : add_function(symbolizer, number, emitted),
                  place);
    } else {
        struct extent extent = {linked, linked};
        unwind_function_extent(source->binary, linked, &extent);
        ARRAY_ADD(symbolizer->frames,
                  profile_add_unnamed(symbolizer->profile, number, address, extent.low));
    }
}

static struct stack keep_frames(struct symbolizer *symbolizer)
{
    size_t size = symbolizer->frames.count * sizeof *symbolizer->frames.items;
    uint32_t *frames = objalloc_alloc(symbolizer->memory, size);
    if (!frames)
        out_of_memory();
    return (struct stack){memcpy(frames, symbolizer->frames.items, size), symbolizer->frames.count};
}

bool source_function_extent(const struct source *source, uint64_t linked, struct extent *extent)
{
    const struct symbol *symbol = symbols_find(&source->symbols, linked);
    if (!symbol || !symbol->has_size) /* an unsized symbol includes the padding after it */
        return unwind_function_extent(source->binary, linked, extent);
    *extent = symbol->extent;
    return true;
}

struct stack symbolizer_frames(struct symbolizer *symbolizer, uint32_t module, uint64_t address,
                               bool is_quiet)
{
    /* A mapping such as [vdso] has no file to read, so all of it counts as one function. */
    const char *path = symbolizer->profile->modules.items[module].path;
    struct source *source = path[0] == '[' ? NULL : source_of(symbolizer, module, is_quiet);
    if (!source && path[0] != '[')
        return (struct stack){NULL, 0};

    uint64_t key[] = {module, address};
    uint32_t number = keys_add(&symbolizer->addresses, key, sizeof key);
    if (number == symbolizer->chain_of.count) {
        symbolizer->frames.count = 0;
        if (source)
            add_frames(symbolizer, source, module, address);
        else
            add_frame(
                symbolizer, (struct frame){.address = address},
                add_function(symbolizer, module, (struct source_function){path, path, .file = ""}),
                (struct source_place){"", 0});
        ARRAY_ADD(symbolizer->chain_of, keep_frames(symbolizer));
        progress("naming addresses", number, 0);
    }
    return symbolizer->chain_of.items[number];
}
