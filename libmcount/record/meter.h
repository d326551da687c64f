/* The CPU time that the whole process has used while recording. Context: anywhere. */
#ifndef LIBMCOUNT_RECORD_METER_H
#define LIBMCOUNT_RECORD_METER_H

#include <stdint.h>

/* Call it at the start, and whenever the gate may have opened or closed. */
void meter_follow_gate(void);

uint64_t meter_read_ns(void);
void meter_forget(uint64_t ns);

/* In a forked child, whose clock starts at 0. */
void meter_restart(void);

#endif
