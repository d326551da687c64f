// Code of one's own, among the C++ library's. It sorts until it has used some CPU time.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <vector>

// Rust's standard library has this name too.
namespace core
{

__attribute__((noinline)) bool before(int left, int right)
{
    return left < right;
}

__attribute__((noinline)) void fill(std::vector<int> &numbers)
{
    char text[16];
    for (int i = 0; i < 1000; i++)
        numbers.push_back(snprintf(text, sizeof text, "%d", i * 7919 % 10007));
}

} // namespace core

int main()
{
    do {
        std::vector<int> numbers;
        core::fill(numbers);
        std::sort(numbers.begin(), numbers.end(), core::before);
    } while (clock() < CLOCKS_PER_SEC / 10);
}
