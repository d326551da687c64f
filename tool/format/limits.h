/* What the readers refuse. docs/limits.md lists the same figures. */
#ifndef TOOL_FORMAT_LIMITS_H
#define TOOL_FORMAT_LIMITS_H

enum {
    MOST_FILE_MIB = 512, /* before and after decompression */
    MOST_FILE_BYTES = MOST_FILE_MIB << 20,
    MOST_STACK_FRAMES = 65536,  /* inlined ones included */
    MOST_FILE_FRAMES = 1 << 28, /* in all the stacks of one file */
    MOST_SAMPLE_TAGS = 256,
    MOST_STRING_BYTES = 65536, /* a longer one is cut, not refused */
};

#define TOO_MANY_FRAMES "too large: its stacks have over %d frames"

#endif
