/* A thread that ends before the program does, with a label, a span, a marker and an allocation. */
#include "support.h"

#include <mcount.h>
#include <pthread.h>

static void *volatile basket;

static INTACT void scan_item(void)
{
    KEEP();
}

static INTACT void pay(void)
{
    basket = malloc(5000000);
    BURN(0.3);
    MCOUNT_MARK_STACK("paid", "in full");
}

static void *serve(void *unused)
{
    MCOUNT_THREAD_NAME("worker");
    MCOUNT_SPAN_BEGIN("order", "number 7");
    MCOUNT_LABEL_PUSH("checkout");
    REPEAT (1234)
        scan_item();
    pay();
    MCOUNT_LABEL_POP();
    MCOUNT_SPAN_END();
    return unused;
}

int main(void)
{
    pthread_t worker;
    CHECK(pthread_create(&worker, NULL, serve, NULL) == 0);
    return pthread_join(worker, NULL);
}
