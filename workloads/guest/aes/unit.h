#ifndef AES_UNIT_H
#define AES_UNIT_H

#include "aes.h"
#include "cyclesweep.h"

// Gives the unit a key. It makes the subkeys in the background.
INLINE void start_expansion(const int key_bits, const doubleword *key) {
#pragma GCC unroll 4
    for (int i = 0; i < key_bits / 64; i++) aeskw(i, key[i]);
    aeskx(key_bits);
}

#endif
