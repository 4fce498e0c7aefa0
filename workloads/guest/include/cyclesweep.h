/* Region markers and the bundled units' instructions, for any RISC-V C or C++ compiler with a stock assembler.
 * docs/units.md has the encodings. Arguments that name a lane, round, state, index or count go into the
 * instruction itself, so they must be constants (an unrolled loop's counter will do when optimising). */
#ifndef CYCLESWEEP_H
#define CYCLESWEEP_H

#include <stdint.h>

/* Define these first if the machine gives a unit another `opcode`. */
#ifndef CYCLESWEEP_KECCAK_OPCODE
#define CYCLESWEEP_KECCAK_OPCODE 0x0b /* custom-0 */
#endif
#ifndef CYCLESWEEP_SPLITADD_OPCODE
#define CYCLESWEEP_SPLITADD_OPCODE 0x2b /* custom-1 */
#endif
#ifndef CYCLESWEEP_AES_OPCODE
#define CYCLESWEEP_AES_OPCODE 0x5b /* custom-2 */
#endif

/* The region of interest. These markers write x0, so the program still runs on QEMU and on hardware. */
static inline void roi_begin(void) { __asm__ volatile(".insn r 0x33, 4, 0, x0, x0, x0" ::: "memory"); }
static inline void roi_end(void) { __asm__ volatile(".insn r 0x33, 4, 0, x0, x1, x1" ::: "memory"); }

/* For `cyclesweep leaks`: from here on these bytes are secret, or a result in them is public. Each marker is a hint that
 * does nothing in any other run or on any other machine. Define CYCLESWEEP_NO_MARKS to leave out even that. */
#if defined(__riscv) && !defined(CYCLESWEEP_NO_MARKS)
#define CYCLESWEEP_MARK(hint, address, size) \
    __asm__ volatile(hint " x0, %0, %1" :: "r"(address), "r"((uintptr_t)(size)) : "memory")
#else
#define CYCLESWEEP_MARK(hint, address, size) ((void)(address), (void)(size))
#endif
#define mark_secret(address, size) CYCLESWEEP_MARK("slt", address, size)
#define mark_public(address, size) CYCLESWEEP_MARK("sltu", address, size)

/* Numbered regions, with gem5's work markers. Only a simulator runs these. */
#define CYCLESWEEP_M5OP(function, argument) do { \
    register unsigned long a0_ __asm__("a0") = (argument); \
    register unsigned long a1_ __asm__("a1") = 0; \
    __asm__ volatile(".insn r 0x7b, 0, %2, x0, x0, x0" : "+r"(a0_) : "r"(a1_), "i"(function) : "memory"); \
} while (0)
static inline void work_begin(uint64_t id) { CYCLESWEEP_M5OP(0x5a, id); }
static inline void work_end(uint64_t id) { CYCLESWEEP_M5OP(0x5b, id); }

/* The five shapes of I-type instruction. The memory operands tell the compiler just which bytes are touched. */
#define CYCLESWEEP_COMMAND(opcode, funct3, imm) \
    __asm__ volatile(".insn i %0, %1, x0, x0, %2" :: "i"(opcode), "i"(funct3), "i"(imm))
#define CYCLESWEEP_WRITE_REGISTER(opcode, funct3, imm, value) \
    __asm__ volatile(".insn i %0, %1, x0, %z2, %3" :: "i"(opcode), "i"(funct3), "rJ"((unsigned long)(value)), "i"(imm))
#define CYCLESWEEP_READ_REGISTER(opcode, funct3, imm) __extension__({ \
    unsigned long value_; \
    __asm__ volatile(".insn i %1, %2, %0, x0, %3" : "=r"(value_) : "i"(opcode), "i"(funct3), "i"(imm)); \
    value_; \
})
#define CYCLESWEEP_LOAD(opcode, funct3, imm, address, size) do { \
    const void *from_ = (address); \
    __asm__ volatile(".insn i %0, %1, x0, %2, %3" \
        :: "i"(opcode), "i"(funct3), "r"(from_), "i"(imm), "m"(*(const char (*)[size])from_)); \
} while (0)
#define CYCLESWEEP_STORE(opcode, funct3, imm, address, size) do { \
    void *to_ = (address); \
    __asm__ volatile(".insn i %1, %2, x0, %3, %4" \
        : "=m"(*(char (*)[size])to_) : "i"(opcode), "i"(funct3), "r"(to_), "i"(imm)); \
} while (0)

/* Moves of 64 bits. On RV32 each is two instructions, and imm[8] picks the upper half. */
#if __riscv_xlen == 32
#define CYCLESWEEP_WRITE(opcode, funct3, imm, value) do { \
    uint64_t whole_ = (value); \
    CYCLESWEEP_WRITE_REGISTER(opcode, funct3, imm, whole_); \
    CYCLESWEEP_WRITE_REGISTER(opcode, funct3, 0x100 | (imm), whole_ >> 32); \
} while (0)
#define CYCLESWEEP_READ(opcode, funct3, imm) __extension__({ \
    uint64_t low_ = CYCLESWEEP_READ_REGISTER(opcode, funct3, imm); \
    (uint64_t)CYCLESWEEP_READ_REGISTER(opcode, funct3, 0x100 | (imm)) << 32 | low_; \
})
#else
#define CYCLESWEEP_WRITE CYCLESWEEP_WRITE_REGISTER
#define CYCLESWEEP_READ CYCLESWEEP_READ_REGISTER
#endif

/* Keccak. A lane is x + 5y, and states count from 0. shatp(state, 12) is TurboSHAKE's permutation. */
#define shatr(state, round) CYCLESWEEP_COMMAND(CYCLESWEEP_KECCAK_OPCODE, 0, (state) << 5 | (round))
#define shatw(state, lane, value) CYCLESWEEP_WRITE(CYCLESWEEP_KECCAK_OPCODE, 1, (state) << 5 | (lane), value)
#define shatx(state, lane, value) CYCLESWEEP_WRITE(CYCLESWEEP_KECCAK_OPCODE, 2, (state) << 5 | (lane), value)
#define shatrd(state, lane) CYCLESWEEP_READ(CYCLESWEEP_KECCAK_OPCODE, 3, (state) << 5 | (lane))
#define shatld(state, address) CYCLESWEEP_LOAD(CYCLESWEEP_KECCAK_OPCODE, 4, (state) << 5, address, 200)
#define shatst(state, address) CYCLESWEEP_STORE(CYCLESWEEP_KECCAK_OPCODE, 5, (state) << 5, address, 200)
#define shatp(state, first_round) CYCLESWEEP_COMMAND(CYCLESWEEP_KECCAK_OPCODE, 6, (state) << 5 | (first_round))

/* The split adder: a + b with no carry between groups of `units.splitadd.bits` bits.
 * With fewer than 32, a hash built on it or on the engine is not SHA-256. */
static inline uint32_t splitadd(uint32_t a, uint32_t b) {
    long sum;
    __asm__(".insn r %1, 0, 0, %0, %z2, %z3" : "=r"(sum) : "i"(CYCLESWEEP_SPLITADD_OPCODE), "rJ"(a), "rJ"(b));
    if (sum != (int32_t)sum) __builtin_unreachable(); /* it is sign-extended already, as addw's result is */
    return (uint32_t)sum;
}

/* Its SHA-256 block engine. Pair i of the hash value has H[2i] in the low half and H[2i+1] in the high half.
 * Doubleword i of the block is bytes 8i to 8i+7, as ld would read them. */
#define shaehw(pair, value) CYCLESWEEP_WRITE(CYCLESWEEP_SPLITADD_OPCODE, 1, pair, value)
#define shaehr(pair) CYCLESWEEP_READ(CYCLESWEEP_SPLITADD_OPCODE, 2, pair)
#define shaebw(doubleword, value) CYCLESWEEP_WRITE(CYCLESWEEP_SPLITADD_OPCODE, 3, doubleword, value)
#define shaeld(address) CYCLESWEEP_LOAD(CYCLESWEEP_SPLITADD_OPCODE, 4, 0, address, 64)
#define shaec() CYCLESWEEP_COMMAND(CYCLESWEEP_SPLITADD_OPCODE, 5, 0)

/* AES key expansion and the cipher behind it. Doublewords are as ld would read them: the key has up to 4, the
 * subkeys up to 30 and the buffer of 16 blocks 32. With a schedule other than `standard`, this is not AES. */
#define AES_BUFFER_BLOCKS 16
#define aeskw(doubleword, value) CYCLESWEEP_WRITE(CYCLESWEEP_AES_OPCODE, 0, doubleword, value)
#define aeskx(key_bits) CYCLESWEEP_COMMAND(CYCLESWEEP_AES_OPCODE, 1, (key_bits) / 64 - 2)
#define aeskr(doubleword) CYCLESWEEP_READ(CYCLESWEEP_AES_OPCODE, 2, doubleword)
#define aesbw(doubleword, value) CYCLESWEEP_WRITE(CYCLESWEEP_AES_OPCODE, 3, doubleword, value)
#define aesbr(doubleword) CYCLESWEEP_READ(CYCLESWEEP_AES_OPCODE, 4, doubleword)
#define aesenc(first, blocks) CYCLESWEEP_COMMAND(CYCLESWEEP_AES_OPCODE, 5, ((blocks) - 1) << 4 | (first))
#define aesld(first, blocks, address) \
    CYCLESWEEP_LOAD(CYCLESWEEP_AES_OPCODE, 6, ((blocks) - 1) << 4 | (first), address, 16 * (blocks))
#define aesst(first, blocks, address) \
    CYCLESWEEP_STORE(CYCLESWEEP_AES_OPCODE, 7, ((blocks) - 1) << 4 | (first), address, 16 * (blocks))

#endif
