/* Any bytes are read as a gmon.out or refused with a cause, at both widths. */
#include "tests/fuzz/fuzz.h"
#include "tool/format/gmon_read.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (size_t width = 4; width <= 8; width += 4) {
        struct gmon_data gmon;
        struct error error = {""};
        bool is_read = gmon_read(data, size, width, &gmon, &error);
        require(is_read == !error.cause[0]);
        for (size_t i = 0; i < gmon.times.count; i++) {
            const struct gmon_time *time = &gmon.times.items[i];
            require(time->nanoseconds >= 0 && time->address <= gmon.high);
        }
        gmon_data_free(&gmon);
    }
    return 0;
}
