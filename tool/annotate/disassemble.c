#include "tool/annotate/disassemble.h"

#include "tool/base/subprocess.h"
#include "tool/base/text.h"

#include <inttypes.h>
#include <string.h>

enum { MNEMONIC_COLUMNS = 7 };

/* The cross binutils for a CPU, as Debian names them. */
static const char *cross_objdump(const struct binary *binary)
{
    switch (binary->header.e_machine) {
    case EM_X86_64: return "x86_64-linux-gnu-objdump";
    case EM_386: return "i686-linux-gnu-objdump";
    case EM_AARCH64: return "aarch64-linux-gnu-objdump";
    case EM_ARM: return "arm-linux-gnueabihf-objdump";
    case EM_RISCV: return "riscv64-linux-gnu-objdump";
    default: return NULL;
    }
}

/* objdump tells Thumb from ARM by symbols. Without them, the entry point is the best sign. */
static bool needs_thumb_option(const struct source *source, uint64_t address)
{
    const struct binary *binary = source->binary;
    const struct symbol *symbol = symbols_find(&source->symbols, address);
    return binary->header.e_machine == EM_ARM &&
           !binary_section(binary, ".symtab", &(GElf_Shdr){0}) &&
           (symbol ? symbol->is_thumb : binary->header.e_entry % 2 || !binary->header.e_entry);
}

static char *run_objdump(const struct source *source, struct extent extent, struct error *error)
{
    char *start = format_string("--start-address=%#" PRIx64, extent.low);
    char *stop = format_string("--stop-address=%#" PRIx64, extent.high);
    const char *chosen = getenv("OBJDUMP");
    bool is_chosen = chosen && chosen[0];
    const char *arguments[] = {is_chosen ? chosen : "objdump",
                               "-dzC",
                               "--no-show-raw-insn",
                               start,
                               stop,
                               source->binary->file,
                               needs_thumb_option(source, extent.low) ? "-Mforce-thumb" : NULL,
                               NULL};
    struct error first;
    char *output = subprocess_output(arguments, &first);
    arguments[0] = is_chosen ? NULL : cross_objdump(source->binary);
    if (!output && arguments[0])
        output = subprocess_output(arguments, error);
    if (!output)
        error_set(
            error,
            "%.300s; install binutils for its CPU (Debian: binutils-multiarch), or name such an "
            "objdump in OBJDUMP",
            first.cause);
    free(stop);
    free(start);
    return output;
}

static bool is_branch(const char *text)
{
    static const char *const starts[] = {"j",  "b",    "call",   "cb",
                                         "tb", "loop", "xbegin", "addr32 call"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (text_starts_with(text, starts[i]))
            return true;
    return false;
}

/* objdump ends a direct branch with "ADDRESS <SYMBOL+OFFSET>", or "0xADDRESS" if it has no symbols.
 * In a stripped file that symbol may be any, so it is cut off. */
static uint64_t take_target(char *text)
{
    char *symbol = strstr(text, " <");
    char *end = symbol ? symbol : text + strlen(text);
    char *number = end;
    while (number > text && number[-1] != ' ' && number[-1] != ',')
        number--;
    char *after;
    uint64_t target = strtoull(number, &after, 16);
    bool is_comment = number - text > 2 && strchr("#@;", number[-2]);
    if (!is_branch(text) || after != end || is_comment ||
        !(symbol || text_starts_with(number, "0x")))
        return 0;
    *end = '\0';
    return target;
}

/* The CPUs' listings differ in their tabs and spaces. */
static char *tidy(char *text)
{
    char *end = text;
    for (const char *c = text + strspn(text, " \t"); *c; c++)
        if (!strchr(" \t", *c))
            *end++ = *c;
        else if (!strchr(" \t", c[1])) /* which also finds the end of the string */
            *end++ = ' ';
    *end = '\0';
    return text;
}

bool disassemble(const struct source *source, struct extent extent, instructions *list,
                 struct error *error)
{
    char *output = run_objdump(source, extent, error);
    if (!output)
        return false;
    size_t first = list->count;
    bool is_stripped = !binary_section(source->binary, ".symtab", &(GElf_Shdr){0});
    for (char *rest = output, *line; (line = strsep(&rest, "\n"));) {
        char *text;
        uint64_t address = strtoull(line, &text, 16);
        uint64_t least =
            list->count > first ? list->items[list->count - 1].extent.low + 1 : extent.low;
        if (text[0] != ':' || !strchr(" \t", text[1]) || address < least || address >= extent.high)
            continue;
        text = tidy(text + 1);
        uint64_t target = take_target(text);
        char *symbol = strstr(text, " <");
        if (is_stripped && symbol && strstr(symbol, "+0x")) /* then it is only the nearest one */
            *symbol = '\0';
        int length = (int)strcspn(text, " ");
        if (list->count > first)
            list->items[list->count - 1].extent.high = address;
        ARRAY_ADD(*list, (struct instruction){{address, extent.high},
                                              format_string("%-*.*s%s",
                                                            text[length] ? MNEMONIC_COLUMNS : 0,
                                                            length, text, text + length),
                                              .target = target});
    }
    free(output);
    return list->count > first ||
           FAIL(error,
                "objdump finds no code at %#" PRIx64 "; the file may have no table of sections",
                extent.low);
}
