// The Ascon permutation of NIST SP 800-232, on a state held in the unit. ascon.v is the same unit as a circuit.
#include <cyclesweep_model.h>

#ifndef UNROLL
#define UNROLL 1 // rounds in a cycle
#endif

static uint64_t s[5];

// An immediate names a word of the state. Its bit 3 picks the upper half, which RV32 cannot reach otherwise.
static unsigned word_of(uint64_t imm) { return imm & 7; }
static unsigned shift_of(uint64_t imm) { return imm & 8 ? 32 : 0; }

static uint64_t rotate(uint64_t x, int by) { return x >> by | x << (64 - by); }

static void one_round(unsigned number) {
    uint64_t x0 = s[0] ^ s[4], x1 = s[1], x2 = s[2] ^ ((15 - number) << 4 | number) ^ s[1], x3 = s[3], x4 = s[4] ^ s[3];
    uint64_t y0 = x0 ^ (~x1 & x2), y1 = x1 ^ (~x2 & x3), y2 = x2 ^ (~x3 & x4), y3 = x3 ^ (~x4 & x0), y4 = x4 ^ (~x0 & x1);
    y1 ^= y0, y0 ^= y4, y3 ^= y2, y2 = ~y2;
    s[0] = y0 ^ rotate(y0, 19) ^ rotate(y0, 28);
    s[1] = y1 ^ rotate(y1, 61) ^ rotate(y1, 39);
    s[2] = y2 ^ rotate(y2, 1) ^ rotate(y2, 6);
    s[3] = y3 ^ rotate(y3, 10) ^ rotate(y3, 17);
    s[4] = y4 ^ rotate(y4, 7) ^ rotate(y4, 41);
}

void clear(void) { memset(s, 0, sizeof s); }

void absorb(uint64_t rs1, uint64_t rs2, uint64_t rs3, uint64_t imm) {
    if (word_of(imm) < 5) s[word_of(imm)] ^= rs1 << shift_of(imm);
}

uint64_t squeeze(uint64_t rs1, uint64_t rs2, uint64_t rs3, uint64_t imm) {
    return word_of(imm) < 5 ? s[word_of(imm)] >> shift_of(imm) : 0;
}

// The immediate is the first round: 0 for all twelve, and 4 for the last eight.
void permute(uint64_t rs1, uint64_t rs2, uint64_t rs3, uint64_t imm) {
    unsigned number = imm;
    do {
        for (int i = 0; i < UNROLL && number < 12; i++) one_round(number++);
        model_work(1);
    } while (number < 12);
}
