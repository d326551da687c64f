/* Every use of <mcount.h>, in C that is C++ too. */
#include <mcount.h>

#if MCOUNT_VERSION_MAJOR < 1 || MCOUNT_VERSION_MINOR < 0 || MCOUNT_VERSION_PATCH < 0
#error "the version must be usable in #if"
#endif

#define TWO_ON_ONE_LINE(name) \
    MCOUNT_LABEL(name);       \
    MCOUNT_LABEL("inner")

#ifndef __cplusplus
#define NO_TEXT NULL
#elif __cplusplus >= 201103L
#define NO_TEXT nullptr
#else
#define NO_TEXT __null /* musl's NULL is 0L */
#endif

/* Nothing but the macros uses this, or the variables below. */
static const char *describe(void)
{
    return "version " MCOUNT_VERSION;
}

static void annotate(const char *name)
{
    char buffer[8] = "buffer";
    MCOUNT_LABEL(name);
    TWO_ON_ONE_LINE(buffer);
    const char *declared_later = name;
    MCOUNT_THREAD_NAME(declared_later);
    if (*name)
        MCOUNT_MARK_STACK("slow", describe());
    else
        MCOUNT_MARK("fast", buffer);
    MCOUNT_LABEL_PUSH("label");
    MCOUNT_LABEL_POP();
    MCOUNT_BUCKET_ENTER("bucket");
    MCOUNT_BUCKET_LEAVE();
    MCOUNT_SPAN_BEGIN("span", NO_TEXT);
    MCOUNT_SPAN_END();
}

int main(int count, char **words)
{
    const char *path = words[count];
    annotate(words[0]);
    mcount_pause();
    mcount_resume();
    mcount_reset();
    mcount_rotate(path);
    return mcount_dump(path);
}
