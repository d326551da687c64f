/* labels WAY: 200,000,000 rounds of one thing, or of nothing. */
#include <mcount.h>
#include <string.h>

enum { ROUNDS = 200000000 };

#define ROUNDS_OF(count) for (int round = 0; round < (count); round++)
#define WITHOUT_HOOK __attribute__((no_instrument_function, noinline))

__attribute__((noinline)) static void hooked(void)
{
    __asm__ volatile("");
}

WITHOUT_HOOK static void unhooked(void)
{
    __asm__ volatile("");
}

WITHOUT_HOOK int main(int count, char **words)
{
    const char *way = count > 1 ? words[1] : "";
    const char *name = count > 2 ? words[2] : "checkout";
    if (strcmp(way, "hook") == 0) {
        ROUNDS_OF (ROUNDS)
            hooked();
    } else if (strcmp(way, "pushed") == 0) {
        ROUNDS_OF (ROUNDS) {
            MCOUNT_LABEL_PUSH(name);
            unhooked();
            MCOUNT_LABEL_POP();
        }
    } else if (strcmp(way, "scoped") == 0) {
        ROUNDS_OF (ROUNDS) {
            MCOUNT_LABEL(name);
            unhooked();
        }
    } else {
        ROUNDS_OF (ROUNDS)
            unhooked();
    }
    return 0;
}
