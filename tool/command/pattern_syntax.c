#include "tool/command/pattern_syntax.h"

#include "tool/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES = 256 << 10, MOST_DEPTH = 200, MOST_COUNT = 32767, ENDLESS = -1 };

#define INVALID(t, why) FAIL((t)->error, "not a regular expression: " why)

struct translation {
    const char *next;
    char *text; /* has room for MOST_BYTES and a 0 */
    size_t length;
    bool is_too_large;
    bool captures;
    unsigned groups;        /* how many have begun */
    unsigned closed_groups; /* a bit for each of the groups 1 to 9 that has ended */
    struct error *error;
};

/* What a repetition would apply to. */
enum piece { PIECE_ANCHOR, PIECE_BYTE, PIECE_OTHER };

__attribute__((format(printf, 2, 3))) static void put(struct translation *t, const char *format,
                                                      ...)
{
    size_t room = MOST_BYTES - t->length;
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(t->text + t->length, room + 1, format, arguments);
    va_end(arguments);
    t->is_too_large |= length > room;
    t->length += MIN(length, room);
}

static void put_byte(struct translation *t, char byte)
{
    put(t, "\\x%02x", (unsigned char)byte);
}

static bool skip(struct translation *t, const char *text)
{
    bool is_there = strncmp(t->next, text, strlen(text)) == 0;
    t->next += is_there ? strlen(text) : 0;
    return is_there;
}

static bool translate_class(struct translation *t)
{
    static const char *const classes[] = {
        "[:alnum:]", "[:alpha:]", "[:blank:]", "[:cntrl:]", "[:digit:]", "[:graph:]",
        "[:lower:]", "[:print:]", "[:punct:]", "[:space:]", "[:upper:]", "[:xdigit:]",
    };
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (skip(t, classes[i])) {
            put(t, "%s", classes[i]);
            return true;
        }
    }
    return INVALID(t, "[: starts no class such as [:digit:]");
}

/* One byte in brackets, which may be written [.x.] or [=x=]. */
static bool read_member(struct translation *t, char *byte)
{
    const char *end = skip(t, "[.") ? ".]" : skip(t, "[=") ? "=]" : "";
    if (!*t->next)
        return INVALID(t, "a [ is not closed; write \\[ for the sign itself");
    *byte = *t->next++;
    return skip(t, end) || INVALID(t, "[. .] and [= =] take one character");
}

static bool is_range(const struct translation *t)
{
    return t->next[0] == '-' && t->next[1] && t->next[1] != ']';
}

static bool translate_range(struct translation *t)
{
    char first, last;
    if (!read_member(t, &first))
        return false;
    put_byte(t, first);
    if (!is_range(t))
        return true;
    t->next++;
    if (skip(t, "[:"))
        return INVALID(t, "a range ends with a class");
    if (!read_member(t, &last))
        return false;
    put(t, "-");
    put_byte(t, last);
    return (unsigned char)first <= (unsigned char)last || INVALID(t, "a range runs backwards");
}

static bool translate_brackets(struct translation *t)
{
    put(t, skip(t, "^") ? "[^" : "[");
    do {
        if (!(strncmp(t->next, "[:", 2) == 0 ? translate_class(t) : translate_range(t)))
            return false;
        if (is_range(t))
            return INVALID(t, "a range starts with a class or another range");
    } while (!skip(t, "]"));
    put(t, "]");
    return true;
}

static bool translate_escape(struct translation *t, enum piece *piece)
{
    char sign = *t->next++;
    if (!sign)
        return INVALID(t, "it ends with a backslash");
    if (sign >= '1' && sign <= '9') {
        if (!(t->closed_groups >> (sign - '0') & 1))
            return INVALID(t, "a back-reference has no group before it");
        put(t, "\\g{%c}", sign);
        *piece = PIECE_OTHER;
    } else if (strchr("wWsS", sign)) {
        put(t, "\\%c", sign);
    } else {
        put_byte(t, sign);
    }
    return true;
}

static bool translate_choices(struct translation *t, int depth);

static bool translate_group(struct translation *t, int depth)
{
    unsigned number = ++t->groups;
    if (depth == MOST_DEPTH)
        return FAIL(t->error, PATTERN_TOO_LARGE);
    put(t, t->captures ? "(" : "(?:");
    if (!translate_choices(t, depth + 1))
        return false;
    put(t, ")" PATTERN_CALLOUT);
    t->closed_groups |= number <= 9 ? 1U << number : 0;
    return skip(t, ")") || INVALID(t, "a ( is not closed; write \\( for the sign itself");
}

static bool is_repetition(const struct translation *t)
{
    return *t->next && strchr("*+?{", *t->next);
}

static bool translate_atom(struct translation *t, int depth, enum piece *piece)
{
    static const char *const anchors[][2] = {
        {"^", "\\A"},   {"\\`", "\\A"}, {"$", "\\z"},          {"\\'", "\\z"},
        {"\\b", "\\b"}, {"\\B", "\\B"}, {"\\<", "\\b(?=\\w)"}, {"\\>", "\\b(?!\\w)"},
    };
    *piece = PIECE_ANCHOR;
    if (is_repetition(t))
        return true;
    for (size_t i = 0; i < COUNT_OF(anchors); i++) {
        if (skip(t, anchors[i][0])) {
            put(t, "%s", anchors[i][1]);
            return true;
        }
    }
    char sign = *t->next++;
    *piece = sign == '(' ? PIECE_OTHER : PIECE_BYTE;
    if (sign == '(')
        return translate_group(t, depth);
    if (sign == '[')
        return translate_brackets(t);
    if (sign == '\\')
        return translate_escape(t, piece);
    if (sign == '.')
        put(t, ".");
    else
        put_byte(t, sign);
    return true;
}

static long read_count(struct translation *t, long otherwise)
{
    size_t digits = strspn(t->next, "0123456789");
    long count = digits ? strtol(t->next, NULL, 10) : otherwise;
    t->next += digits;
    return count;
}

static bool read_repetition(struct translation *t, long *least, long *most)
{
    char sign = *t->next++;
    *least = sign == '+';
    *most = sign == '?' ? 1 : ENDLESS;
    if (sign != '{')
        return true;
    bool is_empty = *t->next == '}';
    *least = read_count(t, 0);
    *most = skip(t, ",") ? read_count(t, ENDLESS) : *least;
    if (is_empty || !skip(t, "}") || (*most != ENDLESS && *most < *least))
        return INVALID(t, "a { starts no count such as {2,5}; write \\{ for the sign itself");
    return (*least <= MOST_COUNT && *most <= MOST_COUNT) || INVALID(t, "a count is over 32767");
}

/* Repeats what was put from `start` on. Counted copies are written out, so that each has callouts
 * of its own; but not if groups capture, since copies would renumber the groups. */
static void repeat(struct translation *t, size_t start, enum piece piece, long least, long most)
{
    char *atom = copy_string(t->text + start);
    char loop = '*';
    t->text[t->length = start] = 0;
    if (t->captures) {
        put(t, "(?:" PATTERN_CALLOUT "%s)", atom);
        put(t, most == ENDLESS ? "{%ld,}" : "{%ld,%ld}", least, most);
        put(t, PATTERN_CALLOUT);
    } else if (piece == PIECE_BYTE && (least > 1 || most > 1)) {
        put(t, PATTERN_CALLOUT "%s{%ld,%ld}?" PATTERN_CALLOUT, atom, least,
            most == ENDLESS ? least : most);
    } else {
        if (most == ENDLESS && least > 0) {
            least--;
            loop = '+';
        }
        for (long i = 0; i < least && *atom && !t->is_too_large; i++)
            put(t, "%s", atom);
        for (long i = least; i < most && !t->is_too_large; i++)
            put(t, "(?:%s)?" PATTERN_CALLOUT, atom);
    }
    if (most == ENDLESS && !t->captures)
        put(t, "(?:" PATTERN_CALLOUT "%s)%c?", atom, loop);
    free(atom);
}

static bool translate_piece(struct translation *t, int depth)
{
    size_t start = t->length;
    enum piece piece;
    if (!translate_atom(t, depth, &piece))
        return false;
    for (int stacked = 0; is_repetition(t); stacked++, piece = PIECE_OTHER) {
        long least, most;
        if (piece == PIECE_ANCHOR)
            return FAIL(t->error, "not a regular expression: a %c has nothing to repeat", *t->next);
        if (!read_repetition(t, &least, &most))
            return false;
        if (stacked == MOST_DEPTH || t->is_too_large)
            return FAIL(t->error, PATTERN_TOO_LARGE);
        repeat(t, start, piece, least, most);
    }
    return true;
}

/* Outside of all groups, a ) stands for itself. */
static bool translate_choices(struct translation *t, int depth)
{
    while (*t->next && (*t->next != ')' || depth == 0)) {
        if (skip(t, "|"))
            put(t, "|");
        else if (!translate_piece(t, depth))
            return false;
    }
    return true;
}

/* This also takes a \1 in brackets for a back-reference, which only makes matching slower. */
static bool may_have_references(const char *posix)
{
    for (; (posix = strchr(posix, '\\')) && posix[1]; posix += 2)
        if (posix[1] >= '1' && posix[1] <= '9')
            return true;
    return false;
}

char *pattern_translate(const char *posix, bool *has_references, struct error *error)
{
    struct translation t = {.next = posix, .text = allocate(MOST_BYTES + 1, 1), .error = error};
    *has_references = t.captures = may_have_references(posix);
    put(&t, PATTERN_CALLOUT "(?:");
    bool is_valid = translate_choices(&t, 0);
    put(&t, ")");
    if (is_valid && !t.is_too_large)
        return t.text;
    if (is_valid)
        error_set(error, PATTERN_TOO_LARGE);
    free(t.text);
    return NULL;
}
