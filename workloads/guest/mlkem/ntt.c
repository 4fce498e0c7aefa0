// The number-theoretic transform of FIPS 203, section 4.3. Its seven layers take two passes over memory: each pass
// loads a group of 16 or 8 coefficients, and runs four or three layers on them in registers.
#pragma GCC optimize("sched-pressure")

#include "poly.h"

enum { ROOT = 17, LAYERS = 7, INVERSE_OF_128 = 3303 };
enum { OUTER_LAYERS = 4, INNER_LAYERS = LAYERS - OUTER_LAYERS };

// A block is what the outer layers leave to be transformed on its own.
enum { BLOCKS = 1 << OUTER_LAYERS, BLOCK_SIZE = N / BLOCKS };

// zetas[i] is ROOT to the power of i's seven bits reversed, as a FRACTION.
static uint64_t zetas[N / 2];

void ntt_init(void) {
    for (unsigned exponent = 0, power = 1; exponent < N / 2; exponent++, power = power * ROOT % Q) {
        unsigned reversed = 0;
        for (unsigned bit = 0; bit < LAYERS; bit++) reversed = reversed << 1 | (exponent >> bit & 1);
        zetas[reversed] = FRACTION(power);
    }
}

// Of a layer's butterflies, which join values `distance` apart, returns the lower value of one.
INLINE unsigned lower(unsigned butterfly, unsigned distance) { return butterfly / distance * 2 * distance + butterfly % distance; }

// The roots form a binary tree in zetas, and node is where this group's first layer is in it.
INLINE void forward_pass(uint32_t *c, unsigned stride, unsigned layers, size_t node, uint64_t bias) {
    unsigned size = 1u << layers;
    uint64_t v[BLOCKS];
    UNROLLED(i, 0, size) v[i] = c[i * stride] + (i < size / 2 ? bias : 0);
    UNROLLED(layer, 0, layers) UNROLLED(butterfly, 0, size / 2) {
        unsigned distance = size / 2 >> layer, i = lower(butterfly, distance);
        uint64_t product = multiply(v[i + distance], (zetas + (node << layer))[butterfly / distance]);
        v[i + distance] = v[i] - product;
        v[i] += product;
    }
    UNROLLED(i, 0, size) c[i * stride] = v[i];
}

void ntt(poly *p) {
    // Each layer takes away less than Q, so this bias keeps every value positive.
    for (unsigned i = 0; i < BLOCK_SIZE; i++) forward_pass(p->c + i, BLOCK_SIZE, OUTER_LAYERS, 1, LAYERS * Q);
    for (size_t block = 0; block < BLOCKS; block++) {
        forward_pass(p->c + block * BLOCK_SIZE, 2, INNER_LAYERS, BLOCKS + block, 0);
        forward_pass(p->c + block * BLOCK_SIZE + 1, 2, INNER_LAYERS, BLOCKS + block, 0);
    }
}

// The inverse takes each layer's roots in reverse order. Sums double in each layer, so all stay below 128Q.
INLINE void inverse_pass(uint32_t *c, unsigned stride, unsigned layers, size_t node, bool scale) {
    unsigned size = 1u << layers;
    uint64_t v[BLOCKS];
    UNROLLED(i, 0, size) v[i] = c[i * stride];
    UNROLLED(done, 0, layers) UNROLLED(butterfly, 0, size / 2) {
        unsigned distance = 1u << done, layer = layers - 1 - done, i = lower(butterfly, distance);
        uint64_t difference = v[i + distance] + 128 * Q - v[i];
        v[i] += v[i + distance];
        v[i + distance] = multiply(difference, (zetas + (node << layer))[(1u << layer) - 1 - butterfly / distance]);
    }
    UNROLLED(i, 0, size) c[i * stride] = scale ? multiply(v[i], FRACTION(INVERSE_OF_128)) : v[i];
}

void inverse_ntt(poly *p) {
    for (size_t block = 0; block < BLOCKS; block++) {
        inverse_pass(p->c + block * BLOCK_SIZE, 2, INNER_LAYERS, 2 * BLOCKS - 1 - block, false);
        inverse_pass(p->c + block * BLOCK_SIZE + 1, 2, INNER_LAYERS, 2 * BLOCKS - 1 - block, false);
    }
    for (unsigned i = 0; i < BLOCK_SIZE; i++) inverse_pass(p->c + i, BLOCK_SIZE, OUTER_LAYERS, 1, true);
}

// BaseCaseMultiply on coefficients i and i + 1, summed over the vectors before it is reduced.
INLINE void multiply_pair(poly *out, const poly a[K], const poly b[K], size_t i, uint64_t zeta, bool negated) {
    uint64_t constant = 0, linear = 0, square = 0;
    UNROLLED(k, 0, K) {
        uint64_t a0 = a[k].c[i], a1 = a[k].c[i + 1], b0 = b[k].c[i], b1 = b[k].c[i + 1];
        constant += a0 * b0;
        linear += a0 * b1 + a1 * b0;
        square += a1 * b1;
    }
    square = multiply(square, zeta);
    out->c[i] = reduce(negated ? constant + Q - square : constant + square);
    out->c[i + 1] = reduce(linear);
}

void inner_product(poly *restrict out, const poly a[K], const poly b[K]) {
    for (size_t i = 0; i < N; i += 4) {
        multiply_pair(out, a, b, i, zetas[N / 4 + i / 4], false);
        multiply_pair(out, a, b, i + 2, zetas[N / 4 + i / 4], true);
    }
}
