// What a program on the atmega128 machine can ask of cyclesweep. The part has no registers at these addresses,
// so the same program runs on simavr, as if it had no arguments and a seed of zeros.
#ifndef CYCLESWEEP_AVR_H
#define CYCLESWEEP_AVR_H

#include <stdint.h>

#define HOST_PORT(offset) (*(volatile uint8_t *)(0xf8 + (offset)))

#define HOST_ERROR HOST_PORT(3)          // write: a byte for standard error
#define HOST_RANDOM HOST_PORT(4)         // read: the next byte drawn from the seed
#define HOST_ARGUMENT_COUNT HOST_PORT(5) // read
#define HOST_ARGUMENT HOST_PORT(6)       // write an index from 0; then read that argument's bytes, and zeros after

// The compiler moves no memory access across a marker.
#define HOST_MARK(offset, value) do { \
    __asm__ volatile("" ::: "memory"); \
    HOST_PORT(offset) = (value); \
    __asm__ volatile("" ::: "memory"); \
} while (0)

#define roi_begin() HOST_MARK(0, 1)
#define roi_end() HOST_MARK(0, 0)
#define work_begin(id) HOST_MARK(1, id)
#define work_end(id) HOST_MARK(2, id)

// For `cyclesweep leaks`: from here on these bytes of SRAM are secret, or a result in them is public. Each marker moves a
// pair of registers to itself, which does nothing on any AVR. Define CYCLESWEEP_NO_MARKS to leave out even that.
#if defined(__AVR__) && !defined(CYCLESWEEP_NO_MARKS)
#define CYCLESWEEP_MARK(pair, address, size) __asm__ volatile("movw " pair "," pair :: "z"(address), "x"((uint16_t)(size)) : "memory")
#else
#define CYCLESWEEP_MARK(pair, address, size) ((void)(address), (void)(size))
#endif
#define mark_secret(address, size) CYCLESWEEP_MARK("r30", address, size)
#define mark_public(address, size) CYCLESWEEP_MARK("r26", address, size)

#endif
