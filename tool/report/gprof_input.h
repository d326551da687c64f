/* A profile as stock gprof can read it: one made-up program with the emitted functions of all the
 * modules. Inlined code and labels count for the function that they ran in. */
#ifndef TOOL_REPORT_GPROF_INPUT_H
#define TOOL_REPORT_GPROF_INPUT_H

#include "tool/model/profile.h"

#include <stdio.h>

/* Writes a symbol file for `gprof -S`, and a gmon.out for this CPU. Errors stay in the streams. */
void gprof_input_write(const struct profile *profile, FILE *symbols, FILE *gmon);

#endif
