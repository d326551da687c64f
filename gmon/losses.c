#include "gmon/losses.h"

enum { MS = 1000000 };

const struct loss_descriptor loss_descriptors[LOSS_KINDS] = {
#define LOSS(kind, ...) {__VA_ARGS__},
#include "gmon/losses.def"
};
