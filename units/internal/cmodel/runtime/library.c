/* The functions of the C library that a model may call. Each is weak, so that a model may bring its own. */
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

/* The simulator maps the heap, and copies as much of it as `used` says at a thread switch. Its books are in the heap
 * itself, so a model that only borrows memory has no state. A block is a power of two, after a header of 16 bytes. */
struct cyclesweep_block { struct cyclesweep_block *next; size_t order; };
struct cyclesweep_heap { size_t used; struct cyclesweep_block *spare[25]; };
#define CYCLESWEEP_HEAP ((struct cyclesweep_heap *)(1ul << 37))

__attribute__((weak)) void *malloc(size_t size) {
    struct cyclesweep_heap *heap = CYCLESWEEP_HEAP;
    size_t order = 4, limit = 1ul << 24, start = heap->used ? heap->used : sizeof *heap;
    if (size > limit) return 0;
    while (1ul << order < size) order++;
    struct cyclesweep_block *block = heap->spare[order];
    if (block) {
        heap->spare[order] = block->next;
        return block + 1;
    }
    size_t end = start + sizeof *block + (1ul << order);
    if (end > limit) return 0;
    heap->used = end, block = (struct cyclesweep_block *)((char *)heap + start), block->order = order;
    return block + 1;
}

__attribute__((weak)) void free(void *memory) {
    if (!memory) return;
    struct cyclesweep_block *block = (struct cyclesweep_block *)memory - 1, **spare = &CYCLESWEEP_HEAP->spare[block->order];
    block->next = *spare, *spare = block;
}

__attribute__((weak)) void *calloc(size_t count, size_t size) {
    void *memory = __builtin_mul_overflow(count, size, &size) ? 0 : malloc(size);
    return memory ? memset(memory, 0, size) : 0;
}

/* A modular product needs these. gcc brings its own, and a clang for another host has none for RISC-V. */
#ifdef __clang__
__attribute__((weak)) unsigned __int128 __udivti3(unsigned __int128 rest, unsigned __int128 divisor) {
    unsigned __int128 quotient = 0;
    for (int bit = 127; bit >= 0; bit--)
        if (rest >> bit >= divisor) rest -= divisor << bit, quotient |= (unsigned __int128)1 << bit;
    return quotient;
}
__attribute__((weak)) unsigned __int128 __umodti3(unsigned __int128 a, unsigned __int128 b) { return a - __udivti3(a, b) * b; }
__attribute__((weak)) __int128 __divti3(__int128 a, __int128 b) {
    unsigned __int128 quotient = __udivti3(a < 0 ? -(unsigned __int128)a : a, b < 0 ? -(unsigned __int128)b : b);
    return (a < 0) != (b < 0) ? -quotient : quotient;
}
__attribute__((weak)) __int128 __modti3(__int128 a, __int128 b) { return a - __divti3(a, b) * b; }
#endif
