#ifndef AES_H
#define AES_H

#include "guest.h"

#define BLOCK_BYTES 16

// Makes any tables, before the region of interest.
void aes_prepare(void);

// Expands a key of 128, 192 or 256 bits and encrypts blocks with it, in ECB mode.
NAMED void aes_ecb(const doubleword *key, int key_bits, const doubleword *in, doubleword *out, size_t blocks);

// Calls an INLINE function with the key's size as a constant, so that its loops unroll.
#define WITH_KEY_BITS(key_bits, function, ...) \
    ((key_bits) == 128 ? function(128, __VA_ARGS__) : (key_bits) == 192 ? function(192, __VA_ARGS__) : function(256, __VA_ARGS__))

#define ROUNDS(key_bits) ((key_bits) / 32 + 6)

#endif
