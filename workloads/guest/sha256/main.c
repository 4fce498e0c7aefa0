// SHA-256's padding and command line. The blocks are compress.c's or engine.c's.
#include "sha256.h"

NAMED void sha256(uint8_t digest[32], bytes message) {
    _Alignas(8) uint32_t hash[8] = {
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
    };
    _Alignas(BLOCK_BYTES) uint8_t tail[2 * BLOCK_BYTES];
    size_t whole = message.size / BLOCK_BYTES, rest = message.size % BLOCK_BYTES;
    size_t tail_count = rest < BLOCK_BYTES - 8 ? 1 : 2;
    memset(tail, 0, tail_count * BLOCK_BYTES);
    memcpy(tail, message.data + whole * BLOCK_BYTES, rest);
    tail[rest] = 0x80;
    UNROLLED(i, 0, 8) tail[tail_count * BLOCK_BYTES - 1 - i] = 8 * message.size >> 8 * i;

    sha256_blocks(hash, message.data, whole, tail, tail_count);
    for (unsigned i = 0; i < 8; i++) {
        UNROLLED(j, 0, 4) digest[4 * i + j] = hash[i] >> (24 - 8 * j);
    }
}

int main(void) {
    bytes message = option_message(1024);
    unsigned warm_ups = option_warm_ups();
    options_done();

    uint8_t digest[32];
    while (warm_ups--) sha256(digest, message);
    roi_begin();
    sha256(digest, message);
    roi_end();

    print_hex_line(digest, sizeof digest);
    return 0;
}
