// SHA-3 on RISC-V, in software or on the Keccak unit.
#include "../keccak/sponge.h"
#include "hash.h"

static sponge running;

_Static_assert(sizeof(hash_copy) >= sizeof running, "a copy must hold the sponge");

void hash_options(void) {
    choose_sha3();
    keccak_options();
}

void hash_start(void) { sponge_init(&running, hash_block_size, ROUNDS); }
void hash_update(const void *data, size_t size) { sponge_absorb(&running, data, size); }

void hash_finish(uint8_t digest[MAX_DIGEST]) {
    sponge_finish(&running, DOMAIN_SHA3);
    sponge_squeeze(&running, digest, hash_digest_size);
}

// Copies only what is in use: the state once a block has gone in, and the part of a block that is waiting.
static void copy_sponge(sponge *to, const sponge *from) {
    sponge_init(to, from->rate, ROUNDS);
    to->position = from->position;
    to->empty = from->empty;
    if (!from->empty) memcpy(to->state, from->state, sizeof to->state);
    memcpy(to->block, from->block, from->position);
}

void hash_save(hash_copy *copy) {
    sponge_suspend(&running);
    copy_sponge((sponge *)copy, &running);
    sponge_resume(&running);
}

void hash_restore(const hash_copy *copy) {
    copy_sponge(&running, (const sponge *)copy);
    sponge_resume(&running);
}

void hash_amend_first_byte(uint8_t value) { running.block[0] ^= value; }
