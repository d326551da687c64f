#include "tool/format/file_type.h"

#include "tool/base/memory.h"
#include "tool/base/text.h"

#include <ctype.h>
#include <elf.h>
#include <string.h>

/* A line of folded C++ stacks can be this long. */
enum { HEAD_BYTES = 1 << 20, TAR_MAGIC_AT = 257, ELF_TYPE_AT = EI_NIDENT };

#define UNREAD ", which mcount does not read; "
#define GIVE_PROFILE "give it a profile.proto, such as mcount.pprof, or a gmon.out"
#define CONVERT "convert it with 'go tool pprof -proto -output NEW PROGRAM FILE'"

static const char perf[] = "a perf.data" UNREAD "use 'perf report', or record with 'mcount run'";
static const char gperftools[] = "a CPU profile of gperftools" UNREAD CONVERT;
static const char gcov[] = "coverage data of gcc" UNREAD "use gcov";
static const char llvm[] = "profile data of LLVM" UNREAD "use llvm-profdata";
static const char callgrind[] = "a callgrind file" UNREAD "use callgrind_annotate or KCachegrind";
static const char gprof[] = "a report of gprof, not a profile; give mcount the gmon.out instead";

struct magic {
    size_t offset, length;
    const char *bytes, *message;
};

#define AT(offset, bytes) offset, sizeof(bytes) - 1, bytes

/* The first that fits counts. */
static const struct magic magics[] = {
    {AT(0, "PERFILE2"), perf},
    {AT(0, "2ELIFREP"), perf},
    {AT(0, "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"), gperftools},
    {AT(0, "\0\0\0\0\3\0\0\0\0\0\0\0"), gperftools},
    {AT(0, "adcg"), gcov},
    {AT(0, "oncg"), gcov},
    {AT(0, "\x81rforpl\xff"), llvm},
    {AT(0, "\xfflprofi\x81"), llvm},
    {AT(0, "gmon\1\0\0\0"), "a gzipped gmon.out; unpack it with gunzip"},
    {AT(0, "gmon\0\0\0\1"), "a gzipped gmon.out; unpack it with gunzip"},
    {AT(0, "\x28\xb5\x2f\xfd"), "compressed with zstd; unpack it with unzstd"},
    {AT(0, "\3757zXZ\0"), "compressed with xz; unpack it with unxz"},
    {AT(0, "BZh"), "compressed with bzip2; unpack it with bunzip2"},
    {AT(0, "\x1f\x8b"), "gzipped twice; unpack it with gunzip"},
    {AT(0, "PK\3\4"), "a zip archive; unpack it, and name the profiles in it"},
    {AT(TAR_MAGIC_AT, "ustar"), "a tar archive; unpack it, and name the profiles in it"},
    {AT(0, "!<arch>\n"), "a static library, not a profile; " GIVE_PROFILE},
    {AT(0, "#!"), "a script, not a profile; to profile it, use 'mcount run'"},
    {AT(0, "heap profile:"), "a heap profile in pprof's old text form" UNREAD CONVERT},
    {AT(0, "heap_v2/"), "a heap profile of jemalloc" UNREAD "use jeprof"},
    {AT(0, "# callgrind format"), callgrind},
    {AT(0, "Flat profile:"), gprof},
    {AT(0, "\t\t     Call graph"), gprof},
    {AT(0, "\t\t\tCall graph"), gprof},
};

static const char *elf_advice(const unsigned char *bytes, size_t size)
{
    if (size < ELF_TYPE_AT + 2 || memcmp(bytes, ELFMAG, SELFMAG) != 0)
        return NULL;
    switch (bytes[ELF_TYPE_AT + (bytes[EI_DATA] == ELFDATA2MSB)]) {
    case ET_CORE: return "a core dump, not a profile; " GIVE_PROFILE;
    case ET_REL: return "an object file, not a profile; " GIVE_PROFILE;
    default:
        return "a program or library, not a profile; name the program of a gmon.out with --exe, "
               "or record one with 'mcount run'";
    }
}

static bool is_text(const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (bytes[i] < ' ' && !isspace(bytes[i]) && bytes[i] != '\033')
            return false;
    return true;
}

/* Each line ends in a space and a number, and some have a stack before that. */
static bool is_folded(const char *text)
{
    bool has_stack = false;
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        const char *weight = memrchr(text, ' ', (size_t)(end - text));
        if (!weight || !isdigit((unsigned char)weight[1]) ||
            weight + strspn(weight, " 0123456789.\r") != end)
            return false;
        has_stack |= memchr(text, ';', (size_t)(end - text)) != NULL;
    }
    return has_stack;
}

/* Folded stacks may begin with a bracket too, as in "[unknown] 5". */
static bool is_json(const char *text)
{
    const char *next = text + 1 + strspn(text + 1, " \t\r\n");
    return (text[0] == '{' || text[0] == '[') && next[0] && strchr("\"{[]}", next[0]);
}

static const char *text_advice(const char *text)
{
    text += strspn(text, " \t\r\n");
    if (!text[0])
        return NULL;
    if (is_json(text))
        return "JSON" UNREAD GIVE_PROFILE;
    if (is_folded(text))
        return "folded stacks" UNREAD "flamegraph.pl draws them";
    if (text[0] == '<' && strcasestr(text, "<html"))
        return "an HTML page, not a profile; open it in a browser";
    if (text[0] == '<' && strstr(text, "<svg"))
        return "an SVG picture, not a profile; open it in a browser";
    if (text_starts_with(text, "desc:") && strstr(text, "\ntime_unit:"))
        return "a heap profile of Massif" UNREAD "use ms_print";
    if (text_starts_with(text, "events:") || strstr(text, "\nevents:"))
        return callgrind;
    return "text, not a profile; " GIVE_PROFILE;
}

const char *file_type_advice(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    for (const struct magic *magic = magics; magic < magics + COUNT_OF(magics); magic++)
        if (size >= magic->offset + magic->length &&
            memcmp(bytes + magic->offset, magic->bytes, magic->length) == 0)
            return magic->message;
    size_t length = MIN(size, HEAD_BYTES);
    if (length == 0 || !is_text(bytes, length))
        return elf_advice(bytes, size);
    bool lacks_ending = length == size && bytes[size - 1] != '\n';
    char *head = memcpy(allocate(length + 2, 1), data, length);
    head[length] = lacks_ending ? '\n' : '\0';
    const char *message = text_advice(head);
    free(head);
    return message;
}
