/* What a unit's C model may ask of the simulator. */
#ifndef CYCLESWEEP_MODEL_H
#define CYCLESWEEP_MODEL_H

#include <stddef.h>
#include <stdint.h>

#ifndef memcpy
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
#endif

/* Each request is a word on custom-0, with its arguments in a0 to a2. Prebuilt models depend on these words. */
#define CYCLESWEEP_REQUEST(word, first, second, third) do { \
    register uint64_t a0_ __asm__("a0") = (first), a1_ __asm__("a1") = (second), a2_ __asm__("a2") = (third); \
    __asm__ volatile(".4byte " #word :: "r"(a0_), "r"(a1_), "r"(a2_) : "memory"); \
} while (0)

/* These copy from and to the guest's memory. Each costs the unit's `transfer`, and every line that it touches. */
static inline void model_load(void *to, uint64_t address, uint64_t size) { CYCLESWEEP_REQUEST(0x000b, (uintptr_t)to, address, size); }
static inline void model_store(uint64_t address, const void *from, uint64_t size) { CYCLESWEEP_REQUEST(0x100b, (uintptr_t)from, address, size); }

/* This adds n times the instruction's `per_work` cycles. */
static inline void model_work(uint64_t n) { CYCLESWEEP_REQUEST(0x200b, n, 0, 0); }

#endif
