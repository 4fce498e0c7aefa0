// Start-up, output, seeded input and memory.
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdlib.h>

#include "guest.h"

// What the deepest of the guests needs for its stack.
enum { STACK_RESERVE = 768 };

// The fastest line that the part has: 80 cycles a byte.
__attribute__((constructor)) static void start_uart(void) {
    UCSR0A = _BV(U2X0);
    UCSR0B = _BV(TXEN0);
}

// Sleeping with interrupts off ends the program on simavr too, where exit would spin for ever.
__attribute__((destructor)) static void power_down(void) { sleep_mode(); }

void fail_P(PGM_P subject, PGM_P text) {
    for (char c; (c = pgm_read_byte(subject++));) HOST_ERROR = c;
    for (char c; (c = pgm_read_byte(text++));) HOST_ERROR = c;
    HOST_ERROR = '\n';
    exit(2);
}

static void put(char c) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = c;
}

void print_P(PGM_P text) {
    for (char c; (c = pgm_read_byte(text++));) put(c);
}

static void put_digit(uint8_t digit) { put(digit < 10 ? '0' + digit : 'a' - 10 + digit); }

void print_hex(const void *data, size_t size) {
    for (const uint8_t *byte = data; size--; byte++) {
        put_digit(*byte >> 4);
        put_digit(*byte & 15);
    }
}

bytes allocate(uint32_t size) {
    __malloc_heap_end = (char *)RAMEND - STACK_RESERVE;
    void *data = size < RAMEND ? malloc(size) : NULL;
    if (!data) fail("out of memory: the ATmega128 has 4 KiB, so ask for fewer bytes");
    return (bytes){data, size};
}

// SplitMix64, started from two little-endian words of the host's stream xored together.
void draw_into(uint8_t *data, size_t size) {
    static uint64_t state;
    static bool seeded;
    if (!seeded)
        for (uint8_t i = 0; i < 16; i++) ((uint8_t *)&state)[i % 8] ^= HOST_RANDOM;
    seeded = true;
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = state += 0x9e3779b97f4a7c15;
        word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9;
        word = (word ^ word >> 27) * 0x94d049bb133111eb;
        word ^= word >> 31;
        memcpy(data + at, &word, size - at < 8 ? size - at : 8);
    }
}

bytes draw(size_t size) {
    bytes block = allocate(size);
    draw_into(block.data, size);
    return block;
}
