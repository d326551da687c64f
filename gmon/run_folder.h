/* What the runtime and `mcount run` agree on.
 *
 * The command names a folder in the variable below. Beside its profile, each process leaves status
 * files there. They are symbolic links, because making one takes no descriptor and fails if it
 * exists already. A link's target is its content. */
#ifndef GMON_RUN_FOLDER_H
#define GMON_RUN_FOLDER_H

#define RUN_FOLDER_VARIABLE "MCOUNT_RUN"

/* Followed by a pid: that process has yet to write its profile. The target is its program's name,
 * and perhaps a line end and one of the three words after it. */
#define RUN_STATUS_PENDING ".owes-"
#define RUN_PENDING_REST "rest"       /* a part of the profile is written */
#define RUN_PENDING_START "start"     /* the runtime has yet to start in a new program */
#define RUN_PENDING_CLEARED "cleared" /* likewise, and its environment lacks our variables */

/* Followed by a pid: its parent has started that process, and the target is as for a new program
 * above. This file stays, since the process may have ended before it was made. */
#define RUN_STATUS_SPAWNED ".spawned-"

/* Followed by a pid: that process could not write to the folder. */
#define RUN_STATUS_FAILED ".failed-"

/* Followed by a pid: that process is about to exec. The target is the CPU time in nanoseconds that
 * its next program must not count as loading. That program removes the file. */
#define RUN_STATUS_USED ".used-"

/* Followed by a hash: a message. The target is the program's name, a line end, and the text. */
#define RUN_STATUS_MESSAGE ".says-"

/* The folder around that one may have copies of loaded files. The name of one is this, the hash of
 * the file's path in hexadecimal, a hyphen and the build id. It is emptied if two builds have
 * that name, for want of build ids. */
#define RUN_COPY ".copy-"

/* That folder also has a file of zeros, which processes that record waits map and share. */
#define RUN_BOARD ".board"
enum { RUN_BOARD_BYTES = 4096 };

static inline unsigned long long run_copy_hash(const char *path)
{
    unsigned long long hash = 0;
    for (; *path; path++)
        hash = hash * 1099511628211ULL + (unsigned char)*path;
    return hash;
}

#endif
