#include "crt/output/command_line.h"

#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

enum { MOST_BYTES = 4096, MOST_TITLE_BYTES = 256 };

static char line[MOST_BYTES], words[MOST_BYTES];
static const volatile char *first_word; /* where `ps` reads it; or NULL */

static bool needs_quotes(const char *word)
{
    for (const char *c = word; *c; c++)
        for (const char *sign = " \t\n\"'\\$`&|;<>()[]{}*?!#~"; *sign; sign++)
            if (*c == *sign)
                return true;
    return !word[0];
}

static void add_word(struct text *text, const char *word)
{
    const char *quote = needs_quotes(word) ? "'" : "";
    text_add(text, "%s%s", text->length ? " " : "", quote);
    for (; *word; word++)
        if (*word == '\'')
            text_add(text, "'\\''");
        else
            text_add_char(text, *word);
    text_add(text, "%s", quote);
}

void command_line_start(void)
{
    long size = sys_read_file("/proc/self/cmdline", words, sizeof words - 1);
    if (size > 0 && program_invocation_name && text_equal(program_invocation_name, words))
        first_word = program_invocation_name;
    struct text text = text_in(line, sizeof line - sizeof "...");
    for (const char *word = words; word - words < size; word += text_length(word) + 1)
        add_word(&text, word);
    text.size = sizeof line;
    if (text.cut)
        text_add(&text, "...");
}

const char *command_line(void)
{
    return line;
}

/* A word that was only cut, as by dirname or strtok, is no title. A title may be padded with
 * spaces. */
const char *command_title(void)
{
    static char title[MOST_TITLE_BYTES + 1];
    size_t length = 0;
    while (first_word && length < MOST_TITLE_BYTES && (title[length] = first_word[length]))
        length++;
    while (length > 0 && title[length - 1] == ' ')
        length--;
    title[length] = '\0';
    return text_after(words, title) ? "" : title;
}
