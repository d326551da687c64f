#include "libmcount/module/generated.h"

#include "libmcount/base/compiler.h"

/* Each region of memory that is met takes a slot for good. Each slot has its own range of frames.
 */
enum { REGION_BITS = 16, REGIONS = -FRAME_FIRST_GENERATED >> REGION_BITS, MOST_PROBES = 64 };

static uintptr_t regions[REGIONS]; /* an address without its low bits, or 0 */

frame_id generated_frame(uintptr_t address)
{
    uintptr_t region = address >> REGION_BITS;
    uint32_t first = (uint32_t)(hash_mix(0, region) >> 32);
    for (uint32_t probe = 0; region && probe < MOST_PROBES; probe++) {
        uint32_t slot = (first + probe) % REGIONS;
        if (!LOAD(regions[slot]))
            SWAP_IF(regions[slot], 0, region);
        if (LOAD(regions[slot]) == region)
            return FRAME_FIRST_GENERATED + (slot << REGION_BITS) +
                   (frame_id)(address % (1 << REGION_BITS));
    }
    return FRAME_GENERATED;
}

uintptr_t generated_address(frame_id frame)
{
    return LOAD(regions[(frame - FRAME_FIRST_GENERATED) >> REGION_BITS]) << REGION_BITS |
           frame % (1 << REGION_BITS);
}
