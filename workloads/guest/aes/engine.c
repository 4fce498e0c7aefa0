// Key expansion and cipher in the unit. One half of its buffer is moved while the other is encrypted.
#include "unit.h"

#define HALF (AES_BUFFER_BLOCKS / 2)

void aes_prepare(void) {}

void aes_ecb(const doubleword *key, int key_bits, const doubleword *in, doubleword *out, size_t blocks) {
    WITH_KEY_BITS(key_bits, start_expansion, key);
    for (; blocks >= 2 * HALF; blocks -= 2 * HALF, in += 4 * HALF, out += 4 * HALF) {
        aesld(0, HALF, in);
        aesenc(0, HALF);
        aesld(HALF, HALF, in + 2 * HALF);
        aesenc(HALF, HALF);
        aesst(0, HALF, out);
        aesst(HALF, HALF, out + 2 * HALF);
    }
    // The count is part of the instruction, so what is left goes in powers of two.
    UNROLLED(shift, 0, 4) {
        const unsigned run = HALF >> shift;
        if (blocks & run) {
            aesld(0, run, in);
            aesenc(0, run);
            aesst(0, run, out);
            in += 2 * run, out += 2 * run;
        }
    }
}
