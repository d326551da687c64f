/* main for a program of several scenarios: the first argument names the one to run. */
#ifndef TESTS_PROGRAMS_SCENARIO_H
#define TESTS_PROGRAMS_SCENARIO_H

#include "support.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct scenario {
    const char *name;
    void (*run)(void);
};

#define SCENARIO(name)                                                                        \
    void name(void);                                                                          \
    __attribute__((section("scenarios"), used)) static const struct scenario entry_##name = { \
        #name, name};                                                                         \
    void name(void)

extern const struct scenario __start_scenarios[], __stop_scenarios[];

static const char *program;
static char **arguments; /* after the scenario's name */

INTACT void leaf(void)
{
    KEEP();
}

INTACT void call_leaf(long times)
{
    REPEAT (times)
        leaf();
    KEEP();
}

INTACT void burn(double seconds)
{
    BURN(seconds);
}

static inline UNPROFILED long number_argument(int which)
{
    CHECK(arguments[which]);
    return strtol(arguments[which], NULL, 10);
}

static inline UNPROFILED pthread_t start_thread(void *(*function)(void *), void *argument)
{
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, function, argument) == 0);
    return thread;
}

static inline UNPROFILED void run_thread(void *(*function)(void *), void *argument)
{
    CHECK(pthread_join(start_thread(function, argument), NULL) == 0);
}

static inline UNPROFILED int wait_for(pid_t child)
{
    int status = -1;
    CHECK(child > 0);
    while (waitpid(child, &status, 0) < 0)
        CHECK(errno == EINTR);
    return status;
}

static inline UNPROFILED void set_handler(int number, void (*handler)(int), int flags)
{
    CHECK(sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL) ==
          0);
}

static inline UNPROFILED void block_all_signals(void)
{
    sigset_t all;
    sigfillset(&all);
    CHECK(pthread_sigmask(SIG_BLOCK, &all, NULL) == 0);
}

int main(int count, char **words)
{
    CHECK(count >= 2);
    CHECK(setvbuf(stdout, NULL, _IONBF, 0) == 0);
    program = words[0];
    arguments = words + 2;
    const struct scenario *scenario = __start_scenarios;
    for (; scenario == __stop_scenarios || strcmp(scenario->name, words[1]) != 0; scenario++)
        CHECK(scenario != __stop_scenarios);
    scenario->run();
    return 0;
}

#endif
