// Process start-up, memory and seeded input.
#include "guest.h"
#include "linux.h"

enum { AT_NULL = 0, AT_RANDOM = 25 };
enum { PROT_READ_WRITE = 3, MAP_PRIVATE_ANONYMOUS = 0x22 };
enum { LINE_SIZE = 64, PAGE_SIZE = 4096, ARENA_SIZE = 1 << 20 };

struct process process;

__asm__(".pushsection .text._start, \"ax\"\n"
        ".globl _start\n"
        ".type _start, @function\n"
        "_start:\n"
        ".option push\n"
        ".option norelax\n"
        "    la gp, __global_pointer$\n"
        ".option pop\n"
        "    mv a0, sp\n"
        "    call start\n"
        ".size _start, . - _start\n"
        ".popsection");

// The stack holds argc, the arguments, the environment and the auxiliary vector; each list ends with zero.
void start(uintptr_t *stack) {
    process.arguments = (char **)(stack + 1);
    uintptr_t *entry = stack + 1 + stack[0] + 1;
    while (*entry++) {}
    for (; entry[0] != AT_NULL; entry += 2)
        if (entry[0] == AT_RANDOM) process.random = (const uint8_t *)entry[1];
    int status = main();
    flush_output();
    linux_call(SYS_EXIT_GROUP, status, 0, 0, 0, 0);
}

// Returns the address of fresh pages, or a negative number. The bare platform, where RV32 runs, has no mmap.
INLINE long more_memory(size_t size) {
#if __riscv_xlen == 32
    long start = (linux_call(SYS_BRK, 0, 0, 0, 0, 0) + PAGE_SIZE - 1) & -PAGE_SIZE, end = start + size;
    return linux_call(SYS_BRK, end, 0, 0, 0, 0) == end ? start : -1;
#else
    return linux_call(SYS_MMAP, 0, size, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1);
#endif
}

bytes allocate(size_t size) {
    static bytes arena;
    size_t taken = (size + LINE_SIZE) & -(size_t)LINE_SIZE;
    if (taken > arena.size) {
        arena.size = taken > ARENA_SIZE ? taken : ARENA_SIZE;
        long address = more_memory(arena.size);
        if (address < 0) fail("out of memory: ask for fewer bytes");
        arena.data = (uint8_t *)address;
    }
    bytes block = {arena.data, size};
    arena.data += taken;
    arena.size -= taken;
    return block;
}

// SplitMix64, started from AT_RANDOM's two little-endian words xored together.
bytes draw(size_t size) {
    static uint64_t state;
    static bool seeded;
    if (!seeded) {
        if (!process.random) fail("the system gave no AT_RANDOM to draw the input from");
        for (unsigned i = 0; i < 16; i++) state ^= (uint64_t)process.random[i] << i % 8 * 8;
        seeded = true;
    }
    bytes block = allocate(size);
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = state += 0x9e3779b97f4a7c15;
        word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
        word = (word ^ word >> 27) * 0x94d049bb133111eb;
        word ^= word >> 31;
        memcpy(__builtin_assume_aligned(block.data + at, 8), &word, 8); // allocate rounds up, so the last word fits
    }
    return block;
}
