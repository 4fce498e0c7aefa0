// The sponge construction over Keccak-p. A program links sponge.c, or sponge_plain.c with the reference code.
#ifndef SPONGE_H
#define SPONGE_H

#include "keccak.h"

// Rates in bytes, by the security level that the capacity gives; SHA3-256 has RATE_256, and so has SHAKE256.
enum { RATE_128 = 168, RATE_224 = 144, RATE_256 = 136, RATE_384 = 104, RATE_512 = 72, MAX_RATE = RATE_128 };

// The bits that follow the message, with the first bit of the padding.
enum { DOMAIN_CSHAKE = 0x04, DOMAIN_SHA3 = 0x06, DOMAIN_SHAKE = 0x1f };

typedef struct {
    uint64_t state[LANES];
    uint64_t block[MAX_RATE / 8]; // part of a block, on its way in or out
    size_t rate, position;        // in bytes
    unsigned first_round;
    bool empty; // nothing is absorbed yet: the state counts as zero, whatever it holds
} __attribute__((aligned(64))) sponge;

// Call these in order; absorb and squeeze may repeat. Rounds is ROUNDS or TURBO_ROUNDS.
void sponge_init(sponge *s, size_t rate, unsigned rounds);
void sponge_absorb(sponge *s, const void *data, size_t size);
void sponge_finish(sponge *s, uint8_t domain);
void sponge_squeeze(sponge *s, void *out, size_t size);

// A resident state is in the unit, which serves one sponge of a thread at a time. Suspend a sponge before you copy
// it or use another, and resume it, or its copy, to go on.
void sponge_suspend(sponge *s);
void sponge_resume(sponge *s);

static inline void sponge_hash(size_t rate, uint8_t domain, const void *data, size_t size, void *out, size_t out_size) {
    sponge s;
    sponge_init(&s, rate, ROUNDS);
    sponge_absorb(&s, data, size);
    sponge_finish(&s, domain);
    sponge_squeeze(&s, out, out_size);
}

// Returns how many of size bytes fit in what is left of the block.
static inline size_t sponge_fits(const sponge *s, size_t size) {
    return size < s->rate - s->position ? size : s->rate - s->position;
}

// Permutes a state that is in memory.
static inline void sponge_permute(sponge *s) {
    if (s->first_round == 0) keccak_f1600(s->state);
    else keccak_p1600_12(s->state);
}

#endif
