// What compiled kernels seldom do, at random: atomics, fences, counter reads, sleeps, and overlapping, misaligned and
// aliasing accesses, among divides and floating point. Between those come streams for a prefetcher.
#include <stdint.h>
#include <time.h>

static _Alignas(4096) uint8_t memory[6 * 4096];

#define STORE(op) __asm__ volatile(op " %0, 0(%1)" : : "r"(sum), "r"(at) : "memory")
#define LOAD(op) __asm__ volatile(op " %0, 0(%1)" : "=r"(value) : "r"(at) : "memory")

static uint64_t random = 88172645463325252, sum = 1, value;
static double real = 1;

__attribute__((noipa)) void mix(void) {
    for (int i = 0; i < 40; i++) {
        random ^= random << 13, random ^= random >> 7, random ^= random << 17;
        uint8_t *at = memory + (random >> 8 & 3) * 4096 + 4060 + (random >> 16 & 63);
        uint64_t *word = (uint64_t *)((uintptr_t)at & -8);
        switch (random & 15) {
        case 0: STORE("sb"); STORE("sw"); LOAD("lh"); break;
        case 1: STORE("sh"); LOAD("ld"); break;
        case 2: case 3: STORE("sd"); break;
        case 4: case 5: LOAD("ld"); break;
        case 6: LOAD("lw"); STORE("sd"); break;
        case 7: value = __atomic_fetch_add(word, sum, __ATOMIC_SEQ_CST); break;
        case 8: __atomic_compare_exchange_n(word, &value, sum, 0, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED); break;
        case 9: STORE("sd"); __asm__ volatile("fence"); break;
        case 10: STORE("sb"); __asm__ volatile("rdinstret %0" : "=r"(value)); break;
        case 11: value = (uint32_t)random / (uint32_t)(sum | 1); break;
        case 12: real = real / 3 + sum; break;
        case 13: STORE("sd"); if (i % 8 == 0) nanosleep(&(struct timespec){0, 9000}, 0); break;
        case 14: STORE("sd"); if (i % 8 == 0) __asm__ volatile("fence.i"); break;
        case 15: __asm__ volatile(".insn i 0x0b, 5, x0, %0, 0; .insn i 0x0b, 4, x0, %0, 0" : : "r"(word) : "memory"); break;
        }
        sum += value;
    }
}

__attribute__((noipa)) void stream(int from) {
    for (int i = 0; i < 12; i++) ((volatile uint8_t *)memory)[from + 64 * i]++;
}

int main(void) {
    for (int i = 0; i < 25; i++) {
        mix();
        stream(768 * i);
        stream(768 * i + 384);
    }
}
