// Takes each kind of trap and interrupt, and prints all that does not depend on the time or the board.
#include "virt.h"

static volatile reg expected_pc, resume;
static volatile int taken;

__attribute__((interrupt("machine"), aligned(4))) void on_trap(void) {
    reg cause = READ(mcause);
    taken++;
    show(" mcause", cause);
    show(" mstatus", READ(mstatus) & (MIE | MPIE | MPP));
    if ((long)cause < 0) {
        if ((cause & 15) == 3) MSIP = 0; else stop_timer();
        return;
    }
    show(" mepc is right", READ(mepc) == expected_pc);
    show(" mtval", READ(mtval));
    WRITE(mepc, resume);
    SET(mstatus, MPP);
}

// Each interrupt's own entry says so in mscratch. The handler saves no float registers, since it may run with them off.
asm(".align 8\n.option push\n.option norvc\nvectors: j on_trap\n.rept 2\nunimp\n.endr\nj 1f\n.rept 3\nunimp\n.endr\n"
    "csrwi mscratch, 7\nj on_trap\n1: csrwi mscratch, 3\nj on_trap\n.option pop");
extern char vectors[];

#define PRELUDE "la t0, 8f; " STORE " t0, expected_pc, t1; la t0, 9f; " STORE " t0, resume, t1;"
#if __riscv_xlen == 64
#define STORE "sd"
#else
#define STORE "sw"
#endif
#define TRY(before, text) do { \
    taken = 0; \
    asm volatile(PRELUDE before "\n8: " text "\n9:" ::: "t0", "t1", "memory"); \
    show(text, taken); \
} while (0)
#define TO_USER "li t0, 0x1800; csrc mstatus, t0; la t0, 7f; csrw mepc, t0; mret; 7:"
#define FLOAT(text) ".option push; .option arch, +f; " text "; .option pop"

int main(void) {
    WRITE(pmpaddr0, -1);
    WRITE(pmpcfg0, 0x1f); // QEMU has PMP, which would keep user mode out
    WRITE(mtvec, on_trap);
    show("mhartid", READ(mhartid));
    show("mip at reset", READ(mip));
    stop_timer();

    TRY("", "ecall");
    TRY("csrsi mstatus, 8", "ecall");
    show("mstatus after mret", READ(mstatus) & (MIE | MPIE | MPP));
    CLEAR(mstatus, MIE);
    TRY("", "ebreak");
    TRY("", "c.ebreak");
    TRY("", ".word 0xffffffff");
    TRY("", ".half 0x6101");
    TRY("", "csrw mhartid, zero");
    TRY("", "csrr t0, 0x7ff");
    TRY("", "csrs mvendorid, zero");
    TRY("li t0, 0x80000002", "lr.w t0, (t0)");

    TRY("", FLOAT("fmv.w.x ft0, zero"));
    TRY("", FLOAT("frcsr t0"));
    SET(mstatus, 1 << 13);
    show("FS", READ(mstatus) & FS);
    TRY("li t0, 1", FLOAT("fcvt.s.w ft0, t0"));
    show("FS", READ(mstatus) & FS);
    show("SD", (long)READ(mstatus) < 0);

    TRY(TO_USER, "ecall");
    TRY(TO_USER, "mret");
    TRY(TO_USER, "csrr t0, mstatus");
    TRY(TO_USER, "rdcycle t0");
    WRITE(mcounteren, 1);
    TRY(TO_USER "rdcycle t0", "rdinstret t0");
    TRY("li t0, 1 << 21; csrs mstatus, t0;" TO_USER, "wfi");

    CLEAR(mstatus, MIE); // each mret has set it
    taken = 0;
    WRITE(mie, SOFTWARE | TIMER);
    MSIP = 1;
    show("mip", READ(mip));
    asm volatile("wfi");
    set_timer(0);
    show("mip", READ(mip));
    show("taken while masked", taken);
    SET(mstatus, MIE);
    show("taken", taken);

    CLEAR(mstatus, MIE);
    WRITE(mtvec, vectors + 1);
    uint32_t at = MTIME[0] + 2000;
    set_timer(at);
    while (!(READ(mip) & TIMER)) asm volatile("wfi");
    show("woke after the deadline", MTIME[0] >= at);
    SET(mstatus, MIE);
    show("vector", READ(mscratch));
    MSIP = 1;
    while (taken < 4) {}
    show("vector", READ(mscratch));

    CLEAR(mstatus, MIE); // which does not mask it in user mode
    MSIP = 1;
    TRY(TO_USER, "ecall");
    return 42;
}
