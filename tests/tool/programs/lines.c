/* Its tests know a line by the word in its comment. It ends at once. */
#define EMITTED __attribute__((noinline))
#define INLINED static inline __attribute__((always_inline))
#define KEEP() __asm__ volatile("" ::: "memory")

static volatile long sink;

EMITTED void leaf(void)
{
    sink++;
}

EMITTED void twig(void)
{
    sink--;
}

static void (*volatile const choices[])(void) = {leaf, twig, twig};

INLINED void inner(void)
{
    leaf(); /* innermost */
}

INLINED void outer(int times)
{
    for (int i = 0; i < times; i++)
        inner(); /* between */
}

EMITTED void work(int scale) /* first */
{
    for (int i = 0; i < 700 * scale; i++)
        leaf(); /* often */
    for (int i = 0; i < 30 * scale; i++)
        choices[i % 3](); /* indirect */
    outer(5 * scale);     /* five */
    outer(8 * scale);     /* eight */
    if (scale > 5)
        twig(); /* never */
    KEEP();
} /* last */

EMITTED void descend(int depth)
{
    if (depth > 0)
        descend(depth - 1); /* recursive */
    KEEP();
}

EMITTED void relay(void)
{
    sink++;
    twig();
}

int main(int count, char **words)
{
    (void)words;
    work(count);
    descend(8 + count);
    relay(); /* relayed */
    return 0;
}
