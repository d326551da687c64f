/* What the index replaces: each call searches its thread's arc blocks from the newest on.
 * It is entered through the runtime's own miss.S, and writes no file. */
#include "libmcount/arch/arch.h"
#include "libmcount/base/pages.h"
#include "libmcount/table/arc.h"

enum { BLOCK_ARCS = 127 };

struct block {
    struct block *older;
    size_t used;
    _Alignas(sizeof(struct arc)) struct arc arcs[BLOCK_ARCS];
};

static THREAD_LOCAL struct block *newest;

void hook_miss(uintptr_t caller, uintptr_t callee)
{
    for (struct block *block = newest; block; block = block->older) {
        for (size_t i = 0; i < block->used; i++) {
            if (block->arcs[i].key == callee && block->arcs[i].caller == caller) {
                block->arcs[i].count++;
                return;
            }
        }
    }
    if (!newest || newest->used == BLOCK_ARCS) {
        struct block *block = pages_get(sizeof *block);
        if (!block)
            return;
        block->older = newest;
        newest = block;
    }
    newest->arcs[newest->used++] = (struct arc){caller, callee, 1, 0};
}

__asm__(".globl mcount, __monstartup, _mcleanup\n"
        ".type mcount, @function; .type __monstartup, @function; .type _mcleanup, @function\n"
        "mcount: push %rax; push %rcx; mov 8(%rbp), %rax; jmp hook_miss_entry\n"
        "__monstartup: _mcleanup: ret");
