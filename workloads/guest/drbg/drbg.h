// Hash_DRBG, of NIST SP 800-90A, section 10.1.1.
#ifndef DRBG_H
#define DRBG_H

#include "hash.h"

enum { MAX_SEED = 888 / 8 };

// Where a hash that shares its start with the one before carries on from a copy, instead of starting again.
typedef enum {
    REUSE_NONE,
    REUSE_DERIVATION, // in Hash_df, whose hashes differ only in their first byte
    REUSE_ALL,        // and in Hashgen, whose hashes differ only at their end
} drbg_reuse;

typedef struct {
    _Alignas(8) uint8_t v[MAX_SEED]; // big-endian, as c is
    uint8_t c[MAX_SEED];
    uint8_t seed_size;
    uint32_t reseed_counter;
    drbg_reuse reuse;
} drbg;

void drbg_instantiate(drbg *d, drbg_reuse reuse, bytes entropy, bytes nonce, bytes personalization);
void drbg_reseed(drbg *d, bytes entropy, bytes additional);
void drbg_generate(drbg *d, bytes out, bytes additional);

#endif
