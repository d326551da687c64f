#include "crt/thread_exit.h"

#include "libmcount/base/own_stack.h"
#include "libmcount/entry/recorder.h"

/* glibc's pthread_setspecific calls malloc for any key but the first 32. */
enum { KEYS_WITHOUT_MALLOC = 32, LOWEST_OWN_KEY = KEYS_WITHOUT_MALLOC - 2 };

static pthread_key_t key;
static bool has_key;
static unsigned registered_threads;

/* The key's values. Our destructor acts in the second round, so that the program's are timed. */
static const char first_round, second_round;

/* The last thread keeps its clocks: after pthread_exit in main, it runs the exit handlers. */
static void on_thread_exit(void *round)
{
    if (round == &first_round)
        pthread_setspecific(key, &second_round);
    else if (FETCH_ADD(registered_threads, -1) > 1)
        recorder_end_thread();
}

int thread_exit_make_key(pthread_key_t *made, void (*destructor)(void *))
{
    pthread_key_t lower[LOWEST_OWN_KEY];
    size_t count = 0;
    int error = 0;
    while (!(error = pthread_key_create(made, destructor)) && *made < LOWEST_OWN_KEY &&
           count < LOWEST_OWN_KEY)
        lower[count++] = *made;
    while (count > 0)
        pthread_key_delete(lower[--count]);
    return error;
}

void thread_exit_init(void)
{
    has_key = thread_exit_make_key(&key, on_thread_exit) == 0 && key < KEYS_WITHOUT_MALLOC;
}

static void set_key(void *unused)
{
    (void)unused;
    FETCH_ADD(registered_threads, pthread_setspecific(key, &first_round) == 0);
}

/* Runs on our own stack, since a small one has no room to save the vector registers. */
static void call_out(void *unused)
{
    arch_call_out(set_key, unused);
}

void thread_exit_register(void)
{
    if (has_key)
        own_stack_call(call_out, NULL);
}

void thread_exit_after_fork(void)
{
    registered_threads = thread_current() != NULL;
}
