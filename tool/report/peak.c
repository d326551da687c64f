#include "tool/report/peak.h"

#include "tool/base/amount.h"
#include "tool/base/text.h"
#include "tool/model/footprint.h"

#include <inttypes.h>

enum {
    USUAL_OTHER_BYTES = 32 << 20, /* for code, stacks and the runtime's tables */
    ENOUGH_SAMPLES = 100,         /* for an estimate that is good to 10% */
};

#define BYTES(amount) amount_format((double)(amount), UNIT_BYTES).text

static void add_doubts(notes *list, const struct profile *profile)
{
    struct peaks peaks = footprint_peaks(profile);
    if (peaks.heap_count > 1)
        ARRAY_ADD(*list, format_string("The processes may have peaked at different times. The "
                                       "largest heap was %s; --by process lists each.",
                                       BYTES(peaks.heap)));
    if ((peaks.resident - USUAL_OTHER_BYTES) / 2 > peaks.heap)
        ARRAY_ADD(*list, format_string("%s of the resident memory is not in this peak. It may be "
                                       "from mmap, static data or the allocator's overhead, or "
                                       "from before a fork, rotation or reset.",
                                       BYTES(peaks.resident - peaks.heap)));
    if (profile->alloc_bytes > 1 && peaks.heap > 0 &&
        peaks.heap / ENOUGH_SAMPLES < profile->alloc_bytes) {
        /* A small estimate may be one sample that stands for far less, so leave room. */
        int64_t finer = 1;
        while (finer * 2 <= peaks.heap / ENOUGH_SAMPLES / 8)
            finer *= 2;
        ARRAY_ADD(*list, format_string("A peak this small may be off by more than 10%%, with one "
                                       "sample in %s: record with MCOUNT_ALLOC_BYTES=%" PRId64 ".",
                                       BYTES(profile->alloc_bytes), finer));
    }
}

void notes_add_peak(notes *list, const struct profile *profile, const struct sample_type *type)
{
    const struct sample_type *peak = profile_find_type(profile, TYPE_PEAK_SPACE);
    const struct sample_type *in_use = profile_find_type(profile, TYPE_INUSE_SPACE);
    if (type == peak)
        add_doubts(list, profile);
    else if (peak && in_use && text_starts_with(type->name, "inuse_") && type->total > 0 &&
             in_use->total < peak->total / 2)
        ARRAY_ADD(*list, format_string("This is what was left at the end. --sample peak_space "
                                       "shows the %s in use at the peak.",
                                       BYTES(peak->total)));
}
