/* One thread holds a lock in `guilty` while others wait for it in `victim`. It then does the same
 * work in `innocent`, with the lock but no waiter. The arguments are the kind of lock, and "run" or
 * "sleep". */
#include "scenario.h"

#include <fcntl.h>
#include <semaphore.h>
#include <stdbool.h>
#include <sys/mman.h>

enum { WAITERS = 2, ROUNDS = 2 };

struct shared {
    pthread_mutex_t mutex;
    pthread_rwlock_t rwlock;
    sem_t semaphore, is_held, has_waited;
};

static struct shared the_locks, *shared = &the_locks;

static bool is(const char *kind)
{
    return strstr(arguments[0], kind);
}

static void prepare(int sharing)
{
    pthread_mutexattr_t mutex;
    pthread_rwlockattr_t rwlock;
    CHECK(pthread_mutexattr_init(&mutex) == 0 && pthread_rwlockattr_init(&rwlock) == 0);
    CHECK(pthread_mutexattr_setpshared(&mutex, sharing) == 0);
    CHECK(pthread_rwlockattr_setpshared(&rwlock, sharing) == 0);
    CHECK(!is("recursive") || pthread_mutexattr_settype(&mutex, PTHREAD_MUTEX_RECURSIVE) == 0);
    CHECK(!is("checked") || pthread_mutexattr_settype(&mutex, PTHREAD_MUTEX_ERRORCHECK) == 0);
    CHECK(!is("robust") || pthread_mutexattr_setrobust(&mutex, PTHREAD_MUTEX_ROBUST) == 0);
    CHECK(!is("inheriting") || pthread_mutexattr_setprotocol(&mutex, PTHREAD_PRIO_INHERIT) == 0);
#ifdef __GLIBC__
    CHECK(!is("adaptive") || pthread_mutexattr_settype(&mutex, PTHREAD_MUTEX_ADAPTIVE_NP) == 0);
#endif
    CHECK(pthread_mutex_init(&shared->mutex, &mutex) == 0);
    CHECK(pthread_rwlock_init(&shared->rwlock, &rwlock) == 0);
    CHECK(sem_init(&shared->semaphore, sharing, 1) == 0);
    CHECK(sem_init(&shared->is_held, sharing, 0) == 0 &&
          sem_init(&shared->has_waited, sharing, 0) == 0);
}

static void take(bool reads)
{
    struct timespec never = {time(NULL) + 600, 0};
    CHECK((is("semaphore") ? sem_wait(&shared->semaphore)
           : is("rwlock") ? (reads ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(&shared->rwlock)
           : is("timed")  ? pthread_mutex_timedlock(&shared->mutex, &never)
                          : pthread_mutex_lock(&shared->mutex)) == 0);
}

static void give(void)
{
    CHECK((is("semaphore") ? sem_post(&shared->semaphore)
           : is("rwlock")  ? pthread_rwlock_unlock(&shared->rwlock)
                           : pthread_mutex_unlock(&shared->mutex)) == 0);
}

static void work(int ms)
{
    if (strcmp(arguments[1], "run") == 0)
        burn(ms * 0.001);
    else
        CHECK(usleep(ms * 1000) == 0);
}

INTACT void guilty(void)
{
    take(is("readers"));
    REPEAT (WAITERS)
        CHECK(sem_post(&shared->is_held) == 0);
    work(100);
    give();
    KEEP();
}

INTACT void innocent(void)
{
    REPEAT (WAITERS)
        CHECK(sem_wait(&shared->has_waited) == 0);
    take(false);
    work(20);
    give();
    KEEP();
}

INTACT void victim(bool reads)
{
    take(reads);
    give();
    KEEP();
}

static void *wait_in_turn(void *reads)
{
    REPEAT (ROUNDS) {
        CHECK(sem_wait(&shared->is_held) == 0);
        victim(reads && !is("readers"));
        CHECK(sem_post(&shared->has_waited) == 0);
    }
    return NULL;
}

static void hold_in_turn(void)
{
    REPEAT (ROUNDS) {
        guilty();
        innocent();
    }
}

static void wait_in_threads(void)
{
    pthread_t reader = start_thread(wait_in_turn, "");
    run_thread(wait_in_turn, NULL);
    CHECK(pthread_join(reader, NULL) == 0);
}

static void *hold(void *unused)
{
    hold_in_turn();
    return unused;
}

SCENARIO(threads)
{
    shared = is("heap") ? calloc(1, sizeof *shared) : shared;
    CHECK(shared);
    prepare(PTHREAD_PROCESS_PRIVATE);
    pthread_t holder = start_thread(hold, NULL);
    wait_in_threads();
    CHECK(pthread_join(holder, NULL) == 0);
}

static void map_file(void)
{
    int file = open("shared", O_RDWR | O_CREAT, 0600);
    CHECK(ftruncate(file, sizeof *shared) == 0);
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    CHECK(shared != MAP_FAILED);
}

SCENARIO(hold_for_parent)
{
    map_file();
    hold_in_turn();
}

/* The holder never waits for the lock. With "exec", it has the lock at another address. */
SCENARIO(processes)
{
    map_file();
    prepare(PTHREAD_PROCESS_SHARED);
    pid_t child = fork();
    if (child == 0 && is("exec"))
        execl(program, program, "hold_for_parent", arguments[0], arguments[1], NULL);
    if (child == 0) {
        hold_in_turn();
        exit(0);
    }
    wait_in_threads();
    CHECK(wait_for(child) == 0);
}

static void *wait_once(void *unused)
{
    victim(false);
    return unused;
}

/* A thread for each wait, which mostly ends before any look. */
SCENARIO(brief_waiters)
{
    prepare(PTHREAD_PROCESS_PRIVATE);
    REPEAT (200) {
        take(false);
        pthread_t waiter = start_thread(wait_once, NULL);
        work(2);
        give();
        CHECK(pthread_join(waiter, NULL) == 0);
    }
}

/* The lock is still known to the runtime when its memory goes. */
SCENARIO(unmapped)
{
    shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    threads();
    CHECK(munmap(shared, sizeof *shared) == 0);
    work(50);
}
