/* libmcount: controlling and annotating the profile from inside the program. For C99 and C++.
 *
 * A program needs none of this to be profiled: compile it with -pg and link it with -lmcount.
 * Everything here may be used in any thread and in a signal handler, and leaves errno alone unless
 * it says otherwise. With -DMCOUNT_DISABLE it all compiles to nothing and needs no library; the
 * macros' arguments are then not evaluated. */
#ifndef MCOUNT_H
#define MCOUNT_H

#include <stddef.h>

/* The release that this header belongs to: three numbers for #if, and the string that joins them
 * with dots. The build takes its version from here. */
#define MCOUNT_VERSION_MAJOR 1
#define MCOUNT_VERSION_MINOR 0
#define MCOUNT_VERSION_PATCH 0
#define MCOUNT_VERSION \
    MCOUNT_DOTTED_(MCOUNT_VERSION_MAJOR, MCOUNT_VERSION_MINOR, MCOUNT_VERSION_PATCH)
#define MCOUNT_DOTTED_(a, b, c) MCOUNT_QUOTE_(a) "." MCOUNT_QUOTE_(b) "." MCOUNT_QUOTE_(c)
#define MCOUNT_QUOTE_(a) #a

#ifdef __cplusplus
extern "C" {
#endif

/* A new name at each use. Before C2y, clang calls __COUNTER__ an extension. */
#ifdef __has_warning
#if __has_warning("-Wc2y-extensions")
#define MCOUNT_NEW_NAME_                                                                      \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"") \
        MCOUNT_JOIN_(mcount_scope_, __COUNTER__) _Pragma("clang diagnostic pop")
#endif
#endif
#ifndef MCOUNT_NEW_NAME_
#define MCOUNT_NEW_NAME_ MCOUNT_JOIN_(mcount_scope_, __COUNTER__)
#endif
#define MCOUNT_JOIN_(a, b) MCOUNT_PASTE_(a, b)
#define MCOUNT_PASTE_(a, b) a##b

#ifndef MCOUNT_DISABLE

/* Writes all that has been recorded, while every thread goes on recording.
 *
 * A NULL path means the usual files. A path that ends in ".pprof" gets the whole-process profile,
 * which has stacks only if MCOUNT_PPROF is set. Any other takes the place of gmon.out. A path is
 * resolved against the folder where the process started, and libraries, forked children and MPI
 * ranks add their prefixes and suffixes to it. A % in it has no special meaning.
 *
 * Returns 0, or prints one line on standard error and returns -1 with errno set. */
int mcount_dump(const char *path);

/* mcount_dump and mcount_reset as one step: each call is in exactly one file. If any file cannot be
 * written, all the data is kept for the next time. Blocks that are still allocated stay in the
 * inuse figures. If stacks are recorded, give NULL or a path that ends in ".pprof": a gmon.out
 * cannot hold them, so with any other path they are forgotten and reported as a loss. */
int mcount_rotate(const char *path);

/* Forgets all that has been recorded. */
void mcount_reset(void);

/* Stops and restarts recording, in all threads. They do not nest: the last one decides. With
 * MCOUNT_LIVE, a paused process records while `mcount top` or `mcount record` is attached. */
void mcount_pause(void);
void mcount_resume(void);

/* The rest shows in the whole-process profile: use `mcount run`, or set MCOUNT_PPROF. Strings are
 * copied at once, so they may be made at run time and reused. */

/* Names the calling thread in the profile, in up to 63 bytes. The kernel's name for it, which is
 * used otherwise, is not changed. */
#define MCOUNT_THREAD_NAME(name) mcount_thread_name(name)

/* Adds a frame of your own, of up to 200 bytes, below the calling function, until it is popped. It
 * may outlive that function. A pop with no label does nothing. */
#define MCOUNT_LABEL_PUSH(name) mcount_label_push((name), MCOUNT_HERE_)
#define MCOUNT_LABEL_POP() mcount_label_pop()

/* The same to the end of the scope, also if an exception or longjmp leaves it. Labels that were
 * pushed within the scope end with it. It is a declaration. */
#define MCOUNT_LABEL(name)                                                                     \
    __attribute__((__cleanup__(mcount_label_end), __unused__)) const size_t MCOUNT_NEW_NAME_ = \
        mcount_label_begin((name), MCOUNT_HERE_)

/* In between, the thread's samples go to the one row "[name]", and its stack is not walked. */
#define MCOUNT_BUCKET_ENTER(name) mcount_bucket_enter(name)
#define MCOUNT_BUCKET_LEAVE() mcount_bucket_leave()

/* Markers need the timeline too: `mcount run --timeline`, or MCOUNT_TIMELINE=on. A name has up to
 * 255 bytes, and a text up to 4095; the text may be NULL. */

/* An instant; the second with the stack and its labels. */
#define MCOUNT_MARK(name, text) mcount_mark((name), (text))
#define MCOUNT_MARK_STACK(name, text)                                      \
    do {                                                                   \
        mcount_mark_stack((name), (text));                                 \
        __asm__ __volatile__(""); /* no tail call: this frame is wanted */ \
    } while (0)

/* An interval. Spans nest within a thread. One that is open when a file is written is shown up to
 * that moment, and after a rotation it goes on in the next file. */
#define MCOUNT_SPAN_BEGIN(name, text) mcount_span_begin((name), (text))
#define MCOUNT_SPAN_END() mcount_span_end()

#ifdef __has_attribute
#if __has_attribute(__noplt__)
#define MCOUNT_DIRECT_ __attribute__((__noplt__))
#endif
#endif
#ifndef MCOUNT_DIRECT_
#define MCOUNT_DIRECT_
#endif

/* The functions behind the macros, for other languages. `frame` and `caller` tell the calling
 * function's frame from later ones in its place; both may be NULL. */
void mcount_thread_name(const char *name);
MCOUNT_DIRECT_ void mcount_label_push(const char *name, const void *frame, const void *caller);
MCOUNT_DIRECT_ void mcount_label_pop(void);
MCOUNT_DIRECT_ size_t mcount_label_begin(const char *name, const void *frame, const void *caller);
MCOUNT_DIRECT_ void mcount_label_end(const size_t *scope); /* what mcount_label_begin returned */
void mcount_bucket_enter(const char *name);
void mcount_bucket_leave(void);
void mcount_mark(const char *name, const char *text);
void mcount_mark_stack(const char *name, const char *text);
void mcount_span_begin(const char *name, const char *text);
void mcount_span_end(void);

#ifdef __riscv /* the two are the same there, and clang 14 has only this one */
#define MCOUNT_HERE_ __builtin_frame_address(0), __builtin_return_address(0)
#elif defined __clang__ && defined __aarch64__ /* it has no way to the frame's very end */
#define MCOUNT_HERE_ MCOUNT_BYTES_(__builtin_frame_address(0)) + 16, __builtin_return_address(0)
#else
#define MCOUNT_HERE_ __builtin_dwarf_cfa(), __builtin_return_address(0)
#endif
#ifdef __cplusplus
#define MCOUNT_BYTES_(pointer) static_cast<char *>(pointer)
#else
#define MCOUNT_BYTES_(pointer) (char *)(pointer)
#endif

#else

#define MCOUNT_NOTHING_ \
    static __inline__ __attribute__((__always_inline__, __no_instrument_function__))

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

MCOUNT_NOTHING_ void mcount_thread_name(const char *name)
{
    (void)name;
}

MCOUNT_NOTHING_ void mcount_label_push(const char *name, const void *frame, const void *caller)
{
    (void)name;
    (void)frame;
    (void)caller;
}

MCOUNT_NOTHING_ void mcount_label_pop(void) {}

MCOUNT_NOTHING_ size_t mcount_label_begin(const char *name, const void *frame, const void *caller)
{
    mcount_label_push(name, frame, caller);
    return 0;
}

MCOUNT_NOTHING_ void mcount_label_end(const size_t *scope)
{
    (void)scope;
}

MCOUNT_NOTHING_ void mcount_bucket_enter(const char *name)
{
    (void)name;
}

MCOUNT_NOTHING_ void mcount_bucket_leave(void) {}

MCOUNT_NOTHING_ void mcount_mark(const char *name, const char *text)
{
    (void)name;
    (void)text;
}

MCOUNT_NOTHING_ void mcount_mark_stack(const char *name, const char *text)
{
    mcount_mark(name, text);
}

MCOUNT_NOTHING_ void mcount_span_begin(const char *name, const char *text)
{
    mcount_mark(name, text);
}

MCOUNT_NOTHING_ void mcount_span_end(void) {}

#undef MCOUNT_NOTHING_

/* The arguments are checked and count as used, but are never evaluated. */
#define MCOUNT_UNUSED_(call) ((0) ? (call) : (void)0)

#define MCOUNT_THREAD_NAME(name) MCOUNT_UNUSED_(mcount_thread_name(name))
#define MCOUNT_LABEL_PUSH(name) MCOUNT_THREAD_NAME(name)
#define MCOUNT_LABEL_POP() ((void)0)
#define MCOUNT_LABEL(name)                                      \
    __attribute__((__unused__)) const size_t MCOUNT_NEW_NAME_ = \
        (0) ? mcount_label_begin((name), "", "") : 0
#define MCOUNT_BUCKET_ENTER(name) MCOUNT_THREAD_NAME(name)
#define MCOUNT_BUCKET_LEAVE() ((void)0)
#define MCOUNT_MARK(name, text) MCOUNT_UNUSED_(mcount_mark((name), (text)))
#define MCOUNT_MARK_STACK(name, text) MCOUNT_MARK(name, text)
#define MCOUNT_SPAN_BEGIN(name, text) MCOUNT_MARK(name, text)
#define MCOUNT_SPAN_END() ((void)0)

#endif

#ifdef __cplusplus
}
#endif

#endif
