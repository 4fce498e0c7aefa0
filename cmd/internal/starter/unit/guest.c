// Prints the CRC-32 of a message, worked out with the unit (-DUNIT) or with a table. It needs no C library.
#include <stdint.h>

enum { WORDS = 1024 };
static uint32_t message[WORDS];

#ifdef UNIT
#include "units.h" // from `cyclesweep header`

static void prepare(void) {}

static uint32_t checksum(void) {
    uint32_t crc = 0;
    crc_start(0xffffffff);
    for (int i = 0; i < WORDS; i++) crc = crc_update(message[i]);
    return ~crc;
}
#else
static uint32_t table[256];

static void prepare(void) {
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t crc = byte;
        for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
        table[byte] = crc;
    }
}

static uint32_t checksum(void) {
    uint32_t crc = 0xffffffff;
    for (int i = 0; i < WORDS; i++) {
        crc ^= message[i];
        for (int byte = 0; byte < 4; byte++) crc = crc >> 8 ^ table[crc & 255];
    }
    return ~crc;
}
#endif

// Only what runs between these two is measured. They do nothing on hardware.
static void roi_begin(void) { __asm__ volatile("xor x0, x0, x0" ::: "memory"); }
static void roi_end(void) { __asm__ volatile("xor x0, x1, x1" ::: "memory"); }

static void system_call(long number, long first, const void *second, long third) {
    register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a7 __asm__("a7") = number;
    register const void *a1 __asm__("a1") = second;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

void _start(void) {
    static volatile uint32_t result; // so that the work stays inside the region
    static char line[] = "00000000\n";
    for (uint32_t i = 0; i < WORDS; i++) message[i] = i * 2654435761u;
    prepare();

    roi_begin();
    result = checksum();
    roi_end();

    for (int i = 0; i < 8; i++) line[i] = "0123456789abcdef"[result >> (28 - 4 * i) & 15];
    system_call(64, 1, line, 9); // write
    system_call(93, 0, 0, 0);    // exit
}
