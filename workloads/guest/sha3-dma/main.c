// SHA3-256 on a Keccak unit that fetches the message for itself. Its calls come from a header that `cyclesweep header`
// wrote for ibex, which serves RV64 too: instructions.h, or device.h for the unit on the bus.
#include "guest.h"

enum { RATE_LANES = 17, RATE = 8 * RATE_LANES, DIGEST_SIZE = 32 };

// An immediate names a state above a lane or a count. The second state is the buffer.
enum { SPONGE = 0, BUFFER = 1, STATE_SHIFT = 5, UPPER_HALF = 1 << 8 };

INLINE void absorb(const void *block, bool buffered) {
    if (buffered) {
        keccak_shatxm(block, BUFFER << STATE_SHIFT | RATE_LANES); // while the block before is permuted
        keccak_shatxs(SPONGE << STATE_SHIFT | BUFFER);
    } else {
        keccak_shatxm(block, SPONGE << STATE_SHIFT | RATE_LANES);
    }
    keccak_shatp(0);
}

INLINE void pad(doubleword *block, const uint8_t *tail, size_t size) {
    UNROLLED(lane, 0, RATE_LANES) block[lane] = 0;
    for (size_t lane = 0; lane < size / 8; lane++) block[lane] = ((const doubleword *)tail)[lane];
    for (size_t at = size & -(size_t)8; at < size; at++) ((uint8_t *)block)[at] = tail[at];
    ((uint8_t *)block)[size] = 0x06;
    ((uint8_t *)block)[RATE - 1] |= 0x80;
}

INLINE void sponge(bytes message, doubleword *last, unsigned long *digest, bool buffered) {
    keccak_shatxs(SPONGE << STATE_SHIFT | SPONGE); // clears it
    for (; message.size >= RATE; message.data += RATE, message.size -= RATE) absorb(message.data, buffered);
    pad(last, message.data, message.size);
    absorb(last, buffered);
    UNROLLED(word, 0, DIGEST_SIZE / sizeof *digest) digest[word] = keccak_shatrd(sizeof *digest == 8 ? word : word / 2 + word % 2 * UPPER_HALF);
}

static NAMED void sha3_256(bytes message, doubleword *last, unsigned long *digest, bool buffered) {
    if (buffered) sponge(message, last, digest, true);
    else sponge(message, last, digest, false);
}

// The warm-ups take the same path as the timed run, within one line, so that they leave none of its code cold.
static NAMED __attribute__((aligned(64))) void hash(bytes message, doubleword *last, unsigned long *digest, bool buffered, bool timed) {
    if (timed) roi_begin();
    sha3_256(message, last, digest, buffered);
    if (timed) roi_end();
}

int main(void) {
    bytes message = option_message(4096), last = allocate(RATE), digest = allocate(DIGEST_SIZE);
    bool buffered = option_number("--buffers", 1, 1, 2) == 2;
    unsigned warm_ups = option_warm_ups();
    options_done();

    do hash(message, (doubleword *)last.data, (unsigned long *)digest.data, buffered, warm_ups == 0);
    while (warm_ups--);

    print_hex_line(digest.data, digest.size);
    return 0;
}
