/* formulas: evaluates random trees of expressions, whose every node is reached by a virtual call.
 */
#include <cstdio>
#include <memory>
#include <vector>

using value = unsigned long;

struct node {
    node() = default;
    node(const node &) = delete;
    node &operator=(const node &) = delete;
    virtual ~node() = default;
    virtual value evaluate(const value *variables) const = 0;
};

using tree = std::unique_ptr<node>;

static value draw(value limit)
{
    static value state = 1;
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    return (state >> 33) % limit;
}

static tree grow(int depth);

class constant : public node
{
    value number = draw(1000);
    value evaluate(const value *) const override
    {
        return number;
    }
};

class variable : public node
{
    value index = draw(4);
    value evaluate(const value *variables) const override
    {
        return variables[index];
    }
};

template <value (*operation)(value, value)> class binary : public node
{
    tree left, right;
    value evaluate(const value *variables) const override
    {
        value first = left->evaluate(variables);
        return operation(first, right->evaluate(variables));
    }

  public:
    explicit binary(int depth) : left(grow(depth)), right(grow(depth)) {}
};

static value add(value a, value b)
{
    return a + b;
}

static value multiply(value a, value b)
{
    return a * b;
}

static value least(value a, value b)
{
    return a < b ? a : b;
}

static tree grow(int depth)
{
    switch (draw(depth == 0 ? 2 : 8)) {
    case 0: return std::make_unique<constant>();
    case 1: return std::make_unique<variable>();
    case 2:
    case 3: return std::make_unique<binary<multiply>>(depth - 1);
    case 4: return std::make_unique<binary<least>>(depth - 1);
    default: return std::make_unique<binary<add>>(depth - 1);
    }
}

int main()
{
    std::vector<tree> formulas(40);
    for (tree &formula : formulas)
        formula = grow(6);
    value sum = 0;
    for (value row = 0; row < 30000; row++) {
        const value variables[] = {row, row % 7, row / 3, sum % 100};
        for (const tree &formula : formulas)
            sum += formula->evaluate(variables);
    }
    std::printf("%lu\n", sum);
    return 0;
}
