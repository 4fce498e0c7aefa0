// The few libc functions that the compiler and the guests call. They move whole words where alignment allows.
#include "guest.h"

// Otherwise the compiler would turn these loops into calls to themselves.
#pragma GCC optimize("no-tree-loop-distribute-patterns")

void *memcpy(void *restrict to, const void *restrict from, size_t size) {
    uint8_t *out = to;
    const uint8_t *in = from;
    if (((uintptr_t)out | (uintptr_t)in) % 8 == 0)
        for (; size >= 8; size -= 8, out += 8, in += 8)
            *(doubleword *)out = *(const doubleword *)in;
    while (size--) *out++ = *in++;
    return to;
}

void *memset(void *to, int value, size_t size) {
    uint8_t *out = to;
    if ((uintptr_t)out % 8 == 0)
        for (; size >= 8; size -= 8, out += 8)
            *(doubleword *)out = (uint8_t)value * 0x0101010101010101u;
    while (size--) *out++ = value;
    return to;
}

int memcmp(const void *a, const void *b, size_t size) {
    for (const uint8_t *left = a, *right = b; size--; left++, right++)
        if (*left != *right) return *left - *right;
    return 0;
}

size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}
