/* The functions whose child calls exec where we cannot see it. A static C library has them under no
 * other name, so libmcount.a leaves this file out. */
#include "crt/foreign.h"
#include "crt/wrap/wrap.h"
#include "libmcount/base/run_status.h"

#include <fcntl.h>

#define SPAWN_WRAPPER(name, is_searched)                                                      \
    WRAPPER int name(pid_t *pid, const char *file, const posix_spawn_file_actions_t *actions, \
                     const posix_spawnattr_t *attributes, char *const arguments[],            \
                     char *const environment[])                                               \
    {                                                                                         \
        pid_t unwanted = 0;                                                                   \
        pid = pid ? pid : &unwanted;                                                          \
        char *room[foreign_room((struct target){AT_FDCWD, file, is_searched}, environment)];  \
        char *const *given = foreign_environment(environment, room, COUNT_OF(room));          \
        wrap_expose_signals();                                                                \
        int error = next()->name(pid, file, actions, attributes, arguments, given);           \
        wrap_hide_signals(NULL);                                                              \
        if (error == 0)                                                                       \
            run_status_spawned(*pid, file, wrap_keeps_variables(environment));                \
        return error;                                                                         \
    }

SPAWN_WRAPPER(posix_spawn, false)
SPAWN_WRAPPER(posix_spawnp, true)

WRAPPER FILE *popen(const char *command, const char *mode)
{
    FILE *stream = NULL;
    wrap_expose_signals();
    pthread_cleanup_push(wrap_hide_signals, NULL);
    stream = next()->popen(command, mode);
    pthread_cleanup_pop(true);
    return stream;
}

WRAPPER int wordexp(const char *words, wordexp_t *expansion, int flags)
{
    int result = 0;
    wrap_expose_signals();
    pthread_cleanup_push(wrap_hide_signals, NULL);
    result = next()->wordexp(words, expansion, flags);
    pthread_cleanup_pop(true);
    return result;
}
