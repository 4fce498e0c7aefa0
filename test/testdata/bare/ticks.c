// Works under a timer, and prints where each tick fell and how late the latest was, in ticks of mtime.
#include "virt.h"

static volatile reg places, ticks, latest, due;
static volatile uint32_t table[4096];

__attribute__((interrupt("machine"), aligned(4))) void on_tick(void) {
    reg late = MTIME[0] - due;
    if (late > latest) latest = late;
    places = places * 31 + READ(mepc) + READ(minstret);
    ticks++;
    set_timer(due = MTIME[0] + 40 + ticks * 7 % 90);
}

__attribute__((noinline)) uint32_t work(uint32_t x) {
    for (int i = 0; i < 1500; i++) {
        x = x * 1664525 + 1013904223;
        table[x >> 20] += i & 256 ? x / (i + 1) : x;
    }
    return x;
}

int main(void) {
    WRITE(mtvec, on_tick);
    WRITE(mie, TIMER);
    set_timer(due = MTIME[0] + FIRST);
    if (FIRST) SET(mstatus, MIE);
    reg begun = READ(mcycle);
    work(work(work(1)));
    reg cycles = READ(mcycle) - begun;
    CLEAR(mstatus, MIE);
    show("cycles", cycles), show("ticks", ticks), show("latest", latest), show("places", places);
    return 0;
}
