#include "libmcount/profile/gmon_file.h"

#include "libmcount/source/calls.h"
#include "libmcount/thread/timer.h"

bool gmon_file_is_empty(const struct module *module)
{
    return module->samples.length == 0 && !calls_exist_in(module);
}

static void write_arc(const struct module *module, const struct gmon_count *arc, bool is_entry,
                      void *writer)
{
    uintptr_t outside = module->outside ? module->outside : arc->to;
    gmon_write_arc(writer,
                   &(struct gmon_count){is_entry ? outside : arc->from, arc->to, arc->count});
}

int gmon_file_write(const struct snapshot *snapshot, struct module *module, const void *spare_bytes,
                    gmon_sink *sink, void *context)
{
    static struct gmon_writer writer;
    uint32_t rate = timers_hz() > 0 ? timers_hz() : 1000;
    gmon_begin(&writer, sink, context, spare_bytes);
    gmon_write_histogram(&writer,
                         &(struct gmon_histogram){module->code.low, module->code.high, rate,
                                                  module->samples.entries, module->samples.length});
    calls_read(&snapshot->window, module, write_arc, &writer);
    return gmon_end(&writer);
}
