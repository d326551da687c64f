/* The hit path as the runtime exports it, from the folder of arch/ that is on the include path. */
#include "hook.S"
