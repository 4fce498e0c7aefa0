// The functions built on the Keccak sponge: FIPS 202, SP 800-185 and RFC 9861.
#ifndef ALGORITHMS_H
#define ALGORITHMS_H

#include "../keccak/sponge.h"

typedef struct hash_job {
    void (*run)(const struct hash_job *job);
    size_t rate;
    unsigned rounds;
    uint8_t domain;
    bytes message, key, function_name, customization;
    bytes out;
} hash_job;

// Reads the algorithm, its inputs and the permutation's options from the command line.
hash_job hash_options(void);

// SHA-3, SHAKE and TurboSHAKE, which differ only in rate, rounds and domain.
void plain_sponge(const hash_job *job);
void cshake(const hash_job *job);
void kmac(const hash_job *job);
void kangaroo_twelve(const hash_job *job);

#endif
