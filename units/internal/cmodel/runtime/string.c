/* The string functions that a model may call. Each is weak, so that a model may bring its own. */
#include <stddef.h>

/* The empty statements keep the compiler from turning a loop into a call of its own function. */
__attribute__((weak)) void *memcpy(void *to, const void *from, size_t size) {
    char *t = to;
    const char *f = from;
    for (unsigned long word; size >= 8; size -= 8, t += 8, f += 8)
        __asm__ volatile("ld %0, 0(%1)\n\tsd %0, 0(%2)" : "=&r"(word) : "r"(f), "r"(t) : "memory");
    for (; size > 0; size--) {
        *t++ = *f++;
        __asm__ volatile("" ::: "memory");
    }
    return to;
}

__attribute__((weak)) void *memmove(void *to, const void *from, size_t size) {
    if ((size_t)to - (size_t)from >= size) return memcpy(to, from, size);
    while (size-- > 0) {
        ((char *)to)[size] = ((const char *)from)[size];
        __asm__ volatile("" ::: "memory");
    }
    return to;
}

__attribute__((weak)) void *memset(void *to, int byte, size_t size) {
    char *t = to;
    for (; size >= 8; size -= 8, t += 8)
        __asm__ volatile("sd %0, 0(%1)" :: "r"((unsigned char)byte * 0x0101010101010101ul), "r"(t) : "memory");
    for (; size > 0; size--) {
        *t++ = (char)byte;
        __asm__ volatile("" ::: "memory");
    }
    return to;
}

__attribute__((weak)) int memcmp(const void *first, const void *second, size_t size) {
    for (const unsigned char *a = first, *b = second; size > 0; size--, a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}

__attribute__((weak)) size_t strlen(const char *text) {
    size_t length = 0;
    for (; text[length]; length++) __asm__ volatile("");
    return length;
}

__attribute__((weak)) int strcmp(const char *first, const char *second) { return memcmp(first, second, strlen(first) + 1); }
