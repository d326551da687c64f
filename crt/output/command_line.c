#include "crt/output/command_line.h"

#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

enum { MOST_BYTES = 4096 };

static char line[MOST_BYTES];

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
    static char words[MOST_BYTES];
    long size = sys_read_file("/proc/self/cmdline", words, sizeof words - 1);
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
