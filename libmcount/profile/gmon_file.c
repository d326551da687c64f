#include "libmcount/profile/gmon_file.h"

#include "libmcount/source/calls.h"

/* Less than this at the entry point is left out if it would be all of the histogram. gprof then
 * says that the run was too short, and does not give 100% to _start. */
#define LEAST_REST_ALONE_NS (10 * NS_PER_MS)

static bool has_samples(const struct module *module)
{
    return module->samples.length > 1 ||
           (module->samples.length == 1 && module->samples.entries[0].from != BIN_REST);
}

bool gmon_file_is_empty(const struct module *module)
{
    return !has_samples(module) && !calls_exist_in(module);
}

static uint64_t bin_ns(const struct gmon_count *bin, const void *context)
{
    const struct bin_weights *weights = context;
    return bin->from == BIN_REST
               ? weights->rest_ns
               : scaled(bin->count,
                        bin->from == BIN_USER ? weights->user_scale : weights->kernel_scale);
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
    uint32_t rate = clocks_hz() > 0 ? clocks_hz() : 1000;
    struct bin_weights weights = cpu_bin_weights(&snapshot->window);
    if (!has_samples(module) && weights.rest_ns < LEAST_REST_ALONE_NS)
        weights.rest_ns = 0;
    gmon_begin(&writer, sink, context, spare_bytes);
    gmon_write_histogram(&writer,
                         &(struct gmon_histogram){module->code.low, module->code.high, rate,
                                                  module->samples.entries, module->samples.length,
                                                  bin_ns, &weights, NS_PER_SECOND / rate});
    if (clocks_hz() == 0)
        gmon_write_arc(&writer, &(struct gmon_count){GMON_UNSAMPLED_FROM, 0, 0});
    calls_read(&snapshot->window, module, write_arc, &writer);
    return gmon_end(&writer);
}
