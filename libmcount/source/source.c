#include "libmcount/source/source.h"

/* Every kind of data. Each NAME has a NAME_source in a file of this folder. */
#define SOURCES(EACH) EACH(cpu) EACH(calls) EACH(heap) EACH(waits) EACH(blocking) EACH(timeline)

#define DECLARE(name) INTERNAL const struct source name##_source;
SOURCES(DECLARE)

#define ADDRESS(name) &name##_source,
const struct source *const sources[] = {SOURCES(ADDRESS) NULL};

void source_visit_weights(const struct shared_stacks *stacks, const struct shared_events *timed,
                          const struct sample_visitor *visitor)
{
    for (const struct stack_entry *entry = NULL;
         (entry = shared_stacks_next_copied(stacks, entry));)
        visitor->visit(&(struct sample){stack_of_entry(entry), entry->weights.of, NULL},
                       visitor->context);
    uint64_t position = 0;
    for (const struct event *event; (event = shared_events_next_copied(timed, &position));)
        visitor->visit(
            &(struct sample){stack_of_event(event), (uint64_t[]){event->amount_ns, 0}, event},
            visitor->context);
}
