#include "tool/base/shorten.h"

#include "tool/base/memory.h"
#include "tool/base/text.h"

#include <string.h>

/* Below NARROW columns, both ends of a name would be too short to read. */
enum { DEEPEST_TEMPLATE = 2, NARROW = 16 };

/* Skips one character, or a whole "operator<<", "->" or the like, whose < or > is no bracket. */
static const char *next_token(const char *at)
{
    static const char *const signs[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                        "<=",  ">=",  "->",  "<",   ">"};
    if (at[0] == 'o' && text_starts_with(at, "operator"))
        for (size_t i = 0; i < COUNT_OF(signs); i++)
            if (text_starts_with(at + strlen("operator"), signs[i]))
                return at + strlen("operator") + strlen(signs[i]);
    return at + (text_starts_with(at, "->") || text_starts_with(at, "<- ") ? 2 : 1);
}

/* Returns the bracket that closes the one at `at`, or the text's end. */
static const char *closing(const char *at, char open, char close)
{
    for (size_t depth = 0; *at; at = next_token(at)) {
        depth += *at == open;
        if (*at == close && --depth == 0)
            break;
    }
    return at;
}

/* Puts `instead` for each list of template arguments that is inside `depth` others. */
static char *drop_templates(const char *text, size_t depth, const char *instead)
{
    char *copy = allocate(strlen(text) + 1, 1);
    char *end = copy;
    for (size_t level = 0; *text;) {
        const char *next = next_token(text);
        if (*text == '<' && level == depth) {
            next = closing(text, '<', '>');
            bool is_closed = *next;
            next += is_closed;
            if (is_closed && (size_t)(next - text) > strlen(instead)) {
                end = stpcpy(end, instead);
                text = next;
            }
        } else {
            level += (*text == '<') - (*text == '>' && level > 0);
        }
        end = mempcpy(end, text, (size_t)(next - text));
        text = next;
    }
    return copy;
}

/* Removes the outermost scope, if there is one. */
static bool drop_scope(char *text)
{
    char *word = text;
    for (char *at = text; *at; at++) {
        if (text_starts_with(at, "operator ")) /* what follows is a type */
            return false;
        if (*at == '(' || *at == '{') {
            at += closing(at, *at, *at == '(' ? ')' : '}') - at;
            if (!*at)
                return false;
        } else if (*at == ' ' && !text_starts_with(at, " const::")) {
            word = at + 1;
        } else if (text_starts_with(at, "::")) {
            memmove(word, at + 2, strlen(at + 2) + 1);
            return true;
        }
    }
    return false;
}

/* Removes a suffix in brackets, such as " [inlined]" or " (a.c:7)", if a name is before it. */
static bool drop_suffix(char *text)
{
    size_t length = strlen(text);
    if (length == 0 || !strchr(")]", text[length - 1]))
        return false;
    char *open = strrchr(text, text[length - 1] == ')' ? '(' : '[');
    if (!open || open < text + 2 || open[-1] != ' ' || open[-2] == ' ')
        return false;
    open[-1] = '\0';
    return true;
}

static char *cut(char *text, size_t width, bool keeps_end)
{
    char *result = keeps_end ? text_shorten(text, width) : text_cut_end(text, width);
    free(text);
    return result;
}

char *shorten_templates(const char *name)
{
    return drop_templates(name, 0, "<...>");
}

char *shorten_fully(const char *name)
{
    char *text = drop_templates(name, 0, "");
    while (drop_scope(text))
        continue;
    return text;
}

char *shorten_name(const char *printable, size_t width)
{
    char *text = copy_string(printable);
    for (size_t depth = DEEPEST_TEMPLATE + 1; depth-- > 0 && text_width(text) > width;) {
        free(text);
        text = drop_templates(printable, depth, "<...>");
    }
    if (text_width(text) > width) {
        free(text);
        text = drop_templates(printable, 0, "");
    }
    while (text_width(text) > width && (drop_scope(text) || drop_suffix(text)))
        continue;
    return cut(text, width, width >= NARROW);
}

/* Each run of options becomes "...". */
static char *drop_options(const char *command, bool drops_folders)
{
    char *words = copy_string(command);
    char *copy = allocate(strlen(command) + 1, 2);
    char *end = copy;
    bool was_option = false;
    for (char *rest = words, *word; (word = strsep(&rest, " "));) {
        bool is_option = end > copy && word[0] == '-';
        const char *name = drops_folders && text_file_name(word)[0] ? text_file_name(word) : word;
        if (!is_option || !was_option)
            end = stpcpy(stpcpy(end, end > copy ? " " : ""), is_option ? "..." : name);
        was_option = is_option;
    }
    free(words);
    return copy;
}

char *shorten_command(const char *printable, size_t width)
{
    char *text = copy_string(printable);
    for (int step = 0; step < 2 && text_width(text) > width; step++) {
        free(text);
        text = drop_options(printable, step > 0);
    }
    return cut(text, width, false);
}
