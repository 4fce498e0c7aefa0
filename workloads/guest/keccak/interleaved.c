// Keccak-p tuned for RV32, with or without Zbb or Zbkb, on the bit-interleaved lanes of interleave.h.
// The 50 words do not fit in registers, so a round loads and stores each just once: it reads one copy of the state,
// writes another, and sums the next round's parities on the way. The options keep the statements in this order.
#pragma GCC optimize("no-schedule-insns", "no-tree-ter", "no-tree-reassoc")

#include "chi.h"
#include "constants.h"

enum { EVEN, ODD };

// Volatile, or the compiler would try to hold the words in registers, and spill more than it saved.
typedef volatile uint32_t __attribute__((may_alias)) words[2];

// FIPS 202's round constants: their even bits, and their odd bits.
static const uint32_t interleaved_constants[ROUNDS][2] = {
    {1, 0x00000000}, {0, 0x00000089}, {0, 0x8000008b}, {0, 0x80008080}, {1, 0x0000008b}, {1, 0x00008000},
    {1, 0x80008088}, {1, 0x80000082}, {0, 0x0000000b}, {0, 0x0000000a}, {1, 0x00008082}, {0, 0x00008003},
    {1, 0x0000808b}, {1, 0x8000000b}, {1, 0x8000008a}, {1, 0x80000081}, {0, 0x80000081}, {0, 0x80000008},
    {0, 0x00000083}, {0, 0x80008003}, {1, 0x80008088}, {0, 0x80000088}, {1, 0x00008000}, {0, 0x80008082},
};

// Returns one half of a rotated lane. Rotating by an odd number of bits also swaps the halves.
INLINE unsigned source_half(unsigned half, unsigned bits) { return half ^ (bits & 1); }
INLINE uint32_t rotate_into(unsigned half, uint32_t source, unsigned bits) { return rotate(source, (bits + (half == EVEN)) / 2 % 32); }

INLINE void one_round(words to[LANES], const words from[LANES], uint32_t parity[5][2], const uint32_t constant[2]) {
    uint32_t effect[5][2];
    UNROLLED(x, 0, 5) UNROLLED(half, 0, 2)
        effect[x][half] = parity[(x + 4) % 5][half] ^ rotate_into(half, parity[(x + 1) % 5][source_half(half, 1)], 1);
    UNROLLED(half, 0, 2) UNROLLED(y, 0, 5) {
        uint32_t row[5], mixed[5];
        UNROLLED(x, 0, 5) {
            unsigned lane = (x + 3 * y) % 5 + 5 * x, bits = rho_offsets[lane], source = source_half(half, bits);
            row[x] = rotate_into(half, from[lane][source] ^ effect[lane % 5][source], bits);
        }
        UNROLLED(x, 0, 5) {
            chi(mixed, row, y);
            if (x == 0 && y == 0) mixed[x] ^= constant[half];
            to[x + 5 * y][half] = mixed[x];
            parity[x][half] = y ? parity[x][half] ^ mixed[x] : mixed[x];
        }
    }
}

INLINE void complement(words state[LANES]) {
    UNROLLED(lane, 0, LANES) UNROLLED(half, 0, 2) if (COMPLEMENTED >> lane & 1) state[lane][half] = ~state[lane][half];
}

static void permute(words state[LANES], unsigned first_round) {
    words other[LANES];
    uint32_t parity[5][2] = {0};
    complement(state);
    UNROLLED(lane, 0, LANES) UNROLLED(half, 0, 2) parity[lane % 5][half] ^= state[lane][half];
    for (const uint32_t (*constant)[2] = interleaved_constants + first_round; constant < interleaved_constants + ROUNDS; constant += 2) {
        one_round(other, state, parity, constant[0]);
        one_round(state, other, parity, constant[1]);
    }
    complement(state);
}

NAMED void keccak_f1600(uint64_t state[LANES]) { permute((words *)state, 0); }
NAMED void keccak_p1600_12(uint64_t state[LANES]) { permute((words *)state, ROUNDS - TURBO_ROUNDS); }

void keccak_options(void) {}
