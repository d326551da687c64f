/* How a new process finds those who are reading its family.
 * Context: the runtime's thread, after socket_listen. */
#ifndef CRT_LIVE_SEARCH_H
#define CRT_LIVE_SEARCH_H

#include "crt/live/ancestry.h"

/* Connects to those who read this process or an ancestor. In a namespace it may wait a moment. */
void search_for_readers(const struct ancestry *ancestry);

#endif
