// Exceptions, and the destructors of static and thread-local objects.
#include "support.h"

#include <thread>

INTACT void thrower()
{
    throw 7;
}

INTACT void from_destructor()
{
    KEEP();
}

struct Object {
    ~Object()
    {
        from_destructor();
    }
};

static Object global;

int main()
{
    REPEAT (100) {
        try {
            thrower();
        } catch (int) {
        }
    }
    std::thread([] { thread_local Object local; }).join();
}
