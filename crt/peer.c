#include "crt/peer.h"

#include "crt/profile.h"
#include "crt/start.h"
#include "libmcount/arch/note.h"
#include "libmcount/module/image.h"
#include "libmcount/record/heap.h"

/* The allocation log's constructor may come before the executable's. */
static const struct heap_log *start_heap_log(struct heap_filter *filter)
{
    start_runtime();
    return heap_start(filter);
}

const struct peer peer_self = {
    .size = sizeof peer_self,
    .count = hook_count,
    .dump = profile_dump,
    .rotate = profile_rotate,
    .reset = profile_reset,
    .pause = profile_pause,
    .resume = profile_resume,
    .annotations = &annotations_own,
    .start_heap_log = start_heap_log,
};

const struct peer *peer_choose(void)
{
    struct image executable = image_of_executable();
    const int32_t *distance = image_note(&executable, NOTE_OWNER, NOTE_PEER);
    return distance ? (const void *)((const char *)distance + *distance) : &peer_self;
}
