// The least runtime for QEMU's virt board: a stack, a trap entry that calls on_trap, printing and an exit.
#include <stdint.h>
typedef unsigned long reg;

#define READ(csr) ({ reg v; asm volatile("csrr %0, " #csr : "=r"(v) :: "memory"); v; })
#define WRITE(csr, v) asm volatile("csrw " #csr ", %0" :: "r"((reg)(v)) : "memory")
#define SET(csr, v) asm volatile("csrs " #csr ", %0" :: "r"((reg)(v)) : "memory")
#define CLEAR(csr, v) asm volatile("csrc " #csr ", %0" :: "r"((reg)(v)) : "memory")

#define UART ((volatile uint8_t *)0x10000000)
#define MSIP (*(volatile uint32_t *)0x2000000)
#define MTIMECMP ((volatile uint32_t *)0x2004000)
#define MTIME ((volatile uint32_t *)0x200bff8)
enum { MIE = 1 << 3, MPIE = 1 << 7, MPP = 3 << 11, FS = 3 << 13, SOFTWARE = 1 << 3, TIMER = 1 << 7 };

static void put(char c) {
    while (!(UART[5] & 0x20)) {}
    UART[0] = c;
}

static void show(const char *label, reg value) {
    while (*label) put(*label++);
    put('=');
    int shift = 8 * sizeof value - 4;
    while (shift && !(value >> shift)) shift -= 4;
    for (; shift >= 0; shift -= 4) put("0123456789abcdef"[value >> shift & 15]);
    put('\n');
}

static void set_timer(uint32_t at) { MTIMECMP[1] = -1, MTIMECMP[0] = at, MTIMECMP[1] = 0; }
static void stop_timer(void) { MTIMECMP[1] = -1, MTIMECMP[0] = -1; }

int main(void);
void start(void) {
    int status = main();
    *(volatile uint32_t *)0x100000 = status ? status << 16 | 0x3333 : 0x5555;
}

char stack[4096] __attribute__((aligned(16)));
asm(".section .init, \"ax\"\n.globl _start\n_start: la sp, stack + 4096\ncall start\n1: j 1b\n.text");
