// Scoped labels and exceptions. A stack is taken by allocating a block.
#include "support.h"

#include <mcount.h>

extern "C" INTACT void work()
{
    void *volatile block = malloc(1);
    free(block);
}

extern "C" INTACT void thrower()
{
    MCOUNT_LABEL("throwing");
    MCOUNT_LABEL_PUSH("never popped");
    work();
    throw 1;
}

int main()
{
    MCOUNT_LABEL("all");
    REPEAT (3000) {
        try {
            thrower();
        } catch (int) {
            work();
        }
    }
}
