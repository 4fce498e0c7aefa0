// Keccak-p tuned for RV64, with or without Zbb. The 25 lanes stay in registers from the first round to the last,
// apart from a few spills, so a write-through cache sees few stores. The statements are in the order that needs
// the fewest registers, and the options below stop GCC from reordering them until it has allocated those.
#pragma GCC optimize("no-schedule-insns", "no-tree-ter", "no-tree-reassoc", "rename-registers")

#include "chi.h"
#include "constants.h"

INLINE void theta(uint64_t a[LANES]) {
    uint64_t parity[5];
    UNROLLED(x, 0, 5) parity[x] = a[x];
    UNROLLED(lane, 5, LANES) parity[lane % 5] ^= a[lane];
    // Taking every other column frees a parity's register at each step.
    UNROLLED(step, 0, 5) {
        unsigned x = 2 * step % 5;
        uint64_t effect = parity[(x + 4) % 5] ^ rotate(parity[(x + 1) % 5], 1);
        UNROLLED(y, 0, 5) a[x + 5 * y] ^= effect;
    }
}

INLINE void rho_pi_chi(uint64_t a[LANES]) {
    uint64_t before[LANES];
    UNROLLED(lane, 0, LANES) before[lane] = a[lane];
    UNROLLED(y, 0, 5) {
        uint64_t row[5];
        UNROLLED(x, 0, 5) {
            unsigned from = (x + 3 * y) % 5 + 5 * x;
            row[x] = rotate(before[from], rho_offsets[from]);
        }
        chi(a + 5 * y, row, y);
    }
}

INLINE void copy_complementing(uint64_t to[LANES], const uint64_t from[LANES]) {
    UNROLLED(lane, 0, LANES) to[lane] = COMPLEMENTED >> lane & 1 ? ~from[lane] : from[lane];
}

INLINE void permute(uint64_t state[LANES], unsigned first_round) {
    uint64_t a[LANES];
    copy_complementing(a, state);
    for (const uint64_t *constant = round_constants + first_round; constant < round_constants + ROUNDS; constant++) {
        theta(a);
        rho_pi_chi(a);
        a[0] ^= *constant;
    }
    copy_complementing(state, a);
}

NAMED void keccak_f1600(uint64_t state[LANES]) { permute(state, 0); }
NAMED void keccak_p1600_12(uint64_t state[LANES]) { permute(state, ROUNDS - TURBO_ROUNDS); }

void keccak_options(void) {}
