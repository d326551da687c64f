/* A library that takes functions of the C library's, and passes their calls on. As many real ones
 * do, it works only after its constructor. With FORWARDS_MALLOC it takes only malloc. */
#include "support.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <sys/auxv.h>

#ifdef FORWARDS_MALLOC
void *malloc(size_t size)
{
    static void *(*next)(size_t);
    next = next ? next : dlsym(RTLD_NEXT, "malloc");
    return next(size);
}
#else
static int is_ready;

static __attribute__((constructor)) void get_ready(void)
{
    is_ready = 1;
}

#define PASS_ON(result, name, parameters, arguments)                     \
    result name parameters                                               \
    {                                                                    \
        CHECK(is_ready &&#name);                                         \
        return ((result(*) parameters)dlsym(RTLD_NEXT, #name))arguments; \
    }

typedef int visitor(struct dl_phdr_info *, size_t, void *);
typedef void *routine(void *);

/* clang-format off */
PASS_ON(int, clock_gettime, (clockid_t clock, struct timespec *time), (clock, time))
PASS_ON(unsigned long, getauxval, (unsigned long type), (type))
PASS_ON(int, dl_iterate_phdr, (visitor *visit, void *data), (visit, data))
PASS_ON(int, pthread_key_create, (pthread_key_t *key, void (*end)(void *)), (key, end))
PASS_ON(int, sigaction, (int number, const struct sigaction *action, struct sigaction *old),
        (number, action, old))
PASS_ON(int, pthread_create,
        (pthread_t *thread, const pthread_attr_t *attributes, routine *run, void *data),
        (thread, attributes, run, data))
/* clang-format on */
#endif
