// Where sponge.c keeps its states: in memory, unless resident.c has moved them to the unit.
#ifndef HOME_H
#define HOME_H

#include "sponge.h"

typedef struct {
    // Xors in each of one or more whole blocks, and permutes after it.
    void (*absorb)(sponge *s, const doubleword *input, size_t blocks);
    void (*permute)(sponge *s);
    // Copies the first lanes of the state.
    void (*read)(const sponge *s, doubleword *out, size_t lanes);
    void (*suspend)(sponge *s);
    void (*resume)(sponge *s);
} state_home;

extern const state_home *home;

// Runs step(from, to) over a block's lanes, in constant groups that end where one of the five rates does.
#define OVER_RATE(rate, step) do { \
    step(0, RATE_512 / 8); \
    if (rate == RATE_512) break; \
    step(RATE_512 / 8, RATE_384 / 8); \
    if (rate == RATE_384) break; \
    step(RATE_384 / 8, RATE_256 / 8); \
    if (rate == RATE_256) break; \
    step(RATE_256 / 8, RATE_224 / 8); \
    if (rate == RATE_224) break; \
    step(RATE_224 / 8, RATE_128 / 8); \
} while (0)

#endif
