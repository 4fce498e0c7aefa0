// Keccak-f[1600] in plain loops on 64-bit lanes, in place. The constants are derived as FIPS 202 derives them.
#include "sponge.h"

static uint64_t *const a = sponge.lanes;

static uint64_t rotate(uint64_t lane, uint8_t bits) { return lane << bits | lane >> (-bits & 63); }

// The part has no divider, so this stands for % 5 on what is under 10.
static uint8_t wrap(uint8_t x) { return x < 5 ? x : x - 5; }

static void theta(void) {
    uint64_t c[5];
    for (uint8_t x = 0; x < 5; x++) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
    for (uint8_t x = 0; x < 5; x++) {
        uint64_t d = c[wrap(x + 4)] ^ rotate(c[wrap(x + 1)], 1);
        for (uint8_t row = 0; row < LANES; row += 5) a[row + x] ^= d;
    }
}

// Pi moves the 24 lanes that it moves in one cycle, along which rho's offsets are the triangular numbers.
static void rho_pi(void) {
    uint64_t moving = a[1];
    for (uint8_t t = 1, x = 1, y = 0, offset = 1; t < LANES; offset += ++t) {
        uint8_t next = wrap(wrap(2 * wrap(x + y)) + y);
        x = y, y = next;
        uint64_t displaced = a[x + 5 * y];
        a[x + 5 * y] = rotate(moving, offset % 64);
        moving = displaced;
    }
}

static void chi(void) {
    for (uint64_t *row = a; row < a + LANES; row += 5) {
        uint64_t b[5];
        memcpy(b, row, sizeof b);
        for (uint8_t x = 0; x < 5; x++) row[x] = b[x] ^ (~b[wrap(x + 1)] & b[wrap(x + 2)]);
    }
}

static void iota(uint8_t *lfsr) {
    for (uint8_t bit = 0; bit < 64; bit = 2 * bit + 1) {
        sponge.bytes[bit / 8] ^= (*lfsr & 1) << bit % 8;
        *lfsr = *lfsr << 1 ^ (*lfsr >> 7) * 0x71;
    }
}

NAMED void keccak_f1600(void) {
    uint8_t lfsr = 1;
    for (uint8_t round = 0; round < ROUNDS; round++) {
        theta();
        rho_pi();
        chi();
        iota(&lfsr);
    }
}
