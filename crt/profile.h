/* The life of this process's profile: when it is written, and which thread does it.
 * In a child of vfork all of this does nothing. Context: anywhere. errno is never changed. */
#ifndef CRT_PROFILE_H
#define CRT_PROFILE_H

#include <stdbool.h>

/* As <mcount.h> describes them; failure is a negative error number. */
int profile_dump(const char *path);
int profile_rotate(const char *path);
void profile_reset(void);
void profile_pause(void);
void profile_resume(void);

/* Writes the usual files and goes on, for a reason of the runtime's own. `is_concurrent` says that
 * other threads may be opening and closing descriptors meanwhile. */
void profile_write(bool is_concurrent);

/* Writes a checkpoint, unless the process is ending. Context: under the snapshot lock. */
void profile_checkpoint(void);

/* The executable gets a file even if its hook never runs. Recording starts afresh if it was
 * stopped, or if `afresh` is set. */
void profile_begin(bool afresh);

/* Writes the usual files and stops recording, until profile_begin. */
void profile_stop(void);

enum ending { ENDING_NORMAL, ENDING_ABRUPT, ENDING_SIGNAL };

/* Writes for the last time. Unprofiled, all but a normal ending would be immediate. So the first
 * thread to begin one decides how the process ends, and other threads wait here until it has. */
void profile_end(enum ending ending);

/* Writes at exit, in case the remaining destructors never finish. The last writing then skips each
 * gmon.out that they have added nothing to. */
void profile_before_destructors(void);

/* Writes before an end that no wrapper sees: daemon's parent, or abort once a handler returns. */
void profile_before_unseen_end(void);

/* Under `mcount run`, keeps a copy of the library for its names. Context: ordinary. */
void profile_before_dlclose(void *handle);

void profile_before_exec(void);
void profile_after_failed_exec(void);

/* In a forked child. */
void profile_after_fork(void);

#endif
