/* Compilers call these two for plain assignments. The runtime has hidden copies, because the C
 * library's use vector registers and the program's may be profiled. */
#include <stddef.h>
#include <stdint.h>

void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *memset(void *to, int value, size_t size);

typedef uint32_t __attribute__((may_alias)) word;

/* Volatile, or the loops would be compiled to calls of themselves. */

void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
    size_t words = ((uintptr_t)to | (uintptr_t)from) % sizeof(word) ? 0 : size / sizeof(word);
    for (size_t i = 0; i < words; i++)
        ((volatile word *)to)[i] = ((const word *)from)[i];
    for (size_t i = words * sizeof(word); i < size; i++)
        ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

void *memset(void *to, int value, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile char *)to)[i] = (char)value;
    return to;
}
