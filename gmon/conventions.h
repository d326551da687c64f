/* Our conventions on top of profile.proto, for the runtime and the command alike. docs/formats.md
 * says what each means. Files of every release use these words, so none may change. */
#ifndef GMON_CONVENTIONS_H
#define GMON_CONVENTIONS_H

#define CONVENTIONS_VERSION 1

/* The most frames of a stack, in a file that has no COMMENT_DEPTH. */
#define USUAL_DEPTH 128

#define COMMENT_FORMAT "#mcount format "
#define COMMENT_PROCESS "#mcount process "
#define COMMENT_COMMAND "#mcount command "
#define COMMENT_TITLE "#mcount title "
#define COMMENT_THREADS "#mcount threads "
#define COMMENT_RESIDENT "#mcount resident "
#define COMMENT_ALLOC_BYTES "#mcount alloc bytes "
#define COMMENT_SAMPLES "#mcount samples "
#define COMMENT_SUM "#mcount sum "
#define COMMENT_TICK "#mcount tick "
#define COMMENT_RUNS "#mcount runs "
#define COMMENT_DEPTH "#mcount depth "
#define COMMENT_UNSAMPLED "#mcount unsampled"
#define COMMENT_FOREIGN_CALLS "#mcount foreign calls"
#define COMMENT_PARTIAL "#mcount partial"
#define COMMENT_LOSS_CODE "#mcount loss "
#define COMMENT_LOSS "not recorded: "

#define UNIT_NANOSECONDS "nanoseconds"
#define UNIT_COUNT "count"
#define UNIT_BYTES "bytes"

/* The keys of a sample's labels. */
#define KEY_PID "pid"
#define KEY_RANK "rank"
#define KEY_RUN "run"
#define KEY_TID "tid"
#define KEY_THREAD "thread"
#define KEY_TIME "time"
#define KEY_SINCE "since"
#define KEY_DURATION "duration"
#define KEY_MARKER "marker"
#define KEY_TEXT "text"
#define KEY_SYSCALL "syscall"
#define KEY_LOCK "lock"
#define KEY_LOCK_KIND "lock_kind"
#define KEY_HEAP "heap"

/* The kinds of lock. The last is any other object that threads wait on, such as a condition. */
#define LOCK_MUTEX "mutex"
#define LOCK_RWLOCK "rwlock"
#define LOCK_FUTEX "futex"

/* The name of a lock in shared memory starts with this. */
#define SHARED_LOCK_PREFIX "shared:"

/* Frames that are not code. */
#define NAME_DISCARDED "[discarded]"
#define NAME_UNKNOWN "[unknown]"
#define NAME_TRUNCATED "[truncated]"
#define NAME_PROFILER "[profiler]"
#define NAME_GENERATED "[generated]"
#define NAME_HIDDEN "[hidden]"
#define NAME_NO_CPU "[no cpu]"
#define NAME_STOPPED "[stopped]"
#define NAME_LOADING "[loading]"
#define NAME_EXIT "[exit]"
#define NAME_KERNEL "[kernel]"

/* Between the names of functions that were folded into one. */
#define FOLDED_SEPARATOR " = "

/* The system call of a thread that waits outside any, as for a page from disk. */
#define NAME_NO_CALL "[no call]"

#endif
