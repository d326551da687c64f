#include "libmcount/record/meter.h"

#include "libmcount/record/gate.h"

static struct lock lock;
static bool is_running;
static uint64_t total_ns, last_reading_ns;

static void catch_up(void)
{
    uint64_t now = sys_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    if (is_running && now > last_reading_ns)
        total_ns += now - last_reading_ns;
    last_reading_ns = now;
    is_running = !(gate_state() & GATE_OFF);
}

void meter_follow_gate(void)
{
    lock_take(&lock);
    if (is_running == !!(gate_state() & GATE_OFF))
        catch_up();
    lock_release(&lock);
}

uint64_t meter_read_ns(void)
{
    lock_take(&lock);
    catch_up();
    uint64_t ns = total_ns;
    lock_release(&lock);
    return ns;
}

void meter_forget(uint64_t ns)
{
    lock_take(&lock);
    total_ns -= ns;
    lock_release(&lock);
}

void meter_restart(void)
{
    total_ns = last_reading_ns = 0;
    is_running = !(gate_state() & GATE_OFF);
}
