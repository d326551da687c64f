#include "libmcount/thread/futex.h"

#include "libmcount/base/compiler.h"
#include "libmcount/base/sys.h"

#include <pthread.h>

/* The kernel's operations, their flags, and the bits of a word that has a thread's id. */
enum { WAIT = 0, COMPARE_AND_REQUEUE = 4, LOCK_PI = 6, WAIT_BITSET = 9, LOCK_PI2 = 13 };
enum { OPERATION_BITS = 127, PRIVATE = 128, TID_BITS = 0x3fffffff };
#define HAS_WAITERS UINT32_C(0x80000000)

enum { CONTENDED = 2 }; /* the word of a held mutex that may have waiters */
enum { MOST_TID = 1 << 22, MOST_WAITERS = 1 << 16 };

static bool copy(void *to, uintptr_t from, size_t size)
{
    return sys_copy(to, from, size) == (long)size;
}

#ifdef __GLIBC__
#define MUTEX_FIELD(name) offsetof(pthread_mutex_t, __data.name)
#define RWLOCK_FIELD(name) offsetof(pthread_rwlock_t, __data.name)

enum {
    RWLOCK_CONTENDED = 3
}; /* each of its two futex words, while a writer keeps others waiting */

/* Every field must fit, since any other futex is followed by other data. */
static enum futex_layout layout_of_mutex(const struct futex *futex)
{
    enum { TYPE_BITS = 3, RECURSIVE = 1, ROBUST = 16, PROTECTED = 64, SHARED = 128, ELISION = 768 };
    enum { BELOW_CEILING = (1 << 19) - 1 };
    pthread_mutex_t mutex;
    if (futex->address % _Alignof(pthread_mutex_t) || !copy(&mutex, futex->address, sizeof mutex))
        return FUTEX_NO_HOLDER;
    int kind = mutex.__data.__kind;
    bool is_recursive = (kind & TYPE_BITS) == RECURSIVE;
    if (!(kind & SHARED) != futex->is_private)
        return FUTEX_NO_HOLDER;
    if ((kind & ~TYPE_BITS) == (ROBUST | SHARED) && (futex->value & HAS_WAITERS))
        return FUTEX_ROBUST;
    uint32_t value = kind & PROTECTED ? futex->value & BELOW_CEILING : futex->value;
    bool fits = value == CONTENDED && !(kind & ~(TYPE_BITS | PROTECTED | SHARED | ELISION)) &&
                mutex.__data.__owner > 0 && mutex.__data.__owner <= MOST_TID &&
                mutex.__data.__nusers > 0 && mutex.__data.__nusers < MOST_WAITERS &&
                (mutex.__data.__count > 0) == (is_recursive || (kind & PROTECTED));
    return fits ? FUTEX_MUTEX : FUTEX_NO_HOLDER;
}

static bool is_rwlock(uintptr_t address, bool is_private)
{
    enum { WRITER_IS_THERE = 2 };
    pthread_rwlock_t lock;
    return address % _Alignof(pthread_rwlock_t) == 0 && copy(&lock, address, sizeof lock) &&
           (lock.__data.__readers & WRITER_IS_THERE) && lock.__data.__wrphase_futex <= 3 &&
           lock.__data.__writers_futex % 2 == 1 && lock.__data.__writers_futex <= 3 &&
           !lock.__data.__pad3 && !lock.__data.__pad4 && lock.__data.__shared == !is_private &&
           (unsigned)lock.__data.__cur_writer <= MOST_TID;
}

static void recognise(struct futex *futex, unsigned operation)
{
    static const size_t words[] = {RWLOCK_FIELD(__wrphase_futex), RWLOCK_FIELD(__writers_futex),
                                   RWLOCK_FIELD(__readers)};
    futex->layout = layout_of_mutex(futex);
    if (!futex->layout && futex->value == CONTENDED && operation == WAIT)
        futex->layout = FUTEX_BARE_MUTEX;
    for (size_t i = 0; i < COUNT_OF(words) && !futex->layout && operation == WAIT_BITSET; i++)
        if (futex->value > 1 && is_rwlock(futex->address - words[i], futex->is_private))
            *futex = (struct futex){futex->address - words[i], FUTEX_RWLOCK, RWLOCK_CONTENDED,
                                    futex->is_private};
}

static uintptr_t holder_word(const struct futex *futex)
{
    return futex->address + (futex->layout == FUTEX_MUTEX    ? MUTEX_FIELD(__owner)
                             : futex->layout == FUTEX_RWLOCK ? RWLOCK_FIELD(__cur_writer)
                                                             : 0);
}

static uintptr_t futex_word(const struct futex *futex)
{
    return futex->address + (futex->layout == FUTEX_RWLOCK ? RWLOCK_FIELD(__wrphase_futex) : 0);
}
#else
/* musl's mutex has its type, its word and a count of waiters. The default type records no holder.
 */
static void recognise(struct futex *futex, unsigned operation)
{
    enum { TYPES_WITH_HOLDER = 7, SHARED = 128 };
    uint32_t words[3];
    if (operation != WAIT || !(futex->value & HAS_WAITERS))
        return;
    bool fits = copy(words, futex->address - sizeof *words, sizeof words) &&
                (words[0] & TYPES_WITH_HOLDER) && !(words[0] & ~(TYPES_WITH_HOLDER | SHARED)) &&
                words[2] > 0 && words[2] < MOST_WAITERS;
    if (fits || futex->value == (HAS_WAITERS | EBUSY))
        futex->layout = fits ? FUTEX_ROBUST : FUTEX_BARE_MUTEX;
}

static uintptr_t holder_word(const struct futex *futex)
{
    return futex->address;
}

static uintptr_t futex_word(const struct futex *futex)
{
    return futex->address;
}
#endif

static bool is_futex_call(int call)
{
#ifdef SYS_futex_time64
    if (call == SYS_futex_time64)
        return true;
#endif
    return call == SYS_futex;
}

void futex_find_awaited(const struct task_place *place, struct futex *futex)
{
    unsigned operation = place->arguments[1] & OPERATION_BITS;
    *futex = (struct futex){place->arguments[0], FUTEX_NO_HOLDER, (uint32_t)place->arguments[2],
                            place->arguments[1] & PRIVATE};
    if (is_futex_call(place->call) && (operation == LOCK_PI || operation == LOCK_PI2))
        futex->layout = FUTEX_INHERITING;
    else if (is_futex_call(place->call) && (operation == WAIT || operation == WAIT_BITSET))
        recognise(futex, operation);
    else
        futex->address = 0;
    if (!futex->layout && futex->value != CONTENDED && operation == WAIT_BITSET)
        futex->address &= ~(uintptr_t)7; /* a condition's waiters use two words in turn */
}

int futex_holder(const struct futex *futex)
{
    uint32_t word = 0;
    return copy(&word, holder_word(futex), sizeof word) ? (int)(word & TID_BITS) : 0;
}

/* If the word has that value, moves up to `most` of its waiters to where they are. That wakes none
 * and changes nothing, and the kernel says how many there were. */
static long requeue(uintptr_t word, uint32_t value, bool is_private, long most)
{
    return SYS(futex, word, COMPARE_AND_REQUEUE | (is_private ? PRIVATE : 0), 0, most, word, value);
}

static unsigned count_waiters(const struct futex *futex, uintptr_t word, uint32_t value)
{
    long count = requeue(word, value, futex->is_private, MOST_WAITERS);
    return count > 0 ? (unsigned)count : futex->layout == FUTEX_INHERITING && count == -EINVAL;
}

unsigned futex_waiters_behind(const struct futex *futex, int tid)
{
    if (futex->layout == FUTEX_ROBUST || futex->layout == FUTEX_INHERITING)
        return count_waiters(futex, futex->address, (uint32_t)tid | HAS_WAITERS);
    if (requeue(holder_word(futex), (uint32_t)tid, true, 0) != 0)
        return 0;
    unsigned count = count_waiters(futex, futex_word(futex), futex->value);
    if (futex->layout == FUTEX_RWLOCK) /* writers wait on the word after the readers' */
        count += count_waiters(futex, futex_word(futex) + sizeof(uint32_t), futex->value);
    return count;
}
