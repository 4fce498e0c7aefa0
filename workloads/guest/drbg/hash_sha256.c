// SHA-256 on RISC-V, for which NIST publishes the DRBG's test vectors.
#include "../sha256/sha256.h"
#include "hash.h"

static struct {
    _Alignas(8) uint8_t block[BLOCK_BYTES];
    uint32_t words[8];
    uint64_t size;
} running;

_Static_assert(sizeof(hash_copy) >= sizeof running, "a copy must hold the hash");

void hash_options(void) {
    hash_digest_size = sizeof running.words;
    hash_block_size = BLOCK_BYTES;
}

void hash_start(void) {
    static const uint32_t initial[] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    memcpy(running.words, initial, sizeof initial);
    running.size = 0;
}

static void append(uint8_t byte) {
    running.block[running.size++ % BLOCK_BYTES] = byte;
    if (running.size % BLOCK_BYTES == 0) sha256_blocks(running.words, running.block, 1, NULL, 0);
}

void hash_update(const void *data, size_t size) {
    for (const uint8_t *byte = data; size--; byte++) append(*byte);
}

void hash_finish(uint8_t digest[MAX_DIGEST]) {
    uint64_t bits = 8 * running.size;
    append(0x80);
    while (running.size % BLOCK_BYTES != BLOCK_BYTES - 8) append(0);
    for (int shift = 56; shift >= 0; shift -= 8) append(bits >> shift);
    for (unsigned i = 0; i < sizeof running.words; i++) digest[i] = running.words[i / 4] >> (24 - i % 4 * 8);
}

void hash_save(hash_copy *copy) { memcpy(copy, &running, sizeof running); }
void hash_restore(const hash_copy *copy) { memcpy(&running, copy, sizeof running); }
void hash_amend_first_byte(uint8_t value) { running.block[0] ^= value; }
