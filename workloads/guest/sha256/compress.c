// SHA-256's compression function on the core: in plain C, with Zknh, or with the split adder.
#include "sha256.h"

#ifdef SPLIT_ADDER
#define ADD splitadd
#else
#define ADD(a, b) ((uint32_t)((a) + (b)))
#endif

#ifdef __riscv_zknh

#define ZKNH(name, instruction) \
    static inline uint32_t name(uint32_t x) { \
        uint32_t result; \
        __asm__(instruction " %0, %1" : "=r"(result) : "r"(x)); \
        return result; \
    }
ZKNH(sum0, "sha256sum0")
ZKNH(sum1, "sha256sum1")
ZKNH(sigma0, "sha256sig0")
ZKNH(sigma1, "sha256sig1")

static inline void load_words(uint32_t w[2], uint64_t raw) {
    uint64_t swapped = __builtin_bswap64(raw);
    w[0] = swapped >> 32, w[1] = swapped;
}

#else

// With the word in both halves of a register, each rotation is one shift, not two and an OR.
static inline uint64_t twice(uint32_t x) {
    uint64_t high = (uint64_t)x << 32;
    __asm__("" : "+r"(high)); // or the compiler widens x again, at two more instructions
    return high | high >> 32;
}

static inline uint32_t sum0(uint32_t x) { return twice(x) >> 2 ^ twice(x) >> 13 ^ twice(x) >> 22; }
static inline uint32_t sum1(uint32_t x) { return twice(x) >> 6 ^ twice(x) >> 11 ^ twice(x) >> 25; }
static inline uint32_t sigma0(uint32_t x) { return twice(x) >> 7 ^ twice(x) >> 18 ^ x >> 3; }
static inline uint32_t sigma1(uint32_t x) { return twice(x) >> 17 ^ twice(x) >> 19 ^ x >> 10; }

// Reverses the bytes of both words at once.
static inline void load_words(uint32_t w[2], uint64_t raw) {
    raw = (raw & 0x00ff00ff00ff00ff) << 8 | (raw >> 8 & 0x00ff00ff00ff00ff);
    raw = (raw & 0x0000ffff0000ffff) << 16 | (raw >> 16 & 0x0000ffff0000ffff);
    w[0] = raw, w[1] = raw >> 32;
}

#endif

static const uint32_t round_constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

// Sixteen rounds bring the variables and the schedule's ring back to where they began, so nothing is moved.
INLINE void sixteen_rounds(uint32_t v[8], uint32_t w[16], const uint32_t *k, bool extend) {
    uint32_t b_xor_c = v[1] ^ v[2];
    UNROLLED(t, 0, 16) {
#define V(i) v[((i) - t) % 8]
        if (extend) w[t] = ADD(ADD(w[t], w[(t + 9) & 15]), ADD(sigma0(w[(t + 1) & 15]), sigma1(w[(t + 14) & 15])));
        uint32_t choice = V(6) ^ (V(4) & (V(5) ^ V(6)));
        uint32_t t1 = ADD(ADD(ADD(V(7), ADD(k[t], w[t])), choice), sum1(V(4)));
        uint32_t a_xor_b = V(0) ^ V(1), majority = V(1) ^ (a_xor_b & b_xor_c);
        b_xor_c = a_xor_b;
        V(3) = ADD(V(3), t1);
        V(7) = ADD(ADD(t1, majority), sum0(V(0)));
    }
}

static void compress(uint32_t hash[8], const uint8_t *block, size_t count) {
    for (; count; count--, block += BLOCK_BYTES) {
        uint32_t v[8], w[16];
        UNROLLED(i, 0, 8) {
            v[i] = hash[i];
            load_words(&w[2 * i], ((const doubleword *)block)[i]);
        }
        const uint32_t *k = round_constants;
        __asm__("" : "+r"(k)); // a load is cheaper than building each constant
        sixteen_rounds(v, w, k, false);
#pragma GCC unroll 1
        for (k += 16; k < round_constants + 64; k += 16) sixteen_rounds(v, w, k, true);
        UNROLLED(i, 0, 8) hash[i] = ADD(hash[i], v[i]);
    }
}

void sha256_blocks(uint32_t hash[8], const uint8_t *message, size_t count, const uint8_t *tail, size_t tail_count) {
    compress(hash, message, count);
    compress(hash, tail, tail_count);
}
