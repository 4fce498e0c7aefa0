// The cipher with four T-tables, on little-endian columns. The subkeys come from software or from the unit.
#include "aes.h"

typedef uint32_t __attribute__((may_alias)) word;

// Table r holds a byte of row r, substituted and mixed. Byte r + 1 of each entry is the plain substitution.
static _Alignas(64) word tables[4][256];

static uint32_t rotate_left(uint32_t x, int n) { return x << n | x >> (-n & 31); }
static uint8_t twice(uint8_t x) { return x << 1 ^ (x >> 7) * 0x1b; }

void aes_prepare(void) {
    uint8_t powers[255], inverse[256] = {0};
    for (int i = 0, power = 1; i < 255; i++, power ^= twice(power)) powers[i] = power;
    for (int i = 0; i < 255; i++) inverse[powers[i]] = powers[(255 - i) % 255];
    for (int i = 0; i < 256; i++) {
        unsigned spread = inverse[i] ^ inverse[i] << 1 ^ inverse[i] << 2 ^ inverse[i] << 3 ^ inverse[i] << 4;
        uint8_t s = spread ^ spread >> 8 ^ 0x63;
        uint32_t mixed = twice(s) | s << 8 | s << 16 | (uint32_t)(twice(s) ^ s) << 24;
        for (int row = 0; row < 4; row++) tables[row][i] = rotate_left(mixed, 8 * row);
    }
}

// A load's offset reaches all four tables from their middle, so one register serves.
INLINE const uint8_t *tables_middle(void) {
    const uint8_t *middle = (const uint8_t *)tables[2];
    __asm__("" : "+r"(middle));
    return middle;
}

// Returns the middle, advanced by four times a row of the column: one shift, one AND and one addition.
INLINE const uint8_t *entry(const uint8_t *middle, uint64_t column, int row) {
    const uint8_t *address = middle + ((row ? column >> (8 * row - 2) : column << 2) & 0x3fc);
    __asm__("" : "+r"(address)); // keeps the table's offset in the load
    return address;
}

INLINE uint64_t mixed(const uint8_t *middle, uint64_t column, int row) {
    return *(const word *)(entry(middle, column, row) + 1024 * (row - 2));
}

// Substitutes one row of the column, and puts it in another.
INLINE uint64_t substituted(const uint8_t *middle, uint64_t column, int from, int to) {
    return (uint64_t)entry(middle, column, from)[3] << 8 * to;
}

#ifdef KEY_UNIT
#include "unit.h"

// Each read waits only for its own two words.
INLINE void expand(const unsigned key_bits, const doubleword *key, word *subkeys) {
    start_expansion(key_bits, key);
    UNROLLED(i, 0, 2 * (ROUNDS(key_bits) + 1)) ((doubleword *)subkeys)[i] = i < key_bits / 64 ? key[i] : aeskr(i);
}

#else

INLINE uint64_t substitute_word(const uint8_t *middle, uint64_t w, int turn) {
    return substituted(middle, w, turn, 0) ^ substituted(middle, w, (turn + 1) % 4, 1) ^
           substituted(middle, w, (turn + 2) % 4, 2) ^ substituted(middle, w, (turn + 3) % 4, 3);
}

// Each pass makes as many words as the key has, in registers. The last pass needs only four.
INLINE void expand(const unsigned key_bits, const doubleword *key, word *subkeys) {
    static const uint8_t round_constants[] = {0x01, 0x02, 0x04, 0x08, 0x10, 0x20, 0x40, 0x80, 0x1b, 0x36};
    const unsigned key_words = key_bits / 32;
    const uint8_t *middle = tables_middle();
    const word *last_subkey = subkeys + 4 * ROUNDS(key_bits);
    uint64_t w[8];
    UNROLLED(i, 0, key_words) subkeys[i] = w[i] = ((const word *)key)[i];
    for (const uint8_t *constant = round_constants;; constant++) {
        subkeys += key_words;
        subkeys[0] = w[0] ^= substitute_word(middle, w[key_words - 1], 1) ^ *constant;
        UNROLLED(i, 1, 4) subkeys[i] = w[i] ^= w[i - 1];
        if (subkeys == last_subkey) return;
        UNROLLED(i, 4, key_words) subkeys[i] = w[i] ^= key_words == 8 && i == 4 ? substitute_word(middle, w[3], 0) : w[i - 1];
    }
}

#endif

INLINE void middle_round(const uint8_t *middle, uint64_t to[4], const uint64_t s[4], const word *subkey) {
    UNROLLED(i, 0, 4)
        to[i] = subkey[i] ^ mixed(middle, s[i], 0) ^ mixed(middle, s[(i + 1) % 4], 1) ^
                mixed(middle, s[(i + 2) % 4], 2) ^ mixed(middle, s[(i + 3) % 4], 3);
}

static void encrypt(const word *subkeys, int rounds, const word *in, word *out, size_t blocks) {
    const uint8_t *middle = tables_middle();
    const word *last = subkeys + 4 * rounds;
    for (; blocks; blocks--, in += 4, out += 4) {
        uint64_t s[4], t[4];
        UNROLLED(i, 0, 4) t[i] = in[i] ^ subkeys[i];
        middle_round(middle, s, t, subkeys + 4);
        for (const word *subkey = subkeys + 8; subkey != last; subkey += 8) {
            middle_round(middle, t, s, subkey);
            middle_round(middle, s, t, subkey + 4);
        }
        UNROLLED(i, 0, 4)
            out[i] = last[i] ^ substituted(middle, s[i], 0, 0) ^ substituted(middle, s[(i + 1) % 4], 1, 1) ^
                     substituted(middle, s[(i + 2) % 4], 2, 2) ^ substituted(middle, s[(i + 3) % 4], 3, 3);
    }
}

INLINE void ecb(const unsigned key_bits, const doubleword *key, const doubleword *in, doubleword *out, size_t blocks) {
    _Alignas(8) word subkeys[60];
    expand(key_bits, key, subkeys);
    encrypt(subkeys, ROUNDS(key_bits), (const word *)in, (word *)out, blocks);
}

void aes_ecb(aes_job job) { EACH_KEY(job, ecb); }
