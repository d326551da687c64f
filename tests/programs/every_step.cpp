// Takes a stack at every instruction of some work, by the CPU's trap flag, and logs each as one
// allocated object. Prints how many. x86-64 only.
#include "support.h"

extern "C" {
#include "libmcount/abi/heap_log.h"
}

#include <csignal>
#include <cstring>
#include <dlfcn.h>
#include <stdexcept>

static heap_filter filter;
static const heap_log *log;
static unsigned long steps;

static UNPROFILED void on_step(int /*number*/)
{
    log->allocated(16, 1, 1, 0);
    steps++;
}

static int compare(const void *a, const void *b)
{
    return *static_cast<const char *>(a) - *static_cast<const char *>(b);
}

// Aligning its stack makes the compiler describe its frame by expressions.
extern "C" INTACT void realigned(size_t size)
{
    alignas(128) char fixed[128];
    char *flexible = static_cast<char *>(alloca(size));
    CHECK(snprintf(fixed, sizeof fixed, "%zu %g", size, thread_seconds()) > 0);
    memcpy(flexible, fixed, size);
    qsort(flexible, size, 1, compare);
}

extern "C" INTACT void ordinary()
{
    void *volatile block = malloc(200000);
    free(block);
    realigned(8);
    KEEP();
}

extern "C" INTACT void loading()
{
    CHECK(dlopen("libresolv.so.2", RTLD_NOW));
}

extern "C" INTACT void throwing()
{
    try {
        throw std::runtime_error("thrown");
    } catch (const std::exception &) {
        KEEP();
    }
    KEEP();
}

enum { TRAP_FLAG = 0x100 };

extern "C" void stepped(void (*work)(), int flags);
__asm__(".text; .type stepped, @function; stepped: .cfi_startproc\n"
        "pushf; .cfi_adjust_cfa_offset 8; pushf; or %esi, (%rsp); popf\n"
        "call *%rdi\n"
        "popf; .cfi_adjust_cfa_offset -8; ret\n"
        ".cfi_endproc; .size stepped, . - stepped");

int main(int count, char **words)
{
    CHECK(count == 2);
    void (*work)() = strcmp(words[1], "loading") == 0    ? loading
                     : strcmp(words[1], "throwing") == 0 ? throwing
                                                         : ordinary;
    log = __mcount_heap_v1(&filter, true);
    CHECK(log && signal(SIGTRAP, on_step) != SIG_ERR);
#ifdef WITH_HOOK
    // The hook may block signals when it meets a new arc, which a trap would not survive.
    stepped(work, 0);
#endif
    stepped(work, TRAP_FLAG);
    printf("%lu\n", steps);
}
