// Integer arithmetic on arrays.
#include "rt.h"

typedef unsigned __int128 u128;

KERNEL(bignum) {
    static u64 a[48], square[96];
    u64 size = 1, hash = 0;
    a[0] = 1;
    for (u64 factor = 2; factor <= 200; factor++) {
        u64 carry = 0;
        for (u64 i = 0; i < size; i++) { u128 p = (u128)a[i] * factor + carry; a[i] = p, carry = p >> 64; }
        if (carry) a[size++] = carry;
    }
    for (u64 i = 0; i < size; i++) {
        u64 carry = 0;
        for (u64 j = 0; j < size; j++) { u128 p = (u128)a[i] * a[j] + square[i + j] + carry; square[i + j] = p, carry = p >> 64; }
        square[i + size] = carry;
    }
    for (int round = 0; round < 10; round++) {
        u64 rest = 0;
        for (u32 *half = (u32 *)(square + 2 * size); half-- > (u32 *)square;) { rest = rest << 32 | *half; *half = rest / (1000000007 + round); rest %= 1000000007 + round; }
        hash = rol(hash, 11) ^ rest;
    }
    return hash;
}

// modular is short, and runs cold: Euclid's algorithm and powers.
KERNEL(modular) {
    u64 hash = 0;
    for (int i = 0; i < 24; i++) {
        u32 modulus = next() | 1, a = next(), b = modulus;
        u64 power = 1, base = a;
        while (b) { u32 rest = a % b; a = b, b = rest; }
        for (u32 e = modulus >> 12; e; e /= 2, base = base * base % modulus) if (e & 1) power = power * base % modulus;
        hash = rol(hash, 5) ^ power ^ a;
    }
    return hash;
}

static u32 row_start[401], column[4096];
static int entry[4096];
SETUP(sparse_matrix) {
    for (u32 row = 0, n = 0; row < 400; row_start[++row] = n)
        for (int k = next() & 7; k >= 0; k--, n++) column[n] = next() >> 50, entry[n] = n;
}
KERNEL(sparse_matrix) {
    static long x[16384];
    x[column[0]] = x[column[1]] = 3;
    for (int pass = 0; pass < 2; pass++)
        for (int row = 0; row < 400; row++) {
            long sum = row;
            for (u32 k = row_start[row]; k < row_start[row + 1]; k++) sum += entry[k] * x[column[k]];
            x[40 * row + pass] = sum;
        }
    u64 hash = 0;
    for (int row = 0; row < 400; row++) hash += x[40 * row + 1];
    return hash;
}

KERNEL(sieve) {
    static u8 composite[5000];
    u64 sum = 0;
    for (int i = 2; i < 5000; i++)
        if (!composite[i]) { sum += i; for (int j = i * i; j < 5000; j += i) composite[j] = 1; }
    return sum;
}

// transpose reads rows and writes columns that share a few cache sets.
KERNEL(transpose) {
    static u64 matrix[64][512];
    for (int i = 0; i < 64; i++) matrix[i][63 - i] = next();
    for (int i = 0; i < 64; i++)
        for (int j = 0; j < i; j++) { u64 t = matrix[i][j]; matrix[i][j] = matrix[j][i], matrix[j][i] = t; }
    return matrix[3][60];
}

static u32 keys[2][1000];
SETUP(radix_sort) { for (int i = 0; i < 1000; i++) keys[0][i] = next() >> 48; }
KERNEL(radix_sort) {
    for (int pass = 0; pass < 2; pass++) {
        static u32 starts[2][257];
        u32 *start = starts[pass], *from = keys[pass], *to = keys[!pass];
        for (int i = 0; i < 1000; i++) start[(from[i] >> 8 * pass & 255) + 1]++;
        for (int i = 0; i < 256; i++) start[i + 1] += start[i];
        for (int i = 0; i < 1000; i++) to[start[from[i] >> 8 * pass & 255]++] = from[i];
    }
    return (u64)keys[0][300] << 32 | keys[0][700];
}

static u8 image[40][64], edges[40][64];
SETUP(sobel) { for (int i = 0; i < 40 * 8; i++) ((u64 *)image)[i] = next(); }
KERNEL(sobel) {
    for (int y = 1; y < 25; y++)
        for (int x = 1; x < 63; x++) {
#define AT(down, across) image[y + down][x + across]
            int h = AT(-1, 1) + 2 * AT(0, 1) + AT(1, 1) - AT(-1, -1) - 2 * AT(0, -1) - AT(1, -1);
            int v = AT(1, -1) + 2 * AT(1, 0) + AT(1, 1) - AT(-1, -1) - 2 * AT(-1, 0) - AT(-1, 1);
            int size = (h < 0 ? -h : h) + (v < 0 ? -v : v);
            edges[y][x] = size > 255 ? 255 : size;
        }
    return *(u64 *)&edges[20][8];
}
