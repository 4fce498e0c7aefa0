// The runtime of the bundled AVR guests. It follows ../runtime/guest.h, so that one source can serve both, but
// keeps its strings in flash and can take a message that is larger than SRAM.
#ifndef GUEST_H
#define GUEST_H

#include <avr/pgmspace.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "cyclesweep_avr.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Keeps a function's symbol, so that a region can name it.
#define NAMED __attribute__((noinline, noclone))

#define MAX_BYTES ((uint32_t)256 << 20)

typedef struct {
    uint8_t *data;
    size_t size;
} bytes;

// Options are written "--name VALUE" or "--name=VALUE". A bad one ends the guest with a message and status 2.
// Each name, and each text below, is a literal.
#define option_given(name) option_given_P(PSTR(name))
#define option_number(name, fallback, least, most) option_number_P(PSTR(name), fallback, least, most)
#define option_choice(name, choices, fallback) option_choice_P(PSTR(name), choices, fallback)
#define option_hex(name) option_hex_P(PSTR(name))
#define fail(text) fail_P(PSTR(""), PSTR(text))
#define print(text) print_P(PSTR(text))

bool option_given_P(PGM_P name);
uint32_t option_number_P(PGM_P name, uint32_t fallback, uint32_t least, uint32_t most);
// Returns an index into choices, which ends with NULL.
unsigned option_choice_P(PGM_P name, const char *const choices[], unsigned fallback);
// Returns no bytes if the option is absent.
bytes option_hex_P(PGM_P name);
// Refuses any argument that nothing asked for.
void options_done(void);
_Noreturn void fail_P(PGM_P subject, PGM_P text);

// Returns the size of --hex MESSAGE, or of --bytes N drawn from the seed, or else fallback_size.
uint32_t option_message(uint32_t fallback_size);
// After options_done, reads the next part of that message. Every part but the last is a multiple of 8 bytes.
void read_message(uint8_t *part, size_t size);

// Returns memory that is never freed.
bytes allocate(uint32_t size);
// Returns the next bytes of the stream that the RISC-V guests draw from the same seed.
bytes draw(size_t size);
void draw_into(uint8_t *data, size_t size);

// Standard output is UART0. Hex is in lower case.
void print_P(PGM_P text);
void print_hex(const void *data, size_t size);

#endif
