/* Remarks on the heap's peak. */
#include "tool/report/remarks.h"

#include "tool/base/amount.h"
#include "tool/model/footprint.h"

#include <inttypes.h>

enum {
    USUAL_OTHER_BYTES = 32 << 20, /* for code, stacks and the runtime's tables */
    ENOUGH_SAMPLES = 100,         /* for an estimate that is good to 10% */
};

#define BYTES(amount) amount_format((double)(amount), UNIT_BYTES).text

static void add_doubts(remarks *list, const struct remark_subject *subject)
{
    const struct profile *profile = subject->profile;
    struct peaks peaks = footprint_peaks(profile);
    if (peaks.heap_count > 1)
        REMARK(
            list, "several_peaks", REMARK_OF_WHOLE,
            "The processes may have peaked at different times. The largest heap was %s; %s each.",
            BYTES(peaks.heap),
            subject->is_for_page ? "the thread filter has" : "--by process lists");
    if ((peaks.resident - USUAL_OTHER_BYTES) / 2 > peaks.heap)
        REMARK(list, "other_memory", REMARK_OF_WHOLE,
               "%s of the resident memory is not in this peak. It may be from mmap, static data or "
               "the allocator's overhead, or from before a fork, rotation or reset.",
               BYTES(peaks.resident - peaks.heap));
    if (profile->alloc_bytes > 1 && peaks.heap > 0 &&
        peaks.heap / ENOUGH_SAMPLES < profile->alloc_bytes) {
        /* A small estimate may be one sample that stands for far less, so leave room. */
        int64_t finer = 1;
        while (finer * 2 <= peaks.heap / ENOUGH_SAMPLES / 8)
            finer *= 2;
        REMARK(list, "small_peak", 0,
               "A peak this small may be off by more than 10%%, with one "
               "sample in %s: record with MCOUNT_ALLOC_BYTES=%" PRId64 ".",
               BYTES(profile->alloc_bytes), finer);
    }
}

void remarks_add_peak(remarks *list, const struct remark_subject *subject)
{
    const struct profile *profile = subject->profile;
    const struct sample_type *type = subject->type;
    const struct sample_type *peak = profile_find_type(profile, TYPE_PEAK_SPACE);
    const struct sample_type *in_use = profile_find_type(profile, TYPE_INUSE_SPACE);
    if (type == peak)
        add_doubts(list, subject);
    else if (peak && in_use && type_about(type)->measure == MEASURE_LEVEL && type->total > 0 &&
             in_use->total < peak->total / 2)
        REMARK(list, "peak_was_higher", REMARK_OF_WHOLE,
               "This is what was left at the end; %s shows the %s in use at the peak.",
               remarks_choice_of(subject, TYPE_PEAK_SPACE).text, BYTES(peak->total));
}
