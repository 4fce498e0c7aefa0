#ifndef AES_H
#define AES_H

#include "guest.h"

#define BLOCK_BYTES 16
#define ROUNDS(key_bits) ((key_bits) / 32 + 6)

typedef struct {
    const doubleword *keys, *keys_end;
    unsigned key_bits; // 128, 192 or 256
    const doubleword *in;
    doubleword *out;
    size_t blocks;
} aes_job;

// Makes any tables, before the region of interest.
void aes_prepare(void);

// Expands each key in turn and encrypts the same blocks with it, in ECB mode.
NAMED void aes_ecb(aes_job job);

// Calls an INLINE function(key_bits, key, in, out, blocks) for each key. The size is a constant, so that its loops unroll.
#define EACH_KEY_OF(key_bits, job, function) \
    for (; job.keys != job.keys_end; job.keys += key_bits / 64, job.out += 2 * job.blocks) \
        function(key_bits, job.keys, job.in, job.out, job.blocks)
#define EACH_KEY(job, function) do { \
    if (job.key_bits == 128) EACH_KEY_OF(128, job, function); \
    else if (job.key_bits == 192) EACH_KEY_OF(192, job, function); \
    else EACH_KEY_OF(256, job, function); \
} while (0)

#endif
