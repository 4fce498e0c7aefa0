// The hash function under the DRBG. A program links one of hash_avr.c, hash_sha3.c and hash_sha256.c.
// There is one hash in progress at a time.
#ifndef HASH_H
#define HASH_H

#include "guest.h"

enum { MAX_DIGEST = 64 };

// In bytes. They are set by hash_options.
extern uint8_t hash_digest_size, hash_block_size;

// Room for a copy of the hash in progress.
#ifdef __AVR__
typedef struct { uint8_t room[202]; } hash_copy;
#else
typedef struct { _Alignas(64) uint8_t room[448]; } hash_copy;
#endif

// Reads the options that the linked function has, if any.
void hash_options(void);

void hash_start(void);
void hash_update(const void *data, size_t size);
void hash_finish(uint8_t digest[MAX_DIGEST]);

void hash_save(hash_copy *copy);
void hash_restore(const hash_copy *copy);
// Xors a value into the first byte of the message, which must not yet have filled a block.
void hash_amend_first_byte(uint8_t value);

// Sets the sizes from --algorithm, for the two that are SHA-3.
static inline void choose_sha3(void) {
    static const char *const names[] = {"sha3-256", "sha3-224", "sha3-384", "sha3-512", NULL};
    static const uint8_t digest_sizes[] = {32, 28, 48, 64};
    hash_digest_size = digest_sizes[option_choice("--algorithm", names, 0)];
    hash_block_size = 200 - 2 * hash_digest_size;
}

#endif
