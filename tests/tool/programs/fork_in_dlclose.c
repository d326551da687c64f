/* Forks while another thread's dlclose is writing a copy of plugin.so for `mcount run`. The child
 * must be able to open other.so. */
#include "support.h"

#include <dlfcn.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

static void *close_library(void *library)
{
    CHECK(dlclose(library) == 0);
    return NULL;
}

static struct pollfd watch_copies(uint32_t event)
{
    char path[PATH_MAX];
    int descriptor = inotify_init();
    CHECK(snprintf(path, sizeof path, "%s/..", getenv("MCOUNT_RUN")) > 0);
    CHECK(inotify_add_watch(descriptor, path, event) >= 0);
    return (struct pollfd){descriptor, POLLIN, 0};
}

int main(void)
{
    struct pollfd begun = watch_copies(IN_CREATE);
    struct pollfd finished = watch_copies(IN_MOVED_TO);
    void *library = dlopen("./plugin.so", RTLD_NOW);
    CHECK(library);
    ((void (*)(void))dlsym(library, "entry"))();
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, close_library, library) == 0);
    CHECK(poll(&begun, 1, 60000) == 1);
    pid_t child = fork();
    if (child == 0) {
        alarm(10);
        _exit(!dlopen("./other.so", RTLD_NOW));
    }
    /* After the copy, the C library's own dlclose holds the lock for a moment. */
    int was_too_late = poll(&finished, 1, 0);
    int status;
    CHECK(waitpid(child, &status, 0) == child && (status == 0 || was_too_late));
    CHECK(pthread_join(thread, NULL) == 0 && poll(&finished, 1, 0) == 1);
}
