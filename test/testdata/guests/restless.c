// Writes seeded random loops, runs them, and changes them, while a timer interrupts it. On Linux it has two threads,
// takes faults in the loops, and uses the Keccak unit.
#include <stdint.h>

enum { LENGTH = 48, DATA = 8192, A0 = 10, A1 = 11, ROUNDS = 60 };
static _Alignas(4096) uint8_t data[DATA];
static volatile unsigned long ticks, places;

struct writer { uint32_t random, *code; };

static uint32_t draw(struct writer *w, uint32_t below) {
    w->random = w->random * 1664525 + 1013904223;
    return (w->random >> 8) % below;
}

static uint32_t temporary(struct writer *w) { return (uint8_t[]){5, 6, 12, 13, 14, 15, 16, 28}[draw(w, 8)]; }

static uint32_t branch(uint32_t condition, uint32_t rs1, uint32_t rs2, uint32_t to) {
    return (to >> 12 << 31) | (to >> 5 & 63) << 25 | rs2 << 20 | rs1 << 15 | condition << 12 | (to & 30) << 7 | (to >> 11 & 1) << 7 | 0x63;
}

// An instruction for a place in a loop, in which a0 points at data and a1 counts down.
static uint32_t instruction(struct writer *w, uint32_t place) {
    uint32_t rd = temporary(w), rs1 = temporary(w), rs2 = temporary(w), near = (draw(w, 128) - 64) & 0xffc;
    switch (draw(w, 12)) {
    case 0: case 1: return near << 20 | A0 << 15 | draw(w, 3) << 12 | rd << 7 | 0x03;
    case 2: case 3: return near >> 5 << 25 | rs2 << 20 | A0 << 15 | draw(w, 3) << 12 | (near & 31) << 7 | 0x23;
    case 4: case 5: return branch((uint8_t[]){0, 1, 4, 7}[draw(w, 4)], rs1, rs2, 4 + 4 * draw(w, LENGTH - place < 6 ? LENGTH - place : 6));
    case 6: return near << 20 | A1 << 15 | rd << 7 | 0x13;
    case 7: return 1 << 25 | rs2 << 20 | rs1 << 15 | draw(w, 8) << 12 | rd << 7 | 0x33;
    case 8: return (64 << draw(w, 5)) << 20 | A0 << 15 | 4 << 12 | A0 << 7 | 0x13;
#ifdef __linux__
    case 9: if (draw(w, 8) == 0) return A0 << 15 | (4 + draw(w, 2)) << 12 | 0x0b;
#endif
    }
    return rs2 << 20 | rs1 << 15 | draw(w, 8) << 12 | rd << 7 | 0x33;
}

static void after_round(struct writer *w);

static void *work(void *writer) {
    struct writer *w = writer;
    for (int i = 0; i < LENGTH; i++) w->code[i] = instruction(w, i);
    w->code[LENGTH] = 0xfff58593; // addi a1, a1, -1
    w->code[LENGTH + 1] = branch(1, A1, 0, -4 * (LENGTH + 1));
    w->code[LENGTH + 2] = 0x00008067; // ret
    for (int round = 0; round < ROUNDS; round++) {
        ((void (*)(uint8_t *, long))w->code)(data + DATA / 2 + 8 * draw(w, 8), 1 + draw(w, 40));
        if (draw(w, 8) == 0) {
            uint32_t place = draw(w, LENGTH);
            w->code[place] = instruction(w, place);
        }
        after_round(w);
    }
    return 0;
}

#ifdef __linux__
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>

static void after_round(struct writer *w) {
    if (draw(w, 16) == 0) mprotect(data, DATA, PROT_READ);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    if (number == SIGSEGV) mprotect(data, DATA, PROT_READ | PROT_WRITE);
    ticks++, places = places * 31 + ((ucontext_t *)context)->uc_mcontext.__gregs[REG_PC];
}

int main(int count, char **arguments) {
    uint32_t seed = atoi(arguments[1]), *code = mmap(0, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct writer writers[] = {{2 * seed, code}, {2 * seed + 1, code + 512}};
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGALRM, &action, 0), sigaction(SIGSEGV, &action, 0);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 20}}, 0);
    pthread_t other;
    pthread_create(&other, 0, work, &writers[1]);
    work(&writers[0]);
    pthread_join(other, 0);
    for (int i = 0; i < DATA; i++) places = places * 31 + data[i];
    printf("ticks=%lx\nplaces=%lx\n", ticks, places);
}
#else
#include "../bare/virt.h"

static void after_round(struct writer *w) {}

__attribute__((interrupt("machine"), aligned(4))) void on_tick(void) {
    ticks++, places = places * 31 + READ(mepc);
    set_timer(MTIME[0] + 50 + ticks * 7 % 200);
}

int main(void) {
    static uint32_t code[LENGTH + 3];
    struct writer writer = {SEED, code};
    WRITE(mtvec, on_tick);
    WRITE(mie, TIMER);
    set_timer(MTIME[0] + 20);
    SET(mstatus, MIE);
    work(&writer);
    CLEAR(mstatus, MIE);
    show("ticks", ticks), show("places", places);
    return 0;
}
#endif
