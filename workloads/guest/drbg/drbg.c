#include "drbg.h"

#define BYTE(value) ((bytes){(uint8_t[]){value}, 1})

uint8_t hash_digest_size, hash_block_size;

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

// Hashes the bytes of the joined parts that lie from one offset up to another.
static void update_range(const bytes parts[], uint8_t count, size_t from, size_t to) {
    for (size_t start = 0; count--; start += parts++->size) {
        size_t first = from > start ? from : start, end = smaller(to, start + parts->size);
        if (first < end) hash_update(parts->data + first - start, end - first);
    }
}

// Ends a hash, and puts as much of it as fits at an offset in out.
static void finish_into(bytes out, size_t at) {
    _Alignas(8) uint8_t digest[MAX_DIGEST];
    hash_finish(digest);
    memcpy(out.data + at, digest, smaller(hash_digest_size, out.size - at));
}

// The counter leads each message, so the hashes can share all but the last byte of a block, and no permutation.
NAMED static void derive_reusing(bytes out, const bytes parts[], uint8_t count) {
    hash_copy common;
    size_t shared = hash_block_size - 1;
    hash_start();
    update_range(parts, count, 0, shared);
    hash_save(&common);
    for (uint8_t at = 0, counter = 1; at < out.size; at += hash_digest_size, counter++) {
        if (at) hash_restore(&common);
        hash_amend_first_byte(counter);
        update_range(parts, count, shared, SIZE_MAX);
        finish_into(out, at);
    }
}

// Hash_df, for a seed's worth of bytes. The first part is left for its header.
static void derive(const drbg *d, uint8_t *seed, bytes parts[], uint8_t count) {
    uint8_t header[] = {0, 0, 0, d->seed_size >> 5, d->seed_size << 3}; // the counter, and the size in bits
    bytes out = {seed, d->seed_size};
    parts[0] = (bytes){header, sizeof header};
    if (d->reuse != REUSE_NONE) return derive_reusing(out, parts, count);
    for (uint8_t at = 0; at < out.size; at += hash_digest_size) {
        header[0]++;
        hash_start();
        update_range(parts, count, 0, SIZE_MAX);
        finish_into(out, at);
    }
}

static void seed_from(drbg *d, bytes material[], uint8_t count) {
    derive(d, d->c, material, count); // the material may include v
    memcpy(d->v, d->c, d->seed_size);
    bytes constant[] = {{NULL, 0}, BYTE(0), {d->v, d->seed_size}};
    derive(d, d->c, constant, COUNT(constant));
    d->reseed_counter = 1;
}

NAMED void drbg_instantiate(drbg *d, drbg_reuse reuse, bytes entropy, bytes nonce, bytes personalization) {
    d->seed_size = hash_digest_size <= 256 / 8 ? 440 / 8 : MAX_SEED;
    d->reuse = reuse;
    bytes material[] = {{NULL, 0}, entropy, nonce, personalization};
    seed_from(d, material, COUNT(material));
}

NAMED void drbg_reseed(drbg *d, bytes entropy, bytes additional) {
    bytes material[] = {{NULL, 0}, BYTE(1), {d->v, d->seed_size}, entropy, additional};
    seed_from(d, material, COUNT(material));
}

// Adds a big-endian number to one that is at least as long, and returns how many leading bytes it left alone.
static uint8_t add(uint8_t *sum, uint8_t size, const uint8_t *term, uint8_t term_size) {
    for (unsigned carry = 0; size && (term_size || carry); carry >>= 8) {
        carry += sum[--size] + (term_size ? term[--term_size] : 0);
        sum[size] = carry;
    }
    return size;
}

// v += Hash(prefix || v || suffix)
static void stir(drbg *d, uint8_t prefix, bytes suffix) {
    _Alignas(8) uint8_t digest[MAX_DIGEST];
    hash_start();
    hash_update(&prefix, 1);
    hash_update(d->v, d->seed_size);
    hash_update(suffix.data, suffix.size);
    hash_finish(digest);
    add(d->v, d->seed_size, digest, hash_digest_size);
}

// Where the seed is longer than a block, counting up leaves the first block alone, and its permutation is saved.
NAMED static void hashgen_reusing(uint8_t *data, uint8_t size, bytes out) {
    hash_copy common;
    for (size_t at = 0, unchanged = 0; at < out.size; at += hash_digest_size) {
        if (unchanged >= hash_block_size) {
            hash_restore(&common);
        } else {
            hash_start();
            hash_update(data, hash_block_size);
            hash_save(&common);
        }
        hash_update(data + hash_block_size, size - hash_block_size);
        finish_into(out, at);
        unchanged = add(data, size, (uint8_t[]){1}, 1);
    }
}

static void hashgen(const drbg *d, bytes out) {
    _Alignas(8) uint8_t data[MAX_SEED];
    memcpy(data, d->v, d->seed_size);
    if (d->reuse == REUSE_ALL && d->seed_size > hash_block_size) return hashgen_reusing(data, d->seed_size, out);
    for (size_t at = 0; at < out.size; at += hash_digest_size) {
        hash_start();
        hash_update(data, d->seed_size);
        finish_into(out, at);
        add(data, d->seed_size, (uint8_t[]){1}, 1);
    }
}

NAMED void drbg_generate(drbg *d, bytes out, bytes additional) {
    if (additional.size) stir(d, 2, additional);
    hashgen(d, out);
    stir(d, 3, (bytes){NULL, 0});
    uint32_t count = d->reseed_counter++;
    add(d->v, d->seed_size, d->c, d->seed_size);
    add(d->v, d->seed_size, (uint8_t[]){count >> 24, count >> 16, count >> 8, count}, sizeof count);
}
