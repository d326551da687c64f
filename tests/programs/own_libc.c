/* A program with profiled functions of the C library's names, none of which the runtime may call.
 */
#include "support.h"

#include <stddef.h>

static _Alignas(16) char arena[1 << 16];
static size_t used;

void *malloc(size_t size)
{
    used += (size + 15) & ~(size_t)15;
    return arena + used - ((size + 15) & ~(size_t)15);
}

void *calloc(size_t count, size_t size)
{
    return malloc(count * size);
}

void free(void *memory)
{
    (void)memory;
    KEEP();
}

void *memset(void *to, int value, size_t size)
{
    while (size > 0)
        ((volatile char *)to)[--size] = (char)value;
    return to;
}

size_t strlen(const char *string)
{
    size_t length = 0;
    while (((const volatile char *)string)[length])
        length++;
    return length;
}

int main(int count, char **words)
{
    REPEAT (100)
        free(memset(malloc(strlen(words[count - 1])), 0, 1));
    return 0;
}
