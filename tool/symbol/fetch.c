#include "tool/symbol/fetch.h"

#include "tool/base/message.h"
#include "tool/base/text.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The library is opened and not linked, because it brings some thirty others, which every command
 * would have to load. */
#define LIBRARY "libdebuginfod.so.1"
#define FROM_LIBRARY(function) ((__typeof__(function) *)dlsym(library, #function))

bool fetch_is_wanted;
static void *library;
static debuginfod_client *client;

void fetch_start(void)
{
    if (!fetch_is_wanted || client)
        return;
    const char *servers = getenv(DEBUGINFOD_URLS_ENV_VAR);
    if (!servers || text_is_word(servers, ""))
        fatal("--debuginfod: " DEBUGINFOD_URLS_ENV_VAR
              " is not set; set it to the address of your distribution's debuginfod server");
    library = dlopen(LIBRARY, RTLD_NOW);
    if (!library)
        fatal("--debuginfod: %s; install it (Debian: libdebuginfod1)", dlerror());
    client = FROM_LIBRARY(debuginfod_begin)();
    if (!client)
        fatal("--debuginfod: " LIBRARY " could not start");
}

char *fetch_file(enum fetched what, const char *build_id, const char *path)
{
    /* The id may come from a profile, and becomes a part of a URL and of a path. */
    if (!client || !build_id[0] || build_id[strspn(build_id, "0123456789abcdef")])
        return NULL;
    const unsigned char *id = (const unsigned char *)build_id;
    char *copy = NULL;
    progress_now("fetching from debuginfod", 0, 0);
    int result =
        what == FETCH_SOURCE   ? FROM_LIBRARY(debuginfod_find_source)(client, id, 0, path, &copy)
        : what == FETCH_BINARY ? FROM_LIBRARY(debuginfod_find_executable)(client, id, 0, &copy)
                               : FROM_LIBRARY(debuginfod_find_debuginfo)(client, id, 0, &copy);
    progress_end();
    if (result >= 0) {
        close(result);
        return copy;
    }
    warn("%s: debuginfod did not give %s: %s", path,
         what == FETCH_DEBUG_FILE ? "its debug data" : "it",
         result == -ENOENT ? "no server has it" : strerror(-result));
    return NULL;
}
