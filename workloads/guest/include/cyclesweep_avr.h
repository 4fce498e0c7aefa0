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

#endif
