/* What the runtime and `mcount run` agree on. Either may be of an older release, so none of it may
 * change.
 *
 * The command names a folder in the variable below. Beside its profile, each process leaves notes
 * there, as symbolic links: making one takes no descriptor, and fails if it has been made before.
 */
#ifndef GMON_RUN_FOLDER_H
#define GMON_RUN_FOLDER_H

#define RUN_FOLDER_VARIABLE "MCOUNT_RUN"

/* Followed by a pid: that process has yet to write its profile. The target is its program's name.
 * Once a part of the profile is written, a line end and RUN_OWES_REST follow that. Until the
 * runtime has started in a new program, RUN_OWES_START follows; or RUN_OWES_CLEARED, if its
 * environment lacks our variables. */
#define RUN_STATUS_OWES ".owes-"
#define RUN_OWES_REST "rest"
#define RUN_OWES_START "start"
#define RUN_OWES_CLEARED "cleared"

/* Followed by a pid: its parent has started that process, and the target is as for a new program
 * above. This note stays, since the process may have ended before it was made. */
#define RUN_STATUS_SPAWNED ".spawned-"

/* Followed by a pid: that process is about to exec. The target is the CPU time in nanoseconds that
 * its next program must not count as loading. That program removes the note. */
#define RUN_STATUS_USED ".used-"

/* Followed by a hash: a message. The target is the program's name, a line end, and the text. */
#define RUN_STATUS_SAYS ".says-"

#endif
