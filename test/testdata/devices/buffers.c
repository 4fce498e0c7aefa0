// Hands the engine a buffer that is dirty in the L1D, and takes one back. With CARELESS, it skips the cbo instructions.
#include "../bare/virt.h"
#include "units.h"

static volatile uint64_t buffer[512] __attribute__((aligned(4096)));

__attribute__((noipa)) void job(void) {
    for (int i = 0; i < 512; i++) buffer[i] = i;
#if CARELESS != 1
    engine_unit_clean(buffer, sizeof buffer);
#endif
    engine_add(buffer, sizeof buffer), engine_fill(buffer, sizeof buffer);
    engine_unit_wait();
#if CARELESS != 2
    engine_unit_flush(buffer, sizeof buffer);
#endif
}

int main(void) {
    job();
    show("first", buffer[0]);
    return 0;
}
