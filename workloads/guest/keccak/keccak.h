// The Keccak permutation. A program links one of reference.c, optimized.c, interleaved.c and shatr.c.
#ifndef KECCAK_H
#define KECCAK_H

#include "guest.h"

enum { LANES = 25, ROUNDS = 24, TURBO_ROUNDS = 12 };

// Reads the options that the linked permutation has, if any. Call it before options_done.
void keccak_options(void);

// Lane (x, y) is state[x + 5 * y], in the form that interleave.h gives.
void keccak_f1600(uint64_t state[LANES]);
// The last 12 rounds alone, for TurboSHAKE and KangarooTwelve.
void keccak_p1600_12(uint64_t state[LANES]);

#endif
