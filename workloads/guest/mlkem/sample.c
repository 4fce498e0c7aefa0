// Polynomials drawn from SHAKE: FIPS 203, section 4.2.2.
#include "../keccak/sponge.h"
#include "poly.h"

static void start_shake(sponge *s, size_t rate, const uint8_t seed[SEED_SIZE], const uint8_t *suffix, size_t size) {
    sponge_init(s, rate, ROUNDS);
    sponge_absorb(s, seed, SEED_SIZE);
    sponge_absorb(s, suffix, size);
    sponge_finish(s, DOMAIN_SHAKE);
}

void sample_uniform(poly *p, const uint8_t rho[SEED_SIZE], uint8_t row, uint8_t column) {
    enum { BITS = 12, WORDS = CANDIDATES * BITS / 64 };
    sponge s;
    start_shake(&s, RATE_128, rho, (uint8_t[]){column, row}, 2);
    for (uint32_t *next = p->c, *end = p->c + N; next < end;) {
        uint64_t block[RATE_128 / 8];
        sponge_squeeze(&s, block, sizeof block);
        for (const uint64_t *group = block; group < block + COUNT(block) && next < end; group += WORDS) {
            uint64_t words[WORDS] = {group[0], group[1], group[2]};
            // A rejected candidate is overwritten by the next, which spares a branch that nothing could predict.
            UNROLLED(i, 0, CANDIDATES) {
                uint64_t candidate = get_field(words, i, BITS);
                *next = candidate;
                next += candidate < Q;
            }
        }
    }
}

void sample_noise(poly *p, const uint8_t seed[SEED_SIZE], uint8_t nonce) {
    const uint64_t each_nibble = 0x1111111111111111, even_bits = 5 * each_nibble, low_pairs = 3 * each_nibble;
    uint64_t words[N / 16];
    sponge s;
    start_shake(&s, RATE_256, seed, &nonce, 1);
    sponge_squeeze(&s, words, sizeof words);
    for (size_t word = 0; word < COUNT(words); word++) {
        // Each nibble becomes 2, plus the ones in its low half, less the ones in its high half.
        uint64_t ones = (words[word] & even_bits) + (words[word] >> 1 & even_bits);
        uint64_t biased = 2 * each_nibble + (ones & low_pairs) - (ones >> 2 & low_pairs);
        UNROLLED(i, 0, 16) p->c[16 * word + i] = Q - 2 + (biased >> 4 * i & 15);
    }
}
