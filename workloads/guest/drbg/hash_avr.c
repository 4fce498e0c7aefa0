// SHA-3 on the ATmega128.
#include "hash.h"
#include "sponge.h"

_Static_assert(sizeof(hash_copy) >= sizeof sponge, "a copy must hold the sponge");

void hash_options(void) { choose_sha3(); }
void hash_start(void) { sponge_init(hash_block_size); }
void hash_update(const void *data, size_t size) { sponge_absorb(data, size); }

void hash_finish(uint8_t digest[MAX_DIGEST]) {
    sponge_finish(DOMAIN_SHA3);
    memcpy(digest, sponge.bytes, hash_digest_size);
}

void hash_save(hash_copy *copy) { memcpy(copy, &sponge, sizeof sponge); }
void hash_restore(const hash_copy *copy) { memcpy(&sponge, copy, sizeof sponge); }
void hash_amend_first_byte(uint8_t value) { sponge.bytes[0] ^= value; }
