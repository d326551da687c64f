#include "tool/base/duration.h"

#include "tool/base/memory.h"
#include "tool/base/text.h"

#include <math.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define DIGITS "0123456789."

/* The nanoseconds in a unit, or 0. Any but the shortest names may end in an s. */
static double unit_named(const char *text, size_t length)
{
    static const struct {
        const char *names;
        double ns;
    } units[] = {
        {"ns nsec nanosecond", 1},    {"us µs μs usec µsec microsecond", 1e3},
        {"ms msec millisecond", 1e6}, {"s sec second", 1e9},
        {"m min minute", 60e9},       {"h hr hour", 3600e9},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        for (const char *name = units[i].names; *name; name += strspn(name, " ")) {
            size_t size = strcspn(name, " ");
            bool is_plural = size > 1 && length == size + 1 && strchr("sS", text[size]);
            if ((length == size || is_plural) && strncasecmp(text, name, size) == 0)
                return units[i].ns;
            name += size;
        }
    }
    return 0;
}

/* A number by itself has `*unit`, unless that is 0. Sets `*unit` to the first one that is named. */
static bool read_parts(const char *text, double *unit, int64_t *ns, struct error *error)
{
    double sum = 0;
    size_t parts = 0;
    for (text += strspn(text, BLANKS); *text || parts == 0; parts++) {
        char *digits = format_string("%.*s", (int)strspn(text, DIGITS), text);
        char *end;
        double number = strtod(digits, &end);
        bool is_number = end > digits && !*end;
        text += strlen(digits);
        free(digits);
        text += strspn(text, BLANKS);
        size_t length = strcspn(text, BLANKS DIGITS);
        double own = length > 0 ? unit_named(text, length) : 0;
        if (is_number && text[0] == ',')
            return FAIL(error, "write the number with a point and no comma, such as 1.5s");
        if (!is_number || (length > 0 && own == 0))
            return FAIL(error, "expected a number and one of ns, us, ms, s, m and h, such as 80ms");
        if (length == 0 && (parts > 0 || *text || (*unit == 0 && number != 0)))
            return FAIL(error, "a number has no unit; write %gms or %gs, for example", number,
                        number);
        sum += number * (length > 0 ? own : *unit);
        *unit = parts == 0 && length > 0 ? own : *unit;
        text += length + strspn(text + length, BLANKS);
    }
    *ns = llround(fmin(sum, 1e18));
    return true;
}

bool duration_read(const char *typed, int64_t *ns, struct error *error)
{
    return read_parts(typed, &(double){0}, ns, error);
}

bool duration_read_range(const char *typed, int64_t *from_ns, int64_t *to_ns, struct error *error)
{
    static const char *const marks[] = {"-", "–", "—", "..", " to "};
    size_t i = 0;
    const char *mark = NULL;
    while (i < COUNT_OF(marks) && !(mark = strcasestr(typed, marks[i])))
        i++;
    if (!mark)
        return FAIL(error, "expected FROM-TO, such as 1.5s-2s; either may be left out");
    char *from = format_string("%.*s", (int)(mark - typed), typed);
    const char *to = mark + strlen(marks[i]);
    double unit = 1e9;
    *from_ns = 0;
    *to_ns = INT64_MAX;
    bool is_read = (text_is_word(to, "") || read_parts(to, &unit, to_ns, error)) &&
                   (text_is_word(from, "") || read_parts(from, &unit, from_ns, error));
    free(from);
    return is_read && (*from_ns < *to_ns || FAIL(error, "it does not end after it begins"));
}
