// Polynomials of degree 255 modulo 3329. Coefficients are unsigned, and reduced only where they have to be.
#ifndef POLY_H
#define POLY_H

#include "guest.h"

enum { N = 256, Q = 3329, K = 3, SEED_SIZE = 32 };

// Rejection sampling tries this many candidates at a time, so it may write as many past the last coefficient.
enum { CANDIDATES = 16 };

typedef struct {
    uint32_t c[N + CANDIDATES];
} poly;

// Arithmetic by fractions: x * FRACTION(y) wraps to the fractional part of xy/Q, and Q times that is xy mod Q.
// So a modular product takes two multiplications and no branch. It is exact for x < 2^40 and y < Q.
#define FRACTION(y) ((y) * (UINT64_MAX / Q + 1))
INLINE uint64_t high_half(uint64_t a, uint64_t b) { return (unsigned __int128)a * b >> 64; }
INLINE uint64_t multiply(uint64_t x, uint64_t fraction) { return high_half(x * fraction, Q); }
INLINE uint64_t reduce(uint64_t x) { return multiply(x, FRACTION(1)); }

// Compress and Decompress of FIPS 203, section 4.2.1. x need not be reduced.
INLINE uint64_t compress(uint64_t x, unsigned bits) { return high_half((x << bits) + Q / 2, FRACTION(1)) % (1u << bits); }
INLINE uint64_t decompress(uint64_t y, unsigned bits) { return (y * Q + (1u << (bits - 1))) >> bits; }

// Field i of an array of little-endian bit fields. With a constant i, these come down to a shift or two.
INLINE uint64_t get_field(const doubleword *words, unsigned i, unsigned bits) {
    unsigned word = i * bits / 64, shift = i * bits % 64;
    uint64_t value = words[word] >> shift;
    if (shift + bits > 64) value |= words[word + 1] << (64 - shift);
    return value % (1u << bits);
}

// Fields must be put in order.
INLINE void put_field(uint64_t *words, unsigned i, unsigned bits, uint64_t value) {
    unsigned word = i * bits / 64, shift = i * bits % 64;
    words[word] = shift ? words[word] | value << shift : value;
    if (shift + bits > 64) words[word + 1] = value >> (64 - shift);
}

// Fills the table of roots of unity. Call it once, first.
void ntt_init(void);
// Takes coefficients below 2Q, and leaves them below 16Q.
void ntt(poly *p);
// Takes reduced coefficients, and leaves them reduced.
void inverse_ntt(poly *p);
// The inner product of two vectors in the NTT domain, with coefficients below 16Q. The result is reduced.
void inner_product(poly *restrict out, const poly a[K], const poly b[K]);

// SampleNTT: entry (row, column) of the matrix, reduced.
void sample_uniform(poly *p, const uint8_t rho[SEED_SIZE], uint8_t row, uint8_t column);
// SamplePolyCBD with eta = 2, over the PRF. Coefficients run from Q - 2 to Q + 2.
void sample_noise(poly *p, const uint8_t seed[SEED_SIZE], uint8_t nonce);

#endif
