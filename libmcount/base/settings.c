#include "libmcount/base/settings.h"

#include "gmon/conventions.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/mask.h"
#include "libmcount/base/message.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

enum { DEFAULT_HZ = 1000, DEFAULT_STACKS = 10000, DEFAULT_DEPTH = USUAL_DEPTH };
enum { DEFAULT_ALLOC_BYTES = 512 << 10, LONGEST_INTERVAL_SECONDS = 1000000000 };

_Static_assert(SETTINGS_MOST_DEPTH == 4096, "as MCOUNT_DEPTH has it below");

#define SWITCH_VALUES "on or off (1, yes, true; 0, no, false)"
#define SIGNAL_VALUES \
    "a signal such as USR2, SIGUSR2, 12 or RTMIN+1, not one for faults or job control"

static bool is_off(const char *word)
{
    return text_equal(word, "0") || text_equal(word, "off") || text_equal(word, "no") ||
           text_equal(word, "false");
}

static bool is_on(const char *word)
{
    return text_equal(word, "1") || text_equal(word, "on") || text_equal(word, "yes") ||
           text_equal(word, "true");
}

static bool read_whole_number(const char *word, uint64_t most, uint64_t *number)
{
    const char *rest = text_read_number(word, number);
    return rest && !*rest && *number <= most;
}

/* RTMIN, RTMIN+1, RTMAX-1 and so on; 0 for anything else. */
static int real_time_signal(const char *word)
{
    const char *up = text_after(word, "rtmin");
    const char *rest = up ? up : text_after(word, "rtmax");
    uint64_t steps = 0;
    if (!rest)
        return 0;
    if (*rest && (*rest != (up ? '+' : '-') ||
                  !read_whole_number(rest + 1, (uint64_t)(SIGRTMAX - SIGRTMIN), &steps)))
        return 0;
    return up ? SIGRTMIN + (int)steps : SIGRTMAX - (int)steps;
}

/* Returns 0 unless the word names a signal that the runtime can take for itself. */
static int usable_signal(const char *word)
{
    static const struct {
        char name[7];
        unsigned char number;
    } names[] = {
        {"hup", SIGHUP},       {"int", SIGINT},       {"quit", SIGQUIT}, {"usr1", SIGUSR1},
        {"usr2", SIGUSR2},     {"pipe", SIGPIPE},     {"alrm", SIGALRM}, {"term", SIGTERM},
        {"stkflt", SIGSTKFLT}, {"urg", SIGURG},       {"xcpu", SIGXCPU}, {"xfsz", SIGXFSZ},
        {"prof", SIGPROF},     {"vtalrm", SIGVTALRM}, {"io", SIGIO},     {"poll", SIGPOLL},
        {"winch", SIGWINCH},   {"pwr", SIGPWR},
    };
    uint64_t number;
    if (read_whole_number(word, SIGNAL_LAST, &number)) {
        signal_mask unusable =
            mask_of_faults() | mask_of_job_control() | mask_of_reserved() | mask_of(SIGABRT);
        return mask_of((int)number) & unusable ? 0 : (int)number;
    }
    const char *name = text_after(word, "sig");
    name = name ? name : word;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equal(name, names[i].name))
            return names[i].number;
    return real_time_signal(name);
}

static bool read_interval(uint64_t *interval_ns, const char *word)
{
    if (is_off(word))
        return true;
    uint64_t seconds = 0;
    const char *rest = word[0] == '.' && word[1] ? word : text_read_number(word, &seconds);
    if (!rest || seconds > LONGEST_INTERVAL_SECONDS)
        return false;
    uint64_t ns = seconds * NS_PER_SECOND;
    if (*rest == '.')
        for (uint64_t place = NS_PER_SECOND / 10; *++rest >= '0' && *rest <= '9'; place /= 10)
            ns += (uint64_t)(*rest - '0') * place;
    if (*rest || (ns > 0 && ns < NS_PER_MS))
        return false;
    *interval_ns = ns;
    return true;
}

enum kind { SWITCH, CLOCK, NUMBER, SECONDS, SIGNAL, OTHER_SIGNAL };

#define FIELD(name) offsetof(struct settings, name)
#define BETWEEN(least, most) "a whole number from " #least " to " #most, least, most

/* In this order: the dump signal is checked against the two before it. */
static const struct word_setting {
    const char *name;
    size_t field;
    enum kind kind;
    const char *accepted;
    uint32_t least, most;
} word_settings[] = {
    {"MCOUNT_HZ", FIELD(hz), NUMBER, BETWEEN(0, 100000)},
    {"MCOUNT_CLOCK", FIELD(tick_only), CLOCK, "auto or tick", 0, 0},
    {"MCOUNT_SAMPLE_SIGNAL", FIELD(sample_signal), SIGNAL, SIGNAL_VALUES, 0, 0},
    {"MCOUNT_DUMP_SIGNAL", FIELD(dump_signal), OTHER_SIGNAL,
     SIGNAL_VALUES ", nor the sampling signal", 0, 0},
    {"MCOUNT_PAUSED", FIELD(paused), SWITCH, SWITCH_VALUES, 0, 0},
    {"MCOUNT_PATCH", FIELD(patch), SWITCH, SWITCH_VALUES, 0, 0},
    {"MCOUNT_CATCH", FIELD(catch_signals), SWITCH, SWITCH_VALUES, 0, 0},
    {"MCOUNT_INTERVAL", FIELD(interval_ns), SECONDS,
     "seconds from 0.001 to 1000000000, such as 60 or 0.5, or off", 0, 0},
    {"MCOUNT_STACKS", FIELD(stacks), NUMBER, BETWEEN(1, 1000000)},
    {"MCOUNT_DEPTH", FIELD(depth), NUMBER, BETWEEN(2, 4096)},
    {"MCOUNT_TIMELINE", FIELD(timeline), SWITCH, SWITCH_VALUES, 0, 0},
    {"MCOUNT_WALL", FIELD(wall), SWITCH, SWITCH_VALUES, 0, 0},
    {"MCOUNT_LIVE", FIELD(live), SWITCH, SWITCH_VALUES, 0, 0},
    {"MCOUNT_ALLOC_BYTES", FIELD(alloc_bytes), NUMBER, BETWEEN(1, 1073741824)},
};

/* False for a bad word, and the setting then stays as it was. */
static bool set(struct settings *settings, const struct word_setting *setting, const char *word)
{
    void *field = (char *)settings + setting->field;
    uint64_t number = 0;
    int signal_number = usable_signal(word);
    if (setting->kind == SECONDS)
        return read_interval(field, word);
    if (setting->kind == SWITCH && (is_on(word) || is_off(word)))
        *(bool *)field = is_on(word);
    else if (setting->kind == CLOCK && (text_equal(word, "tick") || text_equal(word, "auto")))
        *(bool *)field = text_equal(word, "tick");
    else if (setting->kind == NUMBER &&
             (is_off(word) || read_whole_number(word, setting->most, &number)) &&
             number >= setting->least)
        *(uint32_t *)field = (uint32_t)number;
    else if (signal_number && (setting->kind == SIGNAL ||
                               (setting->kind == OTHER_SIGNAL &&
                                (signal_number != settings->sample_signal || settings->hz == 0))))
        *(int *)field = signal_number;
    else
        return setting->kind == OTHER_SIGNAL && is_off(word);
    return true;
}

static void complain(const char *name, const char *value, const char *accepted)
{
    message("ignoring %s=%.*s: expected %s", name, 200, value, accepted);
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

enum { WORD_BYTES = 40 };

/* The value in lower case, without surrounding spaces. */
static struct text as_word(const char *value, char buffer[WORD_BYTES])
{
    const char *from = value;
    const char *to = value + text_length(value);
    while (from < to && is_space(*from))
        from++;
    while (from < to && is_space(to[-1]))
        to--;
    struct text word = text_in(buffer, WORD_BYTES);
    for (; from < to; from++)
        text_add_char(&word, (char)(*from >= 'A' && *from <= 'Z' ? *from - 'A' + 'a' : *from));
    return word;
}

static void read_word(struct settings *settings, const struct word_setting *setting,
                      const char *value)
{
    char buffer[WORD_BYTES];
    struct text word = as_word(value, buffer);
    if (word.length > 0 && (word.cut || !set(settings, setting, buffer)))
        complain(setting->name, value, setting->accepted);
}

static bool is_pattern(const char *value)
{
    for (const char *c = value; *c; c++) {
        if (*c != '%')
            continue;
        c++;
        if (*c != 'p' && *c != 'e' && *c != 'h' && *c != 'r' && *c != 'd' && *c != '%')
            return false;
    }
    return *text_file_name(value);
}

/* A line end is left behind by a file of variables that was saved on Windows. */
static void read_pattern(char pattern[PATH_MAX], const char *name, const char *value)
{
    size_t length = text_length(value);
    while (length > 0 && (value[length - 1] == '\r' || value[length - 1] == '\n'))
        length--;
    struct text text = text_in(pattern, PATH_MAX);
    text_add(&text, "%.*s", (int)length, value);
    if (length > 0 && (text.cut || !is_pattern(pattern))) {
        pattern[0] = '\0';
        complain(name, value, "a file name, where % starts %p, %e, %h, %r, %d or %%");
    }
}

/* "on" and "off" are refused, but 0 and 1 are file names, since a script may number its runs. */
static void read_out(struct settings *settings, const char *value)
{
    char word[WORD_BYTES];
    if (as_word(value, word).length > 1 && (is_on(word) || is_off(word)))
        complain("MCOUNT_OUT", value, "a file name, or /dev/null for no file");
    else
        read_pattern(settings->out, "MCOUNT_OUT", value);
}

static void read_pprof(struct settings *settings, const char *value)
{
    char word[WORD_BYTES];
    as_word(value, word);
    read_pattern(settings->pprof, "MCOUNT_PPROF",
                 is_off(word)  ? ""
                 : is_on(word) ? "mcount.pprof"
                               : value);
}

static void point_out_unused(const struct settings *settings)
{
    const char *name = settings->timeline                             ? "MCOUNT_TIMELINE"
                       : settings->wall                               ? "MCOUNT_WALL"
                       : settings->stacks != DEFAULT_STACKS           ? "MCOUNT_STACKS"
                       : settings->depth != DEFAULT_DEPTH             ? "MCOUNT_DEPTH"
                       : settings->alloc_bytes != DEFAULT_ALLOC_BYTES ? "MCOUNT_ALLOC_BYTES"
                                                                      : NULL;
    if (name && !settings_want_stacks(settings))
        message("ignoring %s: it needs stacks; set MCOUNT_PPROF=FILE too, or use mcount run", name);
}

static const char *value_of(char *const *environment, const char *name)
{
    const char *value = settings_variable(environment, name);
    return value ? value : "";
}

void settings_read(struct settings *settings, char *const *environment)
{
    *settings = (struct settings){.hz = UINT32_MAX,
                                  .catch_signals = true,
                                  .sample_signal = SIGPROF,
                                  .stacks = DEFAULT_STACKS,
                                  .depth = DEFAULT_DEPTH,
                                  .alloc_bytes = DEFAULT_ALLOC_BYTES};
    read_out(settings, value_of(environment, "MCOUNT_OUT"));
    read_pprof(settings, value_of(environment, "MCOUNT_PPROF"));
    for (size_t i = 0; i < COUNT_OF(word_settings); i++)
        read_word(settings, &word_settings[i], value_of(environment, word_settings[i].name));
    settings->is_rate_chosen = settings->hz != UINT32_MAX;
    settings->hz = settings->is_rate_chosen ? settings->hz : DEFAULT_HZ;
    for (const char *at = value_of(environment, "LD_PRELOAD"); *at; at++)
        settings->is_under_valgrind |= text_after(at, "/vgpreload_") != NULL;
    point_out_unused(settings);
}

const char *settings_variable(char *const *environment, const char *name)
{
    for (; environment && *environment; environment++) {
        const char *rest = text_after(*environment, name);
        if (rest && *rest == '=')
            return rest[1] ? rest + 1 : NULL;
    }
    return NULL;
}
