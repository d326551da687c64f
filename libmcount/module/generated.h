/* Frames for generated code, which is in no file. They keep its addresses, by which a perf map
 * names it. Context: anywhere. */
#ifndef LIBMCOUNT_MODULE_GENERATED_H
#define LIBMCOUNT_MODULE_GENERATED_H

#include "libmcount/table/stack.h"

/* Returns FRAME_GENERATED, which has no address, if frames have run out. */
frame_id generated_frame(uintptr_t address);

/* For a frame from FRAME_FIRST_GENERATED on. */
uintptr_t generated_address(frame_id frame);

#endif
