// Functions whose names need work. main calls each a different number of times.
#define EMITTED __attribute__((noinline))

static volatile int sink;

namespace shop
{
struct Till {
    EMITTED static void pay(int amount)
    {
        sink = amount;
    }
    EMITTED static void pay(double amount)
    {
        sink = int(amount) + 1;
    }
};

template <typename T> EMITTED void count(T amount)
{
    sink = amount + 2;
}

namespace
{
inline __attribute__((always_inline)) void restock()
{
    for (int i = 0; i < 3; i++)
        count(i);
}
} // namespace
} // namespace shop

#define NAMED(function, symbol, value)   \
    EMITTED void function() asm(symbol); \
    void function()                      \
    {                                    \
        sink = (value);                  \
    }

NAMED(old_rust, "_ZN4shop4Till5close17h0123456789abcdefE", 4)
NAMED(new_rust, "_RNvNtCs1234_4shop5shelf4fill", 5)
NAMED(clone, "_ZN4shop5auditEi.constprop.0", 6)
NAMED(region, "main._omp_fn.0", 7)

static inline __attribute__((always_inline)) void repeat(int times, void (*function)())
{
    for (int i = 0; i < times; i++)
        function();
}

int main()
{
    shop::Till::pay(1);
    shop::Till::pay(1.0);
    shop::Till::pay(2.0);
    shop::restock();
    repeat(4, old_rust);
    repeat(5, new_rust);
    repeat(6, clone);
    repeat(7, region);
    return 0;
}
