// Has the engine read a buffer, the core work, or both at once. WAIT says how the core waits, and WORK what it does.
#include "../bare/virt.h"
#include "units.h"

static uint64_t source[BYTES / 8] __attribute__((aligned(4096))), stream[BYTES / 4 / 8] __attribute__((aligned(4096)));
static volatile reg done;

__attribute__((interrupt, aligned(4), unused)) static void on_trap(void) {
#ifdef engine_unit_interrupt
    engine_unit_interrupt(0);
#endif
    done = 1;
}

static void blocking(void) { engine_unit_wait(); }
static void polling(void) { while (engine_unit_pending()) {} }
static void sleeping(void) {
    CLEAR(mstatus, MIE); // or it could come between the test and the wfi
    if (!done) asm volatile("wfi");
    SET(mstatus, MIE);
}

static void computing(void) {
    reg x = 1;
    for (reg i = 0; i < STEPS; i++) {
        x = x * 5 + i;
        asm volatile("" : "+r"(x));
    }
}

static void streaming(void) {
    for (reg i = 0; i < BYTES / 4 / 8; i += 8) (void)((volatile uint64_t *)stream)[i];
}

__attribute__((noipa)) void job(int engine, int core) {
    if (engine) engine_add(source, BYTES);
#ifdef engine_unit_interrupt
    if (engine && WAIT == sleeping) done = 0, engine_unit_interrupt(1);
#endif
    reg start = READ(mcycle);
    if (core) WORK();
    reg worked = READ(mcycle) - start;
    if (engine) WAIT();
    if (core) show(engine ? "beside" : "alone", worked);
}

__attribute__((noipa)) void engine_alone(void) { job(1, 0); asm(""); }
__attribute__((noipa)) void core_alone(void) { job(0, 1); asm(""); }
__attribute__((noipa)) void together(void) { job(1, 1); asm(""); }

int main(void) {
    WRITE(mtvec, on_trap);
    WRITE(mie, 1 << 11);
    SET(mstatus, MIE);
    source[0] = 3, source[BYTES / 8 - 1] = 4;
    job(1, 1); // so that all three find the caches alike
    engine_alone(), core_alone(), together();
    show("total", engine_total());
    return 0;
}
