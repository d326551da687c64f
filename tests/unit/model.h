/* The simple model that the tables are compared with: a square of counts. Its rows and columns are
 * spread over addresses in the ways that real code is. */
#ifndef TESTS_UNIT_MODEL_H
#define TESTS_UNIT_MODEL_H

#include "libmcount/table/arc.h"
#include "tests/unit/suites.h"

enum { SIDE = 150, LAYOUTS = 5, FIRST_ADDRESS = 0x12345 };

struct model {
    uintptr_t stride;
    uint64_t counts[SIDE][SIDE];
};

static inline void model_start(struct model *model, int layout)
{
    static const uintptr_t strides[LAYOUTS] = {5, 19, 64, 4096, 1 << 20};
    model->stride = strides[layout];
    random_seed((uint64_t)layout + 1);
}

static inline uintptr_t model_address(const struct model *model, uint64_t place)
{
    return FIRST_ADDRESS + (uintptr_t)place * model->stride;
}

static inline uint64_t *model_count(struct model *model, uintptr_t caller, uintptr_t callee)
{
    return &model->counts[(caller - FIRST_ADDRESS) / model->stride]
                         [(callee - FIRST_ADDRESS) / model->stride];
}

/* An arc_visitor's function. */
static inline void model_subtract(struct arc *arc, void *model)
{
    *model_count(model, arc->caller, arc_callee(arc)) -= arc->count;
}

static inline void model_expect_empty(const struct model *model)
{
    size_t differing = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            differing += model->counts[row][column] != 0;
    ck_assert_uint_eq(differing, 0);
}

#endif
