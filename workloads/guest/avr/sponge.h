// One sponge over Keccak-f[1600]. Its state is at a fixed address, so the assembly needs no pointer register.
#ifndef SPONGE_H
#define SPONGE_H

#include "guest.h"

enum { LANES = 25, ROUNDS = 24, STATE_BYTES = 8 * LANES, MAX_RATE = 168 };

// The bits that follow the message, with the first bit of the padding.
enum { DOMAIN_SHA3 = 0x06, DOMAIN_SHAKE = 0x1f };

typedef struct {
    union {
        uint64_t lanes[LANES]; // lane (x, y) is at x + 5y
        uint8_t bytes[STATE_BYTES];
    };
    uint8_t rate, position;
} sponge_state;

extern sponge_state sponge;

// Permutes the sponge's state. A program links one of reference.c, standard.S and chaining.S.
void keccak_f1600(void);

void sponge_init(uint8_t rate);
void sponge_absorb(const uint8_t *data, size_t size);
// Pads and permutes, after which the state begins with the output.
void sponge_finish(uint8_t domain);

#endif
