// Bit manipulation, scalar cryptography and misaligned accesses.
#include "rt.h"

#define UNARY(op, a) ({ u64 out; asm(op " %0, %1" : "=r"(out) : "r"(a)); out; })
#define BINARY(op, a, b) ({ u64 out; asm(op " %0, %1, %2" : "=r"(out) : "r"(a), "r"(b)); out; })

KERNEL(zb_bitboard) {
    static u64 attacks[64];
    u64 score = 0;
    for (int i = 0; i < 120; i++)
        for (u64 all = next(), pieces = all & next(); pieces; pieces &= pieces - 1) {
            u32 square = __builtin_ctzl(pieces);
            attacks[square] ^= rol(all, square) & ~(1ul << square);
            long reach = __builtin_popcountl(attacks[square] & ~all), file = __builtin_clzl(all | 1);
            score += reach > file ? reach : UNARY("rev8", attacks[square]) >> 60;
        }
    return score;
}

KERNEL(zb_carryless) {
    u64 low = 1, high = 0;
    for (int i = 0; i < 800; i++) {
        u64 x = low ^ next();
        high ^= BINARY("clmulh", x, 0x87c3a5f1d2b49e61);
        low = BINARY("clmul", x, 0x87c3a5f1d2b49e61) ^ BINARY("clmul", high, 0x1bul);
    }
    return low ^ high;
}

// zk_rounds runs AES rounds with arbitrary keys, and SHA-256's message schedule.
static u64 keys[22];
SETUP(zk_rounds) { for (int i = 0; i < 22; i++) keys[i] = next(); }
KERNEL(zk_rounds) {
    static u32 w[64];
    u64 a = 1, b = 2;
    for (int block = 0; block < 20; block++) {
        for (u64 *key = keys; key < keys + 22; key += 2) {
            u64 c = BINARY("aes64esm", a, b) ^ key[0];
            b = BINARY("aes64esm", b, a) ^ key[1], a = c;
        }
        w[block % 16] = a;
        for (int i = 16; i < 64; i++) w[i] = w[i - 16] + UNARY("sha256sig0", w[i - 15]) + w[i - 7] + UNARY("sha256sig1", w[i - 2]);
        b ^= BINARY("pack", w[62], w[63]);
    }
    return a ^ b;
}

// misaligned_records packs records of odd sizes and reads them back, so some accesses cross a line.
KERNEL(misaligned_records) {
    static u8 buffer[16384];
    u8 *end = buffer;
    u64 hash = 0;
    for (int i = 0; i < 900; i++) {
        u64 r = next();
        asm volatile("sd %1, 0(%0)\nsw %1, 8(%0)" :: "r"(end), "r"(r) : "memory");
        end += 9 + (r & 3);
    }
    for (u8 *p = buffer; p < end;) {
        u64 r, tail;
        asm volatile("ld %0, 0(%2)\nlhu %1, 7(%2)" : "=&r"(r), "=&r"(tail) : "r"(p) : "memory");
        hash = rol(hash, 5) ^ r ^ tail;
        asm volatile("sw %1, 3(%0)" :: "r"(p), "r"(hash) : "memory");
        p += 9 + (r & 3);
    }
    return hash;
}
