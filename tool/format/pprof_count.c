/* Measures a profile.proto without unpacking it, so that one too large is refused quickly. */
#include "tool/format/pprof_file.h"

#include <stdbool.h>
#include <stdint.h>

enum { WIRE_NUMBER = 0, WIRE_BYTES = 2, PROFILE_SAMPLES = 2, SAMPLE_LOCATIONS = 1, MORE = 0x80 };

struct input {
    const uint8_t *at, *end;
};

static uint64_t take_number(struct input *input)
{
    uint64_t number = 0;
    for (unsigned shift = 0; input->at < input->end && shift < 64; shift += 7) {
        number |= (uint64_t)(*input->at & ~MORE) << shift;
        if (*input->at++ < MORE)
            break;
    }
    return number;
}

/* Sets `*content` to the next field of that number that has a length. */
static bool take_field(struct input *input, unsigned field, struct input *content)
{
    while (input->at < input->end) {
        uint64_t key = take_number(input);
        uint64_t length = take_number(input);
        if (key % 8 == WIRE_NUMBER)
            continue;
        if (key % 8 != WIRE_BYTES || length > (uint64_t)(input->end - input->at))
            return false;
        *content = (struct input){input->at, input->at + length};
        input->at = content->end;
        if (key / 8 == field)
            return true;
    }
    return false;
}

size_t pprof_count_locations(const void *data, size_t size)
{
    struct input file = {data, (const uint8_t *)data + size};
    size_t count = 0;
    for (struct input sample, list; take_field(&file, PROFILE_SAMPLES, &sample);)
        while (take_field(&sample, SAMPLE_LOCATIONS, &list))
            for (; list.at < list.end; list.at++)
                count += *list.at < MORE;
    return count;
}
