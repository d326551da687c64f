/* The object that -lmcount adds to every executable and shared library: the hit path, for itself. */
#define HOOK_STUB
#include "hook.S"
