#ifndef SHA256_H
#define SHA256_H

#include "guest.h"

#define BLOCK_BYTES 64

// Hashes count whole blocks from message and then tail_count from tail. Both are aligned to 8 bytes.
NAMED void sha256_blocks(uint32_t hash[8], const uint8_t *message, size_t count, const uint8_t *tail, size_t tail_count);

#endif
