// SHA3-256 on a Keccak unit that fetches the message for itself. Its calls come from a header that `cyclesweep header`
// wrote for ibex, which serves RV64 too: instructions.h, or device.h for the unit on the bus.
#include "guest.h"

enum { RATE_LANES = 17, RATE = 8 * RATE_LANES, DIGEST_SIZE = 32 };

// An immediate names a state above a lane or a count. The second state is the buffer.
enum { SPONGE = 0, BUFFER = 1, STATE_SHIFT = 5, UPPER_HALF = 1 << 8 };

typedef void absorber(const uint8_t *from, const uint8_t *end);

static void absorb_directly(const uint8_t *from, const uint8_t *end) {
    for (; from < end; from += RATE) {
        keccak_shatxm(from, SPONGE << STATE_SHIFT | RATE_LANES);
        keccak_shatp(0);
    }
}

static void absorb_through_buffer(const uint8_t *from, const uint8_t *end) {
    for (; from < end; from += RATE) {
        keccak_shatxm(from, BUFFER << STATE_SHIFT | RATE_LANES); // while the block before is permuted
        keccak_shatxs(SPONGE << STATE_SHIFT | BUFFER);
        keccak_shatp(0);
    }
}

INLINE void pad(doubleword *block, const uint8_t *tail, size_t size) {
    UNROLLED(lane, 0, RATE_LANES) block[lane] = 0;
    for (size_t lane = 0; lane < size / 8; lane++) block[lane] = ((const doubleword *)tail)[lane];
    for (size_t at = size & -(size_t)8; at < size; at++) ((uint8_t *)block)[at] = tail[at];
    ((uint8_t *)block)[size] = 0x06;
    ((uint8_t *)block)[RATE - 1] |= 0x80;
}

static NAMED void sha3_256(bytes message, uint8_t *last, unsigned long *digest, absorber *absorb) {
    size_t left = message.size % RATE;
    const uint8_t *tail = message.data + message.size - left;
    keccak_shatxs(SPONGE << STATE_SHIFT | SPONGE); // clears it
    absorb(message.data, tail);
    pad((doubleword *)last, tail, left);
    absorb(last, last + RATE);
    UNROLLED(word, 0, DIGEST_SIZE / sizeof *digest) digest[word] = keccak_shatrd(sizeof *digest == 8 ? word : word / 2 + word % 2 * UPPER_HALF);
}

// The warm-ups take the same path as the timed run, within one line, so that they leave none of its code cold.
static NAMED __attribute__((aligned(64))) void hash(bytes message, uint8_t *last, unsigned long *digest, absorber *absorb, bool timed) {
    if (timed) roi_begin();
    sha3_256(message, last, digest, absorb);
    if (timed) roi_end();
}

int main(void) {
    bytes message = option_message(4096), last = allocate(RATE), digest = allocate(DIGEST_SIZE);
    absorber *absorb = option_number("--buffers", 1, 1, 2) == 2 ? absorb_through_buffer : absorb_directly;
    unsigned warm_ups = option_warm_ups();
    options_done();

    do hash(message, last.data, (unsigned long *)digest.data, absorb, warm_ups == 0);
    while (warm_ups--);

    print_hex_line(digest.data, digest.size);
    return 0;
}
