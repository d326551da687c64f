#include "gmon/statistics.h"

#include <stddef.h>

const char *const statistic_names[STATISTICS] = {
#define STATISTIC(id, name) name,
#include "gmon/statistics.def"
};

const struct tick_cause_descriptor tick_causes[TICK_CAUSES] = {
#define TICK_CAUSE(id, ...) {__VA_ARGS__},
#include "gmon/tick_causes.def"
};
