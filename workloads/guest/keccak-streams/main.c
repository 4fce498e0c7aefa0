// Hashes a message and its complement on the Keccak unit, and prints both digests. With --in-flight 2 the two share
// the round logic, which needs two states. Region 0 is the hashing, lanes moved one by one. Region 1 goes on to
// permute each state --permutations times with no transfers, and the first lane of each is printed last.
#include "guest.h"

enum { HASHING, PERMUTING };

typedef struct {
    const doubleword *padded;
    uint64_t digest[8], last_lane;
} stream;

INLINE void absorb(const unsigned state, const unsigned rate_lanes, const doubleword *block) {
    UNROLLED(lane, 0, rate_lanes) shatx(state, lane, block[lane]);
    shatp(state, 0);
}

// Works on one stream, or on two at once. The counts that pick a state or a lane are constants.
INLINE void run(const unsigned in_flight, const unsigned digest_bytes, stream *streams, size_t blocks, size_t permutations) {
    const unsigned rate_lanes = 25 - digest_bytes / 4;
    work_begin(HASHING);
    UNROLLED(state, 0, in_flight) {
        UNROLLED(lane, 0, 25) shatw(state, lane, 0);
    }
    for (size_t block = 0; block < blocks; block++) {
        UNROLLED(state, 0, in_flight) absorb(state, rate_lanes, streams[state].padded + block * rate_lanes);
    }
    UNROLLED(state, 0, in_flight) {
        UNROLLED(lane, 0, (digest_bytes + 7) / 8) streams[state].digest[lane] = shatrd(state, lane);
    }
    work_end(HASHING);

    work_begin(PERMUTING);
    while (permutations--) {
        UNROLLED(state, 0, in_flight) shatp(state, 0);
    }
    work_end(PERMUTING);
    UNROLLED(state, 0, in_flight) streams[state].last_lane = shatrd(state, 0);
}

INLINE void run_both(const unsigned digest_bytes, int in_flight, stream streams[2], size_t blocks, size_t permutations) {
    if (in_flight == 2) {
        run(2, digest_bytes, streams, blocks, permutations);
        return;
    }
#pragma GCC unroll 1
    for (int i = 0; i < 2; i++) run(1, digest_bytes, &streams[i], blocks, permutations);
}

static const doubleword *pad(bytes message, uint8_t flip, size_t size) {
    uint8_t *padded = allocate(size).data;
    for (size_t i = 0; i < message.size; i++) padded[i] = message.data[i] ^ flip;
    padded[message.size] = 0x06;
    padded[size - 1] |= 0x80;
    return (const doubleword *)padded;
}

int main(void) {
    static const char *const algorithms[] = {"sha3-224", "sha3-256", "sha3-384", "sha3-512", NULL};
    static const int digest_sizes[] = {28, 32, 48, 64};
    int digest_bytes = digest_sizes[option_choice("--algorithm", algorithms, 1)];
    int in_flight = option_number("--in-flight", 1, 1, 2);
    size_t permutations = option_number("--permutations", 64, 0, 1 << 30);
    bytes message = option_message(1024);
    options_done();

    size_t rate = 200 - 2 * digest_bytes, blocks = message.size / rate + 1;
    stream streams[2] = {{.padded = pad(message, 0, blocks * rate)}, {.padded = pad(message, 0xff, blocks * rate)}};
    switch (digest_bytes) {
    case 28: run_both(28, in_flight, streams, blocks, permutations); break;
    case 32: run_both(32, in_flight, streams, blocks, permutations); break;
    case 48: run_both(48, in_flight, streams, blocks, permutations); break;
    default: run_both(64, in_flight, streams, blocks, permutations);
    }

    for (int i = 0; i < 2; i++) print_hex(streams[i].digest, digest_bytes);
    print_hex(&streams[0].last_lane, 8);
    print_hex_line(&streams[1].last_lane, 8);
    return 0;
}
