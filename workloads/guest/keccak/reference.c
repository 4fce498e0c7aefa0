// Keccak-p in plain loops, one function for each step of FIPS 202, section 3.2.
#include "constants.h"

static unsigned at(unsigned x, unsigned y) { return x % 5 + 5 * (y % 5); }

static uint64_t rotate(uint64_t lane, unsigned bits) { return lane << bits | lane >> (-bits & 63); }

static void theta(uint64_t a[LANES]) {
    uint64_t c[5], d[5];
    for (unsigned x = 0; x < 5; x++) {
        c[x] = 0;
        for (unsigned y = 0; y < 5; y++) c[x] ^= a[at(x, y)];
    }
    for (unsigned x = 0; x < 5; x++) d[x] = c[(x + 4) % 5] ^ rotate(c[(x + 1) % 5], 1);
    for (unsigned x = 0; x < 5; x++)
        for (unsigned y = 0; y < 5; y++) a[at(x, y)] ^= d[x];
}

static void rho(uint64_t a[LANES]) {
    for (unsigned x = 0; x < 5; x++)
        for (unsigned y = 0; y < 5; y++) a[at(x, y)] = rotate(a[at(x, y)], rho_offsets[at(x, y)]);
}

static void pi(uint64_t moved[LANES], const uint64_t a[LANES]) {
    for (unsigned x = 0; x < 5; x++)
        for (unsigned y = 0; y < 5; y++) moved[at(x, y)] = a[at(x + 3 * y, x)];
}

static void chi(uint64_t mixed[LANES], const uint64_t a[LANES]) {
    for (unsigned x = 0; x < 5; x++)
        for (unsigned y = 0; y < 5; y++) mixed[at(x, y)] = a[at(x, y)] ^ (~a[at(x + 1, y)] & a[at(x + 2, y)]);
}

static void iota(uint64_t a[LANES], unsigned round) { a[at(0, 0)] ^= round_constants[round]; }

INLINE void permute(uint64_t state[LANES], unsigned first_round) {
    for (unsigned round = first_round; round < ROUNDS; round++) {
        uint64_t moved[LANES];
        theta(state);
        rho(state);
        pi(moved, state);
        chi(state, moved);
        iota(state, round);
    }
}

NAMED void keccak_f1600(uint64_t state[LANES]) { permute(state, 0); }
NAMED void keccak_p1600_12(uint64_t state[LANES]) { permute(state, ROUNDS - TURBO_ROUNDS); }

void keccak_options(void) {}
