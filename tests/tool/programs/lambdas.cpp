// Inlined lambdas and a type without a name. Each calls leaf a different number of times.
static volatile int sink;

__attribute__((noinline)) void leaf()
{
    sink = 1;
}

template <typename F> static inline void repeat(int times, F function)
{
    for (int i = 0; i < times; i++)
        function();
}

namespace shop
{
__attribute__((noinline, flatten)) void pay()
{
    repeat(1, [] { leaf(); }), repeat(2, [] { leaf(); }); // two on one line
    {
        repeat(1, [] { repeat(4, [] { leaf(); }); });
    }
    struct {
        void operator()()
        {
            leaf();
        }
    } unnamed;
    repeat(5, unnamed);
    sink = 2;
}
} // namespace shop

int main()
{
    shop::pay();
    return 0;
}
