#include "tool/base/output.h"
#include "tool/base/status.h"
#include "tool/base/text.h"
#include "tool/command/command.h"
#include "tool/symbol/code.h"
#include "tool/symbol/debug_file.h"
#include "tool/symbol/emitted.h"

#include <inttypes.h>

static void put_place(FILE *out, const char *before, const char *file, uint32_t line)
{
    if (!file[0] || line == 0)
        return;
    fputs(before, out);
    text_print(out, file);
    fprintf(out, ":%" PRIu32, line);
}

/* Prints the inlined functions, outermost first, each with the place that it was called from. */
static void put_chain(FILE *out, struct source_map *map, uint32_t chain)
{
    struct source_link link = source_map_link(map, chain);
    if (link.outer == UNKNOWN_CHAIN)
        return;
    put_chain(out, map, link.outer);
    fputs(" > ", out);
    text_print(out, link.function.name);
    put_place(out, " at ", text_file_name(link.call.file), link.call.line);
}

static struct emitted describe(struct source_map *map, const struct symbols *symbols,
                               const struct symbol *symbol)
{
    struct source_link link = {.outer = source_map_range(map, symbol->extent.low).chain};
    while (link.outer != UNKNOWN_CHAIN)
        link = source_map_link(map, link.outer);
    return emitted_function(map, symbols, symbol, &link.function);
}

static void put_function(FILE *out, struct source_map *map, const struct symbols *symbols,
                         const struct symbol *symbol, bool has_hook)
{
    struct emitted emitted = describe(map, symbols, symbol);
    char *name = emitted.name;
    fprintf(out, "%#" PRIx64 "-%#" PRIx64 "  %s  ", symbol->extent.low, symbol->extent.high,
            has_hook ? "hook" : "    ");
    text_print(out, name);
    put_place(out, "  ", emitted.place.file, emitted.place.line);
    fputc('\n', out);

    struct keys callees = {0};
    for (struct extent part = {.high = symbol->extent.low}; part.high < symbol->extent.high;) {
        struct source_range range = source_map_range(map, part.low = part.high);
        part.high = MIN(range.extent.high, symbol->extent.high);
        if (range.chain == UNKNOWN_CHAIN)
            continue;
        source_map_callees(map, part, &callees);
        if (source_map_link(map, range.chain).outer == UNKNOWN_CHAIN)
            continue;
        fprintf(out, "    %#" PRIx64 "-%#" PRIx64 "  ", part.low, part.high);
        text_print(out, name);
        put_chain(out, map, range.chain);
        fputc('\n', out);
    }
    for (uint32_t i = 0; i < callees.list.count; i++) {
        fputs("    calls ", out);
        text_print(out, keys_get(&callees, i));
        fputc('\n', out);
    }
    keys_free(&callees);
    free(name);
}

static int sources(int count, char **arguments)
{
    const struct command_option options[] = {OPTION_DEBUGINFOD, {0}};
    words paths = command_parse(&sources_command, options, count, arguments);
    if (paths.count != 1)
        command_misused(&sources_command, "expected one executable or library");
    const char *path = paths.items[0];
    struct error error;
    struct binary *binary = binary_open(path, &error);
    if (!binary)
        fatal("%s: %s", path, error.cause);
    debug_file_read(binary, NULL);
    struct symbols symbols;
    symbols_read(&symbols, binary);
    struct source_map *map = source_map_new(binary);

    FILE *out = output_open(NULL);
    size_t functions = 0;
    size_t hooked = 0;
    for (size_t i = 0; i < symbols.list.count; i++) {
        const struct symbol *symbol = &symbols.list.items[i];
        bool has_hook = symbols_has_hook(&symbols, binary, symbol);
        functions += !symbol->is_plt;
        hooked += has_hook;
        if (!symbol->is_plt)
            put_function(out, map, &symbols, symbol, has_hook);
        if (!status_is_terminal(out))
            progress("listing functions", i, symbols.list.count);
    }
    progress_end();
    fprintf(out, "%zu functions, %zu with the hook\n", functions, hooked);
    output_close(out);
    if (!binary->dwarf && !binary->has_unread_debug_data)
        warn("%s: no debug data, so no lines, inlined functions or callees; build it with -g%s",
             path, functions ? "" : " and do not strip it");
    if (binary->is_debug_only)
        warn("%s: a separate debug file has no code to find the hook in; name its binary", path);
    else if (!code_is_known(binary))
        warn("%s: calls of the hook cannot be found in code for this CPU", path);
    source_map_free(map);
    symbols_free(&symbols);
    binary_close(binary);
    free(paths.items);
    return 0;
}

const struct command sources_command = {
    .name = "sources",
    .summary = "show a binary's functions, what is inlined, and what has the hook",
    .usage = "BINARY",
    .description =
        "Shows the source map that names are taken from. Each function has its addresses,\n"
        "the word 'hook' if its calls are counted, and its place in the source. Below it\n"
        "are the ranges of code inlined there, and the callees that the debug data names,\n"
        "which it does in optimised code.\n",
    .example = "mcount sources ./a.out | grep -w hook",
    .run = sources,
};
