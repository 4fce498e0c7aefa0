// Key expansion and cipher with Zkne. Unrolled, as many subkeys as fit stay in registers.
#include "aes.h"

#define ZKNE(instruction, a, constraint, b) __extension__({ \
    uint64_t result_; \
    __asm__(instruction " %0, %1, %2" : "=r"(result_) : "r"(a), constraint(b)); \
    result_; \
})

// The round number with which aes64ks1i neither rotates nor adds a constant.
#define SUBSTITUTE_ONLY 10

INLINE void ecb(const unsigned key_bits, const doubleword *key, const doubleword *in, doubleword *out, size_t blocks) {
    const unsigned pairs = key_bits / 64, rounds = ROUNDS(key_bits);
    uint64_t k[30];
    UNROLLED(i, 0, 2 * (rounds + 1)) {
        if (i < pairs) {
            k[i] = key[i];
            continue;
        }
        uint64_t last = k[i - 1];
        if (i % pairs == 0) last = ZKNE("aes64ks1i", last, "i", i / pairs - 1);
        if (pairs == 4 && i % 4 == 2) last = ZKNE("aes64ks1i", last, "i", SUBSTITUTE_ONLY);
        k[i] = ZKNE("aes64ks2", last, "r", k[i - pairs]);
    }
    for (const doubleword *end = in + 2 * blocks; in != end; in += 2, out += 2) {
        uint64_t low = in[0] ^ k[0], high = in[1] ^ k[1];
        UNROLLED(round, 1, rounds) {
            uint64_t next = ZKNE("aes64esm", low, "r", high);
            high = ZKNE("aes64esm", high, "r", low) ^ k[2 * round + 1];
            low = next ^ k[2 * round];
        }
        out[0] = ZKNE("aes64es", low, "r", high) ^ k[2 * rounds];
        out[1] = ZKNE("aes64es", high, "r", low) ^ k[2 * rounds + 1];
    }
}

void aes_prepare(void) {}

void aes_ecb(aes_job job) { EACH_KEY(job, ecb); }
