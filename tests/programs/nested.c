/* GNU C's nested functions, whose static chain is in a register. clang does not have them. */
int main(int count, char **words)
{
    (void)words;
#ifndef __clang__
    volatile int captured = 40 + count;
    __attribute__((noinline)) int nested(int value)
    {
        return captured + value;
    }
    for (int i = 0; i < 3; i++)
        if (nested(count) != 42)
            return 1;
#endif
    return count - 1;
}
