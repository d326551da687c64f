/* Functions of which glibc has older versions that behave otherwise. */
#include "support.h"

#include <errno.h>
#include <pthread.h>
#include <spawn.h>
#include <unistd.h>

enum { STACK_BYTES = 32 << 20 };

static void *check_stack(void *unused)
{
    pthread_attr_t attributes;
    size_t size = 0;
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
    CHECK(pthread_attr_getstacksize(&attributes, &size) == 0 && size >= STACK_BYTES);
    return unused;
}

int main(int count, char **words)
{
    CHECK(count == 2);
    CHECK(posix_spawn(NULL, words[1], NULL, NULL, words + 1, environ) == ENOEXEC);
    CHECK(posix_spawnp(NULL, words[1], NULL, NULL, words + 1, environ) == ENOEXEC);

    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    CHECK(pthread_create(&thread, &attributes, check_stack, NULL) == 0);
    pthread_join(thread, NULL);
}
