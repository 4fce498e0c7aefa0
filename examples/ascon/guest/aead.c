// Ascon-AEAD128 of NIST SP 800-232, with the unit (-DUNIT) or in software, for RV64 or RV32. It encrypts 4 KiB and
// prints the tag. With -DKNOWN_ANSWERS it prints the ciphertexts of NIST's known-answer file instead.
#include <stddef.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

#ifdef UNIT
#ifdef DEVICE
#include "device.h" // cyclesweep header --machine ../device.yaml
#else
#include "units.h" // cyclesweep header --machine ../c.yaml
#endif

#define clear() ascon_clear()
#define permute(rounds) ascon_permute(12 - (rounds))
#if __riscv_xlen == 64
#define absorb(word, value) ascon_absorb(value, word)
#define squeeze(word) ascon_squeeze(word)
#else
#define absorb(word, value) ({ uint64_t whole = (value); ascon_absorb(whole, word); ascon_absorb(whole >> 32, 8 + (word)); })
#define squeeze(word) (ascon_squeeze(word) | (uint64_t)ascon_squeeze(8 + (word)) << 32)
#endif

#else
#define clear() uint64_t s[5] = {0}
#define absorb(word, value) (s[word] ^= (value))
#define squeeze(word) s[word]
#define permute(rounds) for (unsigned number = 12 - (rounds); number < 12; number++) one_round(s, number)

INLINE uint64_t diffuse(uint64_t x, int a, int b) { return x ^ (x >> a | x << (64 - a)) ^ (x >> b | x << (64 - b)); }

INLINE void one_round(uint64_t *s, unsigned number) {
    uint64_t x0 = s[0] ^ s[4], x1 = s[1], x2 = s[2] ^ (0xf0 - 15 * number) ^ s[1], x3 = s[3], x4 = s[4] ^ s[3];
    uint64_t y0 = x0 ^ (~x1 & x2), y1 = x1 ^ (~x2 & x3), y2 = x2 ^ (~x3 & x4), y3 = x3 ^ (~x4 & x0), y4 = x4 ^ (~x0 & x1);
    s[0] = diffuse(y0 ^ y4, 19, 28), s[1] = diffuse(y1 ^ y0, 61, 39), s[2] = diffuse(~y2, 1, 6);
    s[3] = diffuse(y3 ^ y2, 10, 17), s[4] = diffuse(y4, 7, 41);
}
#endif

// Word i of the last block, which has fewer than 16 bytes, and then a 1.
INLINE uint64_t padded(const uint64_t *block, size_t bytes, size_t i) {
    if (i != bytes / 8) return i < bytes / 8 ? block[i] : 0;
    uint64_t one = 1ull << 8 * (bytes % 8);
    return (block[i] & (one - 1)) | one;
}

// Buffers are whole blocks long, with one block to spare.
__attribute__((noinline)) void encrypt(uint64_t *cipher, uint64_t tag[2], const uint64_t key[2], const uint64_t nonce[2],
                                       const uint64_t *data, size_t data_bytes, const uint64_t *plain, size_t bytes) {
    clear();
    absorb(0, 0x00001000808c0001), absorb(1, key[0]), absorb(2, key[1]), absorb(3, nonce[0]), absorb(4, nonce[1]);
    permute(12);
    absorb(3, key[0]), absorb(4, key[1]);

    if (data_bytes > 0) {
        for (; data_bytes >= 16; data_bytes -= 16, data += 2) {
            absorb(0, data[0]), absorb(1, data[1]);
            permute(8);
        }
        absorb(0, padded(data, data_bytes, 0)), absorb(1, padded(data, data_bytes, 1));
        permute(8);
    }
    absorb(4, 1ull << 63);

    for (; bytes >= 16; bytes -= 16, plain += 2, cipher += 2) {
        absorb(0, plain[0]), absorb(1, plain[1]);
        cipher[0] = squeeze(0), cipher[1] = squeeze(1);
        permute(8);
    }
    absorb(0, padded(plain, bytes, 0)), absorb(1, padded(plain, bytes, 1));
    cipher[0] = squeeze(0), cipher[1] = squeeze(1);

    absorb(2, key[0]), absorb(3, key[1]);
    permute(12);
    tag[0] = squeeze(3) ^ key[0], tag[1] = squeeze(4) ^ key[1];
}

static void system_call(long number, long first, const void *second, long third) {
    register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a7 __asm__("a7") = number;
    register const void *a1 __asm__("a1") = second;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

static void print(const uint64_t *words, size_t bytes, int newline) {
    char line[2 * 32 + 1];
    for (size_t i = 0; i < 2 * bytes; i++) line[i] = "0123456789ABCDEF"[((const uint8_t *)words)[i / 2] >> (i % 2 ? 0 : 4) & 15];
    line[2 * bytes] = '\n';
    system_call(64, 1, line, 2 * bytes + newline); // write
}

enum { BYTES = 4096 };
static uint64_t counting[BYTES / 8 + 8], cipher[BYTES / 8 + 2], tag[2];

void _start(void) {
    for (size_t i = 0; i < sizeof counting; i++) ((uint8_t *)counting)[i] = i;
    const uint64_t *key = counting, *nonce = counting + 2, *plain = counting + 4, *data = counting + 6;

    __asm__ volatile("xor x0, x0, x0" ::: "memory"); // the region of interest begins
#ifdef KNOWN_ANSWERS
    for (size_t bytes = 0; bytes <= 32; bytes++)
        for (size_t data_bytes = 0; data_bytes <= 32; data_bytes++) {
            encrypt(cipher, tag, key, nonce, data, data_bytes, plain, bytes);
            print(cipher, bytes, 0), print(tag, 16, 1);
        }
    __asm__ volatile("xor x0, x1, x1" ::: "memory");
#else
    encrypt(cipher, tag, key, nonce, data, 0, plain, BYTES);
    __asm__ volatile("xor x0, x1, x1" ::: "memory"); // and ends
    print(cipher + BYTES / 8 - 2, 16, 0), print(tag, 16, 1);
#endif
    system_call(93, 0, 0, 0); // exit
}
