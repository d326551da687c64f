#include "tool/model/periods.h"

#include <string.h>

int64_t periods_add(periods *set, struct period period)
{
    size_t end = set->count;
    while (end > 0 && set->items[end - 1].from > period.to)
        end--;
    size_t first = end;
    int64_t known = 0;
    for (; first > 0 && set->items[first - 1].to >= period.from; first--) {
        struct period other = set->items[first - 1];
        known += other.to - other.from;
        period.from = MIN(period.from, other.from);
        period.to = MAX(period.to, other.to);
    }
    size_t later = set->count - end;
    ARRAY_ADD(*set, period);
    memmove(set->items + first + 1, set->items + end, later * sizeof period);
    set->items[first] = period;
    set->count = first + 1 + later;
    return period.to - period.from - known;
}
