/* Files from the debuginfod servers in DEBUGINFOD_URLS. Nothing else in the command uses a network.
 */
#ifndef TOOL_SYMBOL_FETCH_H
#define TOOL_SYMBOL_FETCH_H

#include <stdbool.h>

/* Set by --debuginfod. Without it nothing is fetched. */
extern bool fetch_is_wanted;

/* If fetching is wanted and cannot work, that is fatal. Call it before fetch_file(). */
void fetch_start(void);

enum fetched { FETCH_DEBUG_FILE, FETCH_BINARY, FETCH_SOURCE };

/* Returns, for free(), the path of a local copy; or NULL, after a message if a server was asked.
 * `path` is that of the source file, or else of the binary. */
char *fetch_file(enum fetched what, const char *build_id, const char *path);

#endif
