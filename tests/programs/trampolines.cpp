/* Exceptions and cancellation through calls that MCOUNT_PATCH has redirected. */
#include "rewritten.h"

#include <pthread.h>

static volatile bool throws;
static volatile long calls, destroyed;

struct guard {
    UNPROFILED guard() = default;
    guard(const guard &) = delete;
    guard &operator=(const guard &) = delete;
    UNPROFILED ~guard()
    {
        destroyed = destroyed + 1;
    }
};

extern "C" INTACT long callee()
{
    calls = calls + 1;
    if (throws)
        throw 1;
    return 0;
}

extern "C" __attribute__((aligned(128))) INTACT long site()
{
    guard scope;
    return callee();
}

#ifdef WITH_CANCEL
static void *wait_to_be_cancelled(void *)
{
    guard scope;
    pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, nullptr); // NOLINT: it is what is tested
    return nullptr;
}
#endif

int main()
{
    struct code code = code_of((const void *)site);
#ifdef WITH_CANCEL
    wait_to_be_cancelled(nullptr);
    call_until_rewritten(&code, 0.2);
    CHECK(!is_rewritten(&code));
#else
    call_until_rewritten(&code, 20);
    CHECK(is_rewritten(&code));
#endif
    throws = true;
    destroyed = 0;
    REPEAT (10) {
        try {
            site();
        } catch (int) {
            continue;
        }
        CHECK(false);
    }
    CHECK(destroyed == 10);
    printf("%ld\n", calls);
}
