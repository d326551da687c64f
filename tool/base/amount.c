#include "tool/base/amount.h"

#include "tool/base/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

double amount_seconds_in(const char *unit)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {
        {"nanoseconds", 1e-9},
        {"microseconds", 1e-6},
        {"milliseconds", 1e-3},
        {"seconds", 1},
    };
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(unit, units[i].name) == 0)
            return units[i].seconds;
    return 0;
}

/* Formats three significant digits. Each unit in `names` is 1000 times the one before it. */
static struct amount_text scaled(double value, const char *const *names)
{
    for (; value >= 999.5 && names[1]; names++)
        value /= 1000;
    int decimals = value >= 99.95 || strcmp(*names, "B") == 0 ? 0 : value >= 9.995 ? 1 : 2;
    struct amount_text result;
    snprintf(result.text, sizeof result.text, "%.*f %s", decimals, value, *names);
    return result;
}

struct amount_text amount_format(double value, const char *unit)
{
    static const char *const times[] = {"ns", "us", "ms", "s", NULL};
    static const char *const sizes[] = {"B", "kB", "MB", "GB", "TB", "PB", NULL};
    if (value == 0)
        return (struct amount_text){"0"};
    if (amount_seconds_in(unit) > 0)
        return scaled(value * amount_seconds_in(unit) * 1e9, times);
    if (strcmp(unit, "bytes") == 0)
        return scaled(value, sizes);
    return amount_format_count(value >= 0x1p63 ? INT64_MAX : (int64_t)value);
}

struct amount_text amount_format_count(int64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    struct amount_text result = {{0}};
    char *end = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *end++ = ',';
        *end++ = digits[i];
    }
    return result;
}

struct amount_text amount_format_share(int64_t part, int64_t whole)
{
    struct amount_text result = {"0.0%"}; /* most rows of a long report are 0; printf is slow */
    if (part != 0 && whole != 0)
        snprintf(result.text, sizeof result.text, "%.1f%%", 100 * (double)part / (double)whole);
    return result;
}
