// How a state in memory holds a lane. With INTERLEAVED, its even bits are the low word and its odd bits the high one,
// so that RV32 rotates a lane by rotating two words. Only what enters and leaves the sponge is converted.
#ifndef INTERLEAVE_H
#define INTERLEAVE_H

#include "guest.h"

#ifndef INTERLEAVED

#define to_state(lane) (lane)

#elif defined __riscv_zbkb

#define PERMUTED(instruction, word) __extension__({ \
    uint32_t result_; \
    __asm__(instruction " %0, %1" : "=r"(result_) : "r"((uint32_t)(word))); \
    result_; \
})

// Trades the upper half of the low word for the lower half of the high one.
INLINE uint64_t trade_halves(uint32_t low, uint32_t high) {
    uint32_t packed;
    __asm__("pack %0, %1, %2" : "=r"(packed) : "r"(low), "r"(high));
    return (uint64_t)(low >> 16 | (high & 0xffff0000)) << 32 | packed;
}

INLINE uint64_t to_state(uint64_t lane) { return trade_halves(PERMUTED("unzip", lane), PERMUTED("unzip", lane >> 32)); }

INLINE uint64_t from_state(uint64_t held) {
    uint64_t lane = trade_halves(held, held >> 32);
    return (uint64_t)PERMUTED("zip", lane >> 32) << 32 | PERMUTED("zip", lane);
}

#else

// Trades the low word's odd groups of 2^level bits for the high word's even ones.
INLINE uint64_t trade_groups(uint64_t lane, unsigned level) {
    static const uint32_t even_groups[] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff, 0x0000ffff};
    uint32_t low = lane, high = lane >> 32, difference = (low >> (1 << level) ^ high) & even_groups[level];
    return (uint64_t)(high ^ difference) << 32 | (low ^ difference << (1 << level));
}

INLINE uint64_t to_state(uint64_t lane) {
    UNROLLED(step, 0, 5) lane = trade_groups(lane, 4 - step);
    return lane;
}

INLINE uint64_t from_state(uint64_t held) {
    UNROLLED(level, 0, 5) held = trade_groups(held, level);
    return held;
}

#endif

#endif
