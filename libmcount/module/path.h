/* The absolute path of a loaded file. The loader has none for the executable, and keeps a relative
 * one as it was given, whatever folder the process has moved to since. Context: anywhere. */
#ifndef LIBMCOUNT_MODULE_PATH_H
#define LIBMCOUNT_MODULE_PATH_H

#include "libmcount/base/text.h"
#include "libmcount/module/image.h"

/* `path` is empty, and `pages` are the run-time addresses of one of the image's segments. */
void path_of_image(struct text *path, const struct image *image, struct code_range pages);

#endif
