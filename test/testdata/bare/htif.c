// Calls its host as Spike's programs do, with tohost in a page of busy data.
#include "virt.h"

volatile uint64_t before, tohost, fromhost, after;

static long call(long number, reg a, reg b, reg c, reg d) {
    static volatile uint64_t block[8];
    block[0] = number, block[1] = a, block[2] = b, block[3] = c, block[4] = d;
    before++, after++;
    tohost = (reg)block;
    while (!fromhost) {}
    fromhost = 0;
    return block[0];
}

int main(void) {
    static char text[16];
    static uint64_t variables[16];
    long file = call(56, -100, (reg) "in/note", 8, 0);
    call(64, 1, (reg)text, call(63, file, (reg)text, sizeof text, 0), 0);
    call(2011, (reg)variables, sizeof variables, 0, 0);
    call(64, 1, variables[2], 3, 0);
    ((volatile uint32_t *)&tohost)[1] = 0x01010000, ((volatile uint32_t *)&tohost)[0] = '!'; // the upper half first
    while (tohost) {}
    *(volatile uint32_t *)&tohost = before + after << 1 | 1; // and here the lower half alone
    for (;;) {}
}
