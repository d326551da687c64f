#include "libmcount/thread/board.h"

#include "gmon/run_folder.h"
#include "libmcount/base/arithmetic.h"
#include "libmcount/base/compiler.h"
#include "libmcount/base/hash.h"
#include "libmcount/base/pages.h"
#include "libmcount/base/run_status.h"
#include "libmcount/base/sys.h"
#include "libmcount/base/text.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>

#define NOTICE_LIFE_NS NS_PER_SECOND

/* The layout is the same for 32-bit processes. Times are by CLOCK_MONOTONIC. */
static struct board {
    _Alignas(8) uint64_t last_turn_ns;
    struct pin {
        _Alignas(8) uint64_t key; /* the hash of the notice, which so shows if that is whole */
        _Alignas(8) uint64_t posted_ns;
        struct notice notice;
    } pins[80];
} * board;

_Static_assert(sizeof *board <= RUN_BOARD_BYTES, "the command makes the file");

static struct board *map_board_of_run(void)
{
    char path[PATH_MAX];
    struct sys_file file;
    text_format(path, sizeof path, "%s../" RUN_BOARD, run_status_folder());
    int fd = sys_open(path, O_RDWR | O_NOFOLLOW);
    if (fd < 0)
        return NULL;
    void *pages = sys_describe_fd(fd, &file) == 0 && file.size == RUN_BOARD_BYTES
                      ? sys_map(NULL, RUN_BOARD_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, fd)
                      : NULL;
    SYS(close, fd);
    return pages;
}

void board_start(void)
{
    board = run_status_folder() ? map_board_of_run() : NULL;
    board = board ? board : pages_get_shared(sizeof *board);
}

static uint64_t key_of(const struct notice *notice)
{
    return hash_mix(hash_mix(notice->place, (uint32_t)notice->holder), notice->layout) | 1;
}

static bool is_stale(const struct pin *pin, uint64_t now_ns)
{
    return excess(now_ns, LOAD(pin->posted_ns)) > NOTICE_LIFE_NS;
}

static struct pin *pin_for(const struct notice *notice, uint64_t now_ns)
{
    uint64_t key = key_of(notice);
    for (struct pin *pin = board->pins; pin < board->pins + COUNT_OF(board->pins); pin++)
        if (LOAD(pin->key) == key && !is_stale(pin, now_ns))
            return pin;
    for (struct pin *pin = board->pins; pin < board->pins + COUNT_OF(board->pins); pin++) {
        uint64_t posted_ns = LOAD(pin->posted_ns);
        if ((is_stale(pin, now_ns) || !LOAD(pin->notice.ns)) &&
            SWAP_IF(pin->posted_ns, posted_ns, now_ns)) {
            pin->notice =
                (struct notice){notice->place, notice->layout, notice->value, notice->holder, 0};
            STORE(pin->key, key);
            return pin;
        }
    }
    return NULL;
}

void board_post(const struct notice *notice)
{
    uint64_t now_ns = sys_clock_ns(CLOCK_MONOTONIC);
    struct pin *pin = board ? pin_for(notice, now_ns) : NULL;
    if (!pin)
        return;
    FETCH_ADD(pin->notice.ns, notice->ns);
    STORE(pin->posted_ns, now_ns);
}

void board_collect(void (*take)(const struct notice *notice))
{
    for (size_t i = 0; board && i < COUNT_OF(board->pins); i++) {
        struct pin *pin = &board->pins[i];
        struct notice notice = pin->notice;
        if (notice.ns == 0 || LOAD(pin->key) != key_of(&notice) ||
            is_stale(pin, sys_clock_ns(CLOCK_MONOTONIC)) || !task_is_ours(notice.holder))
            continue;
        notice.ns = EXCHANGE(pin->notice.ns, 0);
        take(&notice);
    }
}

/* Two processes may take the same turn, which does no harm. */
uint64_t board_take_turn(uint64_t step_ns, uint64_t most_ns)
{
    if (!board)
        return step_ns;
    uint64_t now_ns = sys_clock_ns(CLOCK_MONOTONIC);
    uint64_t ns = least(excess(LOAD(board->last_turn_ns), now_ns) + step_ns, most_ns);
    STORE(board->last_turn_ns, now_ns + ns);
    return ns;
}
