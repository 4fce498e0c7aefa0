// ML-KEM-768 (FIPS 203), in the forms that take their randomness as an argument. Each struct is its byte string.
#ifndef MLKEM_H
#define MLKEM_H

#include "poly.h"

enum { KEY_BITS = 12, U_BITS = 10, V_BITS = 4 };

#define ENCODED(name, bits) doubleword name[N * (bits) / 64]

typedef struct {
    uint8_t bytes[SEED_SIZE];
} __attribute__((aligned(8))) seed;

typedef struct {
    ENCODED(t[K], KEY_BITS);
    seed rho;
} encapsulation_key;

typedef struct {
    ENCODED(s[K], KEY_BITS);
    encapsulation_key public;
    seed public_hash, z;
} decapsulation_key;

typedef struct {
    ENCODED(u[K], U_BITS);
    ENCODED(v, V_BITS);
} ciphertext;

void mlkem_keygen(decapsulation_key *key, const seed *d, const seed *z);
void mlkem_encapsulate(seed *shared, ciphertext *c, const encapsulation_key *key, const seed *message);
void mlkem_decapsulate(seed *shared, const decapsulation_key *key, const ciphertext *c);

#endif
