/* Which file is meant when none is named. */
#ifndef TOOL_LOAD_DEFAULT_H
#define TOOL_LOAD_DEFAULT_H

#define DEFAULT_PROFILE "mcount.pprof"

/* Returns DEFAULT_PROFILE, or gmon.out if that is from a later run. Fatal if neither exists. */
const char *default_profile(void);

#endif
