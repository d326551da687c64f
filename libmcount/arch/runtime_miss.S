/* The way from the hit path into C, from the folder of arch/ that is on the include path. */
#include "miss.S"
