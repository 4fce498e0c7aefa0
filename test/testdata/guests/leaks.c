// Regions for the check for leaks, for RV64, RV32 and the AVR. Each has `key` for its secret. A line that must be
// blamed ends with the kind of its leak, and with the pipelines that show it if not all do. No other line may be.
#include <stdint.h>

#ifdef __AVR__
#include <avr/interrupt.h>

#include "cyclesweep_avr.h"
#else
#include "cyclesweep.h"
__asm__(".globl _start\n_start: call main\nli a7, 93\necall");
#endif

#define NAMED __attribute__((noinline, noclone, used))
#define REGION(name) NAMED void name(void)

union {
    uint8_t bytes[16];
    uint16_t halves[8];
    uint32_t words[4];
} key = {{0x35, 0x9c, 0x41, 0x07, 0xe2, 0x58, 0xbd, 0x16, 0x6a, 0xf3, 0x20, 0x8f, 0xc4, 0x79, 0x0b, 0xd1}};

uint8_t right_guess[16] = {0x35, 0x9c, 0x41, 0x07, 0xe2, 0x58, 0xbd, 0x16, 0x6a, 0xf3, 0x20, 0x8f, 0xc4, 0x79, 0x0b, 0xd1};
uint8_t wrong_guess[16] = "not the password";
volatile uint8_t table[256], sink, rounds = 16;
volatile uint32_t q = 3329, wide;

REGION(early_exit) {
    for (uint8_t i = 0; i < rounds; i++) {
        if (key.bytes[i] != right_guess[i]) return; // branch
        sink = i;
    }
}

// Chance passes the first test one time in 256.
REGION(early_exit_at_once) {
    for (uint8_t i = 0; i < rounds; i++) {
        if (key.bytes[i] != wrong_guess[i]) return; // branch
        sink = i;
    }
}

REGION(one_value_in_four_billion) {
    if (key.words[2] == 0x12345678) sink = 1; // branch
}

REGION(careful_comparison) {
    uint8_t difference = 0;
    for (uint8_t i = 0; i < rounds; i++) difference |= key.bytes[i] ^ right_guess[i];
    sink = difference;
}

REGION(public_branches) {
    for (uint8_t i = 0; i < rounds; i++) {
        if (wrong_guess[i] & 1) table[wrong_guess[i]] = key.bytes[i];
    }
}

REGION(look_up) {
    sink = table[key.bytes[5]]; // address
    table[key.bytes[6] & 1] = 1; // address
}

// The work that the branch calls for takes branches and addresses of its own, at times and places that the key decides.
NAMED void public_work(uint8_t n) {
    for (uint8_t i = 0; i <= n; i++) table[i + n] = key.bytes[0];
}

REGION(after_parting) {
    uint8_t count = 0;
    for (uint8_t i = 0; i < rounds; i++) {
        if (key.bytes[i] & 4) { // branch
            public_work(i);
            table[count++] = 1;
        }
        sink = table[i];
    }
    public_work(rounds);
    sink = table[key.bytes[9]]; // address
    if (key.bytes[10] > 100) sink = 2; // branch
}

REGION(only_under_another_secret) {
    if (key.bytes[0] & 2) { // branch
        sink = table[key.bytes[1]]; // address
    }
}

REGION(secret_count) {
    uint8_t n = key.bytes[3] & 15;
    do sink = 0;
    while (n--); // branch
}

NAMED void even(void) { sink = 0; }
NAMED void odd(void) { sink = 1; }

REGION(secret_target) {
    uintptr_t mask = -(uintptr_t)(key.bytes[0] & 1);
    ((void (*)(void))(((uintptr_t)odd & mask) | ((uintptr_t)even & ~mask)))(); // branch
    sink = 2;
}

REGION(to_the_next_instruction) {
#ifdef __AVR__
    __asm__ volatile("tst %0\n brmi .+0" :: "r"(key.bytes[0])); // branch
#else
    __asm__ volatile("blt %0, %1, 1f\n1:" :: "r"(key.bytes[0]), "r"(128)); // branch
#endif
}

REGION(made_public) {
    uint8_t verdict = key.bytes[0] & 1, other = key.bytes[1];
    mark_public(&verdict, 1);
    if (verdict) public_work(3);
    sink = table[other]; // address
}

REGION(overwritten) {
    volatile uint8_t copy = key.bytes[0];
    if (key.bytes[1] & 1) public_work(1); // branch
    copy = rounds;
    sink = table[copy];
}

#ifdef __AVR__
ISR(TIMER0_OVF_vect) { table[0]++; }

// After the runs part, the interrupts come at other instructions.
REGION(interrupted) {
    TCCR0 = TIMSK = 1;
    sei();
    if (key.bytes[0] & 1) public_work(3); // branch
    for (uint16_t i = 0; i < 400; i++) {
        __asm__ volatile("bst %0, 0" :: "r"(key.bytes[1])); // one flag is secret, and no branch tests it
        if (wrong_guess[i % 16] & 1) sink = 0;
    }
    cli();
}
#endif

#ifndef __AVR__ // which divides in software
REGION(square_and_multiply) {
    uint32_t result = 1, base = 17, modulus = q, exponent = key.words[0];
    for (uint8_t bit = 0; bit < rounds; bit++) {
        if (exponent >> bit & 1) // branch
            wide = result = result * base % modulus;
        base = base * base % modulus;
    }
}

REGION(secret_dividend) {
    wide = key.halves[0] / q; // latency on cva6
}

REGION(secret_divisor) {
    wide = q / key.bytes[0]; // latency on cva6 ibex
}

REGION(divisor_that_is_seldom_zero) {
    wide = q / (key.words[1] - 1000); // latency on cva6 ibex
}

REGION(divisor_that_is_never_zero) {
    wide = q / (key.bytes[0] | 1u); // latency on cva6
}

REGION(quotient_of_one_length) {
    wide = (key.halves[0] | 0x10000u) / q;
}

REGION(multiplication) {
    wide = key.words[0] * key.words[1];
}
#endif

// The rest have tests of their own.

NAMED void by_argument(uint8_t n, const uint8_t *bytes) { sink = table[bytes[n]]; }
NAMED void reads_nothing(void) { sink = 0; }
NAMED void never_called(void) { sink = key.bytes[0]; }

NAMED void marked(void) {
    uint8_t local[2] = {rounds, 2};
    mark_secret(local + 1, 1);
    roi_begin();
    sink = table[local[0]];
    sink = table[local[1]];
    roi_end();
}

int main(void) {
    early_exit(), early_exit_at_once(), one_value_in_four_billion(), careful_comparison(), public_branches(), look_up();
    after_parting(), only_under_another_secret(), secret_count(), secret_target(), to_the_next_instruction(), made_public(), overwritten();
#ifndef __AVR__
    for (volatile int i = 0; i < 2; i++) { // since a miss may hide the first call's division
        square_and_multiply(), secret_dividend(), secret_divisor(), divisor_that_is_seldom_zero(), divisor_that_is_never_zero();
        quotient_of_one_length(), multiplication();
    }
#else
    interrupted();
#endif
    by_argument(3, wrong_guess), reads_nothing();
#ifdef MARKED
    marked();
#endif
    return 0;
}
