/* Adding and formatting weights. A weight is in its sample type's unit, and is never negative. */
#ifndef TOOL_BASE_AMOUNT_H
#define TOOL_BASE_AMOUNT_H

#include <stdint.h>

/* Adds `more` to `*sum`, which stops at INT64_MAX. */
static inline void amount_add(int64_t *sum, int64_t more)
{
    if (__builtin_add_overflow(*sum, more, sum))
        *sum = INT64_MAX;
}

/* The seconds in one `unit`, or 0 if it is no unit of time. */
double amount_seconds_in(const char *unit);

struct amount_text {
    char text[40];
};

/* For people: "1.25 s", "310 ms", "12.0 MB", or for any other unit "1,234,567". */
struct amount_text amount_format(double value, const char *unit);

/* Every digit, grouped: "1,234,567". */
struct amount_text amount_format_count(int64_t count);

/* "12.5%", and "0.0%" when `whole` is 0. */
struct amount_text amount_format_share(int64_t part, int64_t whole);

#endif
