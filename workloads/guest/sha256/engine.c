// The blocks on the engine. Its buffer takes the next block while it compresses the last.
#include "sha256.h"

static void feed(const uint8_t *block, size_t count) {
    for (; count; count--, block += BLOCK_BYTES) {
        shaeld(block);
        shaec();
    }
}

void sha256_blocks(uint32_t hash[8], const uint8_t *message, size_t count, const uint8_t *tail, size_t tail_count) {
    doubleword *pairs = (doubleword *)hash;
    UNROLLED(i, 0, 4) shaehw(i, pairs[i]);
    feed(message, count);
    feed(tail, tail_count);
    UNROLLED(i, 0, 4) pairs[i] = shaehr(i);
}
