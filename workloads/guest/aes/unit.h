#ifndef AES_UNIT_H
#define AES_UNIT_H

#include "aes.h"

// Gives the unit a key. It makes the subkeys in the background.
INLINE void start_expansion(const unsigned key_bits, const doubleword *key) {
    UNROLLED(i, 0, key_bits / 64) aeskw(i, key[i]);
    aeskx(key_bits);
}

#endif
