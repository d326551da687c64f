#include "tool/symbol/symbolizer.h"

#include "tool/base/iberty.h"
#include "tool/model/build.h"
#include "tool/symbol/debug_file.h"
#include "tool/symbol/emitted.h"
#include "tool/symbol/unwind_index.h"

#include <string.h>

/* A binary, with the symbols and source map that are read when an address in it is first named. */
struct source {
    struct binary *binary;
    const char *debug_path; /* of a separate debug file that the user named, or NULL */
    struct symbols symbols;
    struct source_map *map;
};

/* Caches the function last found for a symbol, since nearly all its addresses give the same. */
struct known_function {
    const char *file; /* NULL until it is known */
    uint32_t line;
    uint32_t number;
};

/* The result of looking for one module's binary. */
struct attempt {
    bool is_made;
    struct source *source;            /* NULL if it failed */
    char *warning;                    /* NULL once it has been printed */
    struct known_function *functions; /* by symbol */
};

struct symbolizer {
    struct profile *profile;
    ARRAY(struct source *) sources;
    size_t offered;                 /* how many of them, at the front, the user named */
    ARRAY(struct attempt) attempts; /* by module */
    struct keys addresses;
    struct objalloc *memory;      /* for the chains, which never move */
    ARRAY(struct stack) chain_of; /* by address */
    ARRAY(uint32_t) frames;       /* the chain being made */
};

struct symbolizer *symbolizer_new(struct profile *profile)
{
    struct symbolizer *symbolizer = allocate(1, sizeof *symbolizer);
    symbolizer->profile = profile;
    symbolizer->memory = objalloc_create();
    if (!symbolizer->memory)
        out_of_memory();
    return symbolizer;
}

void symbolizer_free(struct symbolizer *symbolizer)
{
    for (size_t i = 0; i < symbolizer->sources.count; i++) {
        struct source *source = symbolizer->sources.items[i];
        if (source->map)
            source_map_free(source->map);
        symbols_free(&source->symbols);
        binary_close(source->binary);
        free(source);
    }
    for (size_t i = 0; i < symbolizer->attempts.count; i++) {
        free(symbolizer->attempts.items[i].warning);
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

static struct source *add_source(struct symbolizer *symbolizer, struct binary *binary)
{
    struct source *source = allocate(1, sizeof *source);
    source->binary = binary;
    ARRAY_ADD(symbolizer->sources, source);
    return source;
}

void symbolizer_offer(struct symbolizer *symbolizer, struct binary *binary)
{
    add_source(symbolizer, binary);
    symbolizer->offered++;
}

static struct source *find_offered(const struct symbolizer *symbolizer, uint32_t number)
{
    const struct module *module = &symbolizer->profile->modules.items[number];
    for (size_t i = 0; i < symbolizer->offered; i++) {
        const struct binary *binary = symbolizer->sources.items[i]->binary;
        if (strcmp(binary->build_id, module->build_id) == 0 &&
            (module->build_id[0] || strcmp(binary->path, module->path) == 0))
            return symbolizer->sources.items[i];
    }
    bool is_nameless_program = number == symbolizer->profile->executable && !module->build_id[0];
    return is_nameless_program && symbolizer->offered ? symbolizer->sources.items[0] : NULL;
}

static struct attempt find_binary(struct symbolizer *symbolizer, uint32_t number)
{
    const struct profile *profile = symbolizer->profile;
    const struct module *module = &profile->modules.items[number];
    struct attempt attempt = {.is_made = true, .source = find_offered(symbolizer, number)};
    const struct binary *offered = attempt.source ? attempt.source->binary : NULL;
    /* A profile.proto's addresses are offsets in the binary, which a debug file does not have. */
    if (offered && (!offered->is_debug_only || strcmp(offered->path, module->path) == 0))
        return attempt;
    attempt.source = NULL;

    struct error error;
    struct binary *binary = binary_open(module->path, &error);
    if (binary && module->build_id[0] && strcasecmp(binary->build_id, module->build_id) != 0) {
        error_set(&error, "rebuilt since the profile was made, and so not used");
        binary_close(binary);
        binary = NULL;
    }
    if (!binary) {
        attempt.warning = format_string(
            "%s: %s; its functions have no names unless --exe gives the build that ran",
            module->path, error.cause);
        return attempt;
    }
    if (!module->build_id[0] && profile->start_ns && binary->modified_ns > profile->end_ns)
        attempt.warning = format_string(
            "%s: newer than the profile, which has no build id for it; its names may be wrong",
            module->path);
    attempt.source = add_source(symbolizer, binary);
    attempt.source->debug_path = offered && module->build_id[0] ? offered->path : NULL;
    return attempt;
}

static struct source *source_of(struct symbolizer *symbolizer, uint32_t module, bool is_quiet)
{
    while (symbolizer->attempts.count <= module)
        ARRAY_ADD(symbolizer->attempts, (struct attempt){0});
    struct attempt *attempt = &symbolizer->attempts.items[module];
    if (!attempt->is_made)
        *attempt = find_binary(symbolizer, module);
    if (attempt->warning && !is_quiet) {
        warn("%s", attempt->warning);
        free(attempt->warning);
        attempt->warning = NULL;
    }
    struct source *source = attempt->source;
    if (source && !source->map) {
        debug_file_read(source->binary, source->debug_path);
        symbols_read(&source->symbols, source->binary);
        source->map = source_map_new(source->binary);
    }
    if (source && !attempt->functions)
        attempt->functions = allocate(source->symbols.list.count, sizeof *attempt->functions);
    return source;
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
        struct emitted emitted = emitted_function(attempt->source->map, symbol, described);
        struct source_function source = {emitted.name, symbol->name, emitted.place.file,
                                         emitted.place.line};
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

static uint64_t linked_address(const struct symbolizer *symbolizer, const struct source *source,
                               uint32_t number, uint64_t address)
{
    const struct module *module = &symbolizer->profile->modules.items[number];
    return binary_address_of(source->binary, address - module->start + module->offset);
}

static void add_frames(struct symbolizer *symbolizer, struct source *source, uint32_t number,
                       uint64_t address)
{
    uint64_t linked = linked_address(symbolizer, source, number, address);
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
        uint64_t start = linked;
        unwind_function_start(source->binary, linked, &start);
        ARRAY_ADD(symbolizer->frames,
                  profile_add_unnamed(symbolizer->profile, number, address, start));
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

bool symbolizer_function_start(struct symbolizer *symbolizer, uint32_t module, uint64_t address,
                               uint64_t *start)
{
    const struct source *source = source_of(symbolizer, module, true);
    if (!source)
        return false;
    uint64_t linked = linked_address(symbolizer, source, module, address);
    const struct symbol *symbol = symbols_find(&source->symbols, linked);
    if (!symbol || !symbol->has_size) /* an unsized symbol includes the padding after it */
        return unwind_function_start(source->binary, linked, start);
    *start = symbol->extent.low;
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
            add_frame(symbolizer, (struct frame){.address = address},
                      add_function(symbolizer, module, (struct source_function){path, path, "", 0}),
                      (struct source_place){"", 0});
        ARRAY_ADD(symbolizer->chain_of, keep_frames(symbolizer));
        progress("naming addresses", number, 0);
    }
    return symbolizer->chain_of.items[number];
}
