// What the two ways of using the Keccak unit share: shatr.c moves the state in and out, resident.c leaves it there.
#ifndef SHATR_H
#define SHATR_H

#include "keccak.h"

// --step permutation: one shatp in place of a shatr for each round.
extern bool step_permutation;

INLINE void run_rounds(unsigned first_round, bool at_once) {
    if (at_once && first_round == 0) {
        shatp(0, 0);
    } else if (at_once) {
        shatp(0, ROUNDS - TURBO_ROUNDS);
    } else {
        if (first_round == 0) UNROLLED(round, 0, ROUNDS - TURBO_ROUNDS) shatr(0, round);
        UNROLLED(round, ROUNDS - TURBO_ROUNDS, ROUNDS) shatr(0, round);
    }
}

// Stops the compiler from sinking each load to the move that uses it, where the move would wait for it.
INLINE void loads_first(void) { __asm__ volatile("" ::: "memory"); }

// The whole state, lane by lane.
void write_lanes(const uint64_t state[LANES]);
void read_lanes(uint64_t state[LANES]);

// Makes every sponge keep its state in the unit. Only a program that links resident.c has it.
__attribute__((weak)) void make_resident(void);

#endif
