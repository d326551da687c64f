/* What the runtime's thread does: it writes at each interval, looks at the waiting threads, and
 * answers live readers in between. */
#ifndef CRT_BACKGROUND_WORKER_H
#define CRT_BACKGROUND_WORKER_H

#include "libmcount/base/event.h"
#include "libmcount/base/settings.h"

struct worker {
    const struct settings *settings;
    flag must_stop; /* set it with event_set, and then call live_wake */

    /* The thread sets `tid` and `live_error`, and then `is_ready`. */
    int tid;
    int live_error; /* negative; the thread has no standard error to report it on */
    flag is_ready;
};

/* The thread's function. Its argument is a struct worker. */
void *worker_run(void *argument);

#endif
