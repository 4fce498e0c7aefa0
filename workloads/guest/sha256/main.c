// SHA-256's padding and command line. The blocks are compress.c's or engine.c's.
#include "sha256.h"

int main(void) {
    bytes message = option_message(1024);
    options_done();
    _Alignas(BLOCK_BYTES) static uint8_t tail[2 * BLOCK_BYTES];
    _Alignas(8) uint32_t hash[8] = {
        0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
    };
    uint8_t digest[32];
    memset(tail, 0, sizeof tail);

    roi_begin();
    size_t whole = message.size / BLOCK_BYTES, rest = message.size % BLOCK_BYTES;
    size_t tail_count = rest < BLOCK_BYTES - 8 ? 1 : 2;
    memcpy(tail, message.data + whole * BLOCK_BYTES, rest);
    tail[rest] = 0x80;
    for (int i = 0; i < 8; i++) tail[tail_count * BLOCK_BYTES - 1 - i] = 8 * message.size >> 8 * i;
    sha256_blocks(hash, message.data, whole, tail, tail_count);
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 4; j++) digest[4 * i + j] = hash[i] >> (24 - 8 * j);
    roi_end();

    print_hex_line(digest, sizeof digest);
    return 0;
}
