// Keccak-p on the Keccak unit, for a state that lives in memory. Only the round loop differs from software.
#include "shatr.h"

enum { MOVED_EACH_ROUND, MOVED_EACH_PERMUTATION, RESIDENT };

bool step_permutation;
static bool move_each_round, move_block;

void keccak_options(void) {
    const char *const states[] = {"round", "permutation", make_resident ? "resident" : NULL, NULL};
    unsigned state = option_choice("--state", states, make_resident ? RESIDENT : MOVED_EACH_PERMUTATION);
    move_each_round = state == MOVED_EACH_ROUND;
    move_block = option_choice("--moves", (const char *const[]){"lanes", "block", NULL}, 0);
    step_permutation = option_choice("--step", (const char *const[]){"round", "permutation", NULL}, 0);

    if (move_each_round && step_permutation) fail("--state round needs --step round");
    if (state == RESIDENT && move_block) fail("--moves block needs --state permutation or --state round");
    if (state == RESIDENT) make_resident();
}

// Moving five lanes at a time keeps each load or read well ahead of the instruction that needs its result.
void write_lanes(const uint64_t state[LANES]) {
    UNROLLED(y, 0, 5) {
        uint64_t row[5];
        UNROLLED(x, 0, 5) row[x] = state[x + 5 * y];
        loads_first();
        UNROLLED(x, 0, 5) shatw(0, x + 5 * y, row[x]);
    }
}

void read_lanes(uint64_t state[LANES]) {
    UNROLLED(y, 0, 5) {
        uint64_t row[5];
        UNROLLED(x, 0, 5) row[x] = shatrd(0, x + 5 * y);
        UNROLLED(x, 0, 5) state[x + 5 * y] = row[x];
    }
}

INLINE void move_in(const uint64_t state[LANES], bool block) {
    if (block) shatld(0, state);
    else write_lanes(state);
}

INLINE void move_out(uint64_t state[LANES], bool block) {
    if (block) shatst(0, state);
    else read_lanes(state);
}

INLINE void permute_moving(uint64_t state[LANES], unsigned first_round, bool block) {
    if (move_each_round) {
        UNROLLED(round, first_round, ROUNDS) {
            move_in(state, block);
            shatr(0, round);
            move_out(state, block);
        }
    } else {
        move_in(state, block);
        run_rounds(first_round, step_permutation);
        move_out(state, block);
    }
}

INLINE void permute(uint64_t state[LANES], unsigned first_round) {
    if (move_block) permute_moving(state, first_round, true);
    else permute_moving(state, first_round, false);
}

NAMED void keccak_f1600(uint64_t state[LANES]) { permute(state, 0); }
NAMED void keccak_p1600_12(uint64_t state[LANES]) { permute(state, ROUNDS - TURBO_ROUNDS); }
