// A sponge whose state stays in the Keccak unit: only the message goes in, and only the output comes out.
#include "home.h"
#include "shatr.h"

#define MOVE_LANES(move, from, to) do { \
    uint64_t loaded[MAX_RATE / 8]; \
    UNROLLED(lane, from, to) loaded[lane] = input[lane]; \
    loads_first(); \
    UNROLLED(lane, from, to) move(0, lane, loaded[lane]); \
} while (0)
#define WRITE_LANES(from, to) MOVE_LANES(shatw, from, to)
#define XOR_LANES(from, to) MOVE_LANES(shatx, from, to)

static void permute(sponge *s) { run_rounds(s->first_round, step_permutation); }

// The first block overwrites the lanes of the rate, so only those of the capacity need clearing.
static void start(sponge *s, const doubleword *input) {
    size_t rate = s->rate;
    OVER_RATE(rate, WRITE_LANES);
    if (rate <= RATE_512) UNROLLED(lane, RATE_512 / 8, RATE_384 / 8) shatw(0, lane, 0);
    if (rate <= RATE_384) UNROLLED(lane, RATE_384 / 8, RATE_256 / 8) shatw(0, lane, 0);
    if (rate <= RATE_256) UNROLLED(lane, RATE_256 / 8, RATE_224 / 8) shatw(0, lane, 0);
    if (rate <= RATE_224) UNROLLED(lane, RATE_224 / 8, RATE_128 / 8) shatw(0, lane, 0);
    UNROLLED(lane, RATE_128 / 8, LANES) shatw(0, lane, 0);
    permute(s);
}

static void absorb(sponge *s, const doubleword *input, size_t blocks) {
    size_t rate = s->rate;
    unsigned first_round = s->first_round;
    bool at_once = step_permutation;
    if (s->empty) {
        start(s, input);
        input += rate / 8;
        blocks--;
    }
    for (; blocks--; input += rate / 8) {
        OVER_RATE(rate, XOR_LANES);
        run_rounds(first_round, at_once);
    }
}

static void read(const sponge *s, doubleword *out, size_t lanes) {
    (void)s;
    // Each lane is stored while the next is being read.
    uint64_t value = shatrd(0, 0);
    UNROLLED(lane, 1, MAX_RATE / 8) {
        if (lane == lanes) break;
        uint64_t next = shatrd(0, lane);
        out[lane - 1] = value;
        value = next;
    }
    out[lanes - 1] = value;
}

static void suspend(sponge *s) { read_lanes(s->state); }
static void resume(sponge *s) { write_lanes(s->state); }

void make_resident(void) {
    static const state_home in_unit = {absorb, permute, read, suspend, resume};
    home = &in_unit;
}
