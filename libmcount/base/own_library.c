/* Linked into each of our shared libraries: samples in any of its code are the profiler's. */
#include "libmcount/abi/note.h"

NOTE(NOTE_PROFILER_CODE, ".long 0, 0");
