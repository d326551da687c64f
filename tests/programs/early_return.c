/* Half of the calls of `sometimes` need no registers saved, which tempts gcc 16 to call the hook
 * only in the other half. */
#include "support.h"

static volatile long sum;

INTACT long add(long number)
{
    sum += number;
    return number + 1;
}

INTACT long sometimes(long first, long second)
{
    if (first & 1)
        return second;
    long a = add(first);
    long b = add(a + second);
    return add(b + first) + a + b + first + second;
}

int main(void)
{
    REPEAT (1000)
        sum = sometimes(repeat_, sum % 100);
    return 0;
}
