// K-PKE and the key-encapsulation mechanism over it: FIPS 203, sections 5 and 6. The names follow the standard's.
#pragma GCC optimize("sched-pressure")

#include "mlkem.h"

#include "../keccak/sponge.h"

// The fewest fields of this width that fill whole doublewords.
INLINE unsigned group_size(unsigned bits) { return 64 / (bits & -bits); }

// ByteEncode of a + b, reduced if it keeps all 12 bits and compressed otherwise.
INLINE void encode_sum(doubleword *out, const poly *a, const poly *b, unsigned bits) {
    unsigned count = group_size(bits), words = count * bits / 64;
    for (size_t first = 0; first < N; first += count, out += words) {
        uint64_t group[U_BITS];
        UNROLLED(i, 0, count) {
            uint64_t sum = (uint64_t)(a->c + first)[i] + (b ? (b->c + first)[i] : 0);
            put_field(group, i, bits, bits == KEY_BITS ? reduce(sum) : compress(sum, bits));
        }
        UNROLLED(word, 0, words) out[word] = group[word];
    }
}

// ByteDecode, then Decompress unless there are 12 bits.
INLINE void decode(poly *p, const doubleword *in, unsigned bits) {
    unsigned count = group_size(bits), words = count * bits / 64;
    for (uint32_t *c = p->c; c < p->c + N; c += count, in += words) {
        uint64_t group[U_BITS];
        UNROLLED(word, 0, words) group[word] = in[word];
        UNROLLED(i, 0, count) c[i] = bits == KEY_BITS ? get_field(group, i, bits) : decompress(get_field(group, i, bits), bits);
    }
}

static void decode_key(poly vector[K], const ENCODED(in[K], KEY_BITS)) {
    for (unsigned i = 0; i < K; i++) decode(&vector[i], in[i], KEY_BITS);
}

static void hash_h(seed *out, const encapsulation_key *key) {
    sponge_hash(RATE_256, DOMAIN_SHA3, key, sizeof *key, out, sizeof *out);
}

// SHA3-512 (G) and SHAKE256 (J) each take a seed and something more.
static void hash_pair(size_t rate, uint8_t domain, const seed *first, const void *second, size_t size, seed *out, size_t count) {
    sponge s;
    sponge_init(&s, rate, ROUNDS);
    sponge_absorb(&s, first, sizeof *first);
    sponge_absorb(&s, second, size);
    sponge_finish(&s, domain);
    sponge_squeeze(&s, out, count * sizeof *out);
}

static void hash_g(seed out[2], const seed *first, const void *second, size_t size) {
    hash_pair(RATE_512, DOMAIN_SHA3, first, second, size, out, 2);
}

static void hash_j(seed *out, const seed *z, const ciphertext *c) {
    hash_pair(RATE_256, DOMAIN_SHAKE, z, c, sizeof *c, out, 1);
}

static void sample_secret(poly vector[K], const seed *sigma) {
    for (unsigned i = 0; i < K; i++) {
        sample_noise(&vector[i], sigma->bytes, i);
        ntt(&vector[i]);
    }
}

NAMED void mlkem_keygen(decapsulation_key *key, const seed *d, const seed *z) {
    seed expanded[2], *rho = &expanded[0], *sigma = &expanded[1];
    hash_g(expanded, d, (uint8_t[]){K}, 1);
    mark_public(rho, sizeof *rho); // it comes from the secret d, and sample_uniform branches on it
    poly s[K], row[K], t, e;
    sample_secret(s, sigma);
    for (unsigned i = 0; i < K; i++) {
        for (unsigned j = 0; j < K; j++) sample_uniform(&row[j], rho->bytes, i, j);
        inner_product(&t, row, s);
        sample_noise(&e, sigma->bytes, K + i);
        ntt(&e);
        encode_sum(key->public.t[i], &t, &e, KEY_BITS);
        encode_sum(key->s[i], &s[i], NULL, KEY_BITS);
    }
    key->public.rho = *rho;
    mark_public(&key->public, sizeof key->public);
    hash_h(&key->public_hash, &key->public);
    key->z = *z;
}

static void encrypt(ciphertext *c, const encapsulation_key *key, const seed *message, const seed *r) {
    poly y[K], vector[K], product, e;
    sample_secret(y, r);
    for (unsigned i = 0; i < K; i++) {
        for (unsigned j = 0; j < K; j++) sample_uniform(&vector[j], key->rho.bytes, j, i);
        inner_product(&product, vector, y);
        inverse_ntt(&product);
        sample_noise(&e, r->bytes, K + i);
        encode_sum(c->u[i], &product, &e, U_BITS);
    }
    decode_key(vector, key->t);
    inner_product(&product, vector, y);
    inverse_ntt(&product);
    sample_noise(&e, r->bytes, 2 * K);
    for (size_t byte = 0; byte < SEED_SIZE; byte++) {
        unsigned bits = message->bytes[byte];
        UNROLLED(i, 0, 8) e.c[8 * byte + i] += -(bits >> i & 1) & decompress(1, 1);
    }
    encode_sum(c->v, &product, &e, V_BITS);
}

static void decrypt(seed *message, const decapsulation_key *key, const ciphertext *c) {
    poly s[K], u[K], product, v;
    decode_key(s, key->s);
    for (unsigned i = 0; i < K; i++) {
        decode(&u[i], c->u[i], U_BITS);
        ntt(&u[i]);
    }
    inner_product(&product, s, u);
    inverse_ntt(&product);
    decode(&v, c->v, V_BITS);
    for (size_t byte = 0; byte < SEED_SIZE; byte++) {
        unsigned bits = 0;
        UNROLLED(i, 0, 8) bits |= compress((uint64_t)v.c[8 * byte + i] + Q - product.c[8 * byte + i], 1) << i;
        message->bytes[byte] = bits;
    }
}

NAMED void mlkem_encapsulate(seed *shared, ciphertext *c, const encapsulation_key *key, const seed *message) {
    seed key_hash, derived[2];
    hash_h(&key_hash, key);
    hash_g(derived, message, &key_hash, sizeof key_hash);
    encrypt(c, key, message, &derived[1]);
    *shared = derived[0];
}

NAMED void mlkem_decapsulate(seed *shared, const decapsulation_key *key, const ciphertext *c) {
    seed message, derived[2], rejection;
    ciphertext again;
    decrypt(&message, key, c);
    hash_g(derived, &message, &key->public_hash, sizeof key->public_hash);
    hash_j(&rejection, &key->z, c);
    encrypt(&again, &key->public, &message, &derived[1]);

    // Whether the ciphertext was genuine must not show in the time taken.
    uint64_t difference = 0;
    for (size_t i = 0; i < sizeof *c / 8; i++) difference |= ((const doubleword *)c)[i] ^ ((doubleword *)&again)[i];
    uint8_t forged = -(difference != 0);
    for (size_t i = 0; i < SEED_SIZE; i++) shared->bytes[i] = (derived[0].bytes[i] & ~forged) | (rejection.bytes[i] & forged);
}
