/* The fields of /proc/PID/stat that identify a process and its parent. Context: anywhere. */
#ifndef LIBMCOUNT_BASE_PROC_STAT_H
#define LIBMCOUNT_BASE_PROC_STAT_H

#include <stdbool.h>
#include <stdint.h>

struct proc_stat {
    uint32_t pid, parent;    /* as that /proc numbers them; the first process has 0 for a parent */
    uint32_t group, session; /* the pids of their leaders */
    uint64_t start_ticks;    /* tells apart processes that reuse a pid */
    uint64_t flags;          /* the kernel's PF_ bits */
};

/* `pid` is 0 for the calling process, and may be a thread's id. It briefly opens a descriptor. */
bool proc_stat_read(uint32_t pid, struct proc_stat *stat);

/* The id that the process or thread has for itself, which differs if /proc is that of an outer pid
 * namespace; 0 if it has gone. `folder` is "/proc" or "/proc/self/task". */
uint32_t proc_own_id(const char *folder, uint32_t number);

#endif
