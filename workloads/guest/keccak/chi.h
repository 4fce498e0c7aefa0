// Rotation and chi for the tuned permutations, on as much of a lane as a register holds.
#ifndef CHI_H
#define CHI_H

#include "keccak.h"

#if __riscv_xlen == 64
typedef uint64_t word;
#else
typedef uint32_t word;
#endif

#if defined __riscv_zbb || defined __riscv_zbkb

// With andn, chi needs no lane to be complemented.
enum { COMPLEMENTED = 0 };

// Left to itself, GCC 12 loads most of these constants into a register and uses rol.
INLINE word rotate(word value, unsigned bits) {
    if (bits) __asm__("rori %0, %1, %2" : "=r"(value) : "r"(value), "i"(__riscv_xlen - bits));
    return value;
}

#ifdef __riscv_zbb
#define AND_NOT(kept, cleared) (~(cleared) & (kept))
#else
// GCC 12 does not know that Zbkb has andn too.
INLINE word AND_NOT(word kept, word cleared) {
    __asm__("andn %0, %1, %2" : "=r"(kept) : "r"(kept), "r"(cleared));
    return kept;
}
#endif

INLINE void chi(word out[5], const word b[5], unsigned y) {
    (void)y;
    UNROLLED(x, 0, 5) out[x] = b[x] ^ AND_NOT(b[(x + 2) % 5], b[(x + 1) % 5]);
}

#else

// Holding these six lanes complemented leaves one NOT in each row of chi instead of five.
enum { COMPLEMENTED = 1 << 1 | 1 << 2 | 1 << 8 | 1 << 12 | 1 << 17 | 1 << 20 };

INLINE word rotate(word value, unsigned bits) { return value << bits | value >> (-bits & (__riscv_xlen - 1)); }

INLINE void chi(word out[5], const word b[5], unsigned y) {
#define ROW(b0, b1, b2, b3, b4) out[0] = b0, out[1] = b1, out[2] = b2, out[3] = b3, out[4] = b4
    word p = b[0], q = b[1], r = b[2], s = b[3], t = b[4];
    if (y == 0) ROW(p ^ (q | r), q ^ (~r | s), r ^ (s & t), s ^ (t | p), t ^ (p & q));
    if (y == 1) ROW(p ^ (q | r), q ^ (r & s), r ^ (s | ~t), s ^ (t | p), t ^ (p & q));
    if (y == 2) ROW(p ^ (q | r), q ^ (r & s), r ^ (~s & t), ~s ^ (t | p), t ^ (p & q));
    if (y == 3) ROW(p ^ (q & r), q ^ (r | s), r ^ (~s | t), ~s ^ (t & p), t ^ (p | q));
    if (y == 4) ROW(p ^ (~q & r), ~q ^ (r | s), r ^ (s & t), s ^ (t | p), t ^ (p & q));
}

#endif

#endif
