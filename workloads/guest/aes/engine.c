// Key expansion and cipher in the unit. One half of its buffer is moved while the other is encrypted.
#include "unit.h"

#define HALF (AES_BUFFER_BLOCKS / 2)

INLINE void ecb(const unsigned key_bits, const doubleword *key, const doubleword *in, doubleword *out, size_t blocks) {
    start_expansion(key_bits, key);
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

INLINE void with_blocks(size_t blocks, aes_job job) {
    job.blocks = blocks;
    EACH_KEY(job, ecb);
}

void aes_prepare(void) {}

// A few blocks take less time than the tests for them would, so those counts get loops of their own.
void aes_ecb(aes_job job) {
    switch (job.blocks) {
    case 1: with_blocks(1, job); break;
    case 2: with_blocks(2, job); break;
    case 4: with_blocks(4, job); break;
    case 8: with_blocks(8, job); break;
    default: with_blocks(job.blocks, job);
    }
}
