#include "gmon/loadable.h"

#include <link.h>
#include <stdbool.h>

/* Our own header, by the linker's name for it. A program's own linker script may leave it out. */
extern const ElfW(Ehdr) __ehdr_start __attribute__((weak, visibility("hidden")));

#ifdef __GLIBC__
enum { IS_MUSL = false };
#else
enum { IS_MUSL = true };
#endif

/* The kernel's limits for scripts. */
enum { MOST_INTERPRETERS = 5, LONGEST_FIRST_LINE = 256 };

/* Linkers put the segments' headers and the loader's name right behind the file's header. */
union start {
    ElfW(Ehdr) header;
    char bytes[1536];
};

static bool starts_with(const char *bytes, const char *prefix)
{
    while (*prefix && *bytes == *prefix)
        bytes++, prefix++;
    return !*prefix;
}

/* The file name of the program's loader; NULL if it has none within `size` bytes. */
static const char *loader_of(const union start *start, size_t size)
{
    size_t first = start->header.e_phoff, count = start->header.e_phnum;
    if (first > size || first % sizeof(long) != 0 || count * sizeof(ElfW(Phdr)) > size - first)
        return NULL;
    for (const ElfW(Phdr) *segment = (const void *)(start->bytes + first); count--; segment++) {
        if (segment->p_type != PT_INTERP || segment->p_offset > size ||
            segment->p_filesz > size - segment->p_offset)
            continue;
        const char *name = start->bytes + segment->p_offset;
        for (const char *at = name; *at; at++)
            name = *at == '/' ? at + 1 : name;
        return name;
    }
    return NULL;
}

static enum load_obstacle obstacle_in(const union start *start, size_t size)
{
    const ElfW(Ehdr) *own = &__ehdr_start;
    if (!own || size < sizeof *own || !starts_with(start->bytes, ELFMAG))
        return LOAD_NO_OBSTACLE;
    if (start->header.e_ident[EI_CLASS] != own->e_ident[EI_CLASS] ||
        start->header.e_machine != own->e_machine)
        return LOAD_OTHER_CPU;
    const char *loader = loader_of(start, size);
    return loader && starts_with(loader, IS_MUSL ? "ld-linux" : "ld-musl") ? LOAD_OTHER_C_LIBRARY
                                                                           : LOAD_NO_OBSTACLE;
}

static void copy_first_word(char word[LONGEST_FIRST_LINE], const char *line)
{
    while (*line == ' ' || *line == '\t')
        line++;
    size_t length = 0;
    for (; length < LONGEST_FIRST_LINE - 1 && (unsigned char)line[length] > ' '; length++)
        word[length] = line[length];
    word[length] = '\0';
}

enum load_obstacle loadable_obstacle(const char *path, loadable_reader *read_start)
{
    union start start;
    char interpreter[LONGEST_FIRST_LINE];
    for (int depth = 0; depth <= MOST_INTERPRETERS; depth++, path = interpreter) {
        long size = read_start(path, &start, sizeof start - 1);
        if (size <= 0)
            break;
        start.bytes[size] = '\0';
        if (!starts_with(start.bytes, "#!"))
            return obstacle_in(&start, (size_t)size);
        copy_first_word(interpreter, start.bytes + 2);
    }
    return LOAD_NO_OBSTACLE;
}
