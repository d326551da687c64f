/* libmcount: controlling the profile from inside the program. For C99 and C++.
 *
 * A program needs none of this to be profiled: compile it with -pg and link it with -lmcount.
 * Every function here may be called from any thread and from a signal handler.
 * With -DMCOUNT_DISABLE they compile to nothing and need no library. */
#ifndef MCOUNT_H
#define MCOUNT_H

#ifdef __cplusplus
extern "C" {
#endif

#ifndef MCOUNT_DISABLE

/* Writes all that has been recorded, while every thread goes on recording.
 *
 * A NULL path means the usual files. Any other takes the place of gmon.out: it is resolved against
 * the folder where the process started, and libraries, forked children and MPI ranks add their
 * prefixes and suffixes to it. A % in it has no special meaning. Paths that end in ".pprof" are
 * reserved for another format, and give ENOTSUP.
 *
 * Returns 0, or prints one line on standard error and returns -1 with errno set. */
int mcount_dump(const char *path);

/* mcount_dump and mcount_reset as one step: each call is in exactly one file. What could not be
 * written is kept for the next time. */
int mcount_rotate(const char *path);

/* Forgets all that has been recorded. */
void mcount_reset(void);

/* Stops and restarts recording, in all threads. They do not nest: the last one decides. */
void mcount_pause(void);
void mcount_resume(void);

#else

#define MCOUNT_NOTHING_ static __inline__ __attribute__((__always_inline__, __unused__))

MCOUNT_NOTHING_ int mcount_dump(const char *path)
{
    (void)path;
    return 0;
}

MCOUNT_NOTHING_ int mcount_rotate(const char *path)
{
    (void)path;
    return 0;
}

MCOUNT_NOTHING_ void mcount_reset(void) {}
MCOUNT_NOTHING_ void mcount_pause(void) {}
MCOUNT_NOTHING_ void mcount_resume(void) {}

#undef MCOUNT_NOTHING_

#endif

#ifdef __cplusplus
}
#endif

#endif
