// The runtime of the bundled RISC-V guests. It needs three Linux calls (write, exit_group, and mmap or on RV32 brk) and no libc.
// A guest defines main: it asks for its options, calls options_done, works between roi_begin and roi_end, and prints.
#ifndef GUEST_H
#define GUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "cyclesweep.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

// Keeps a function's symbol and calling convention, so that a region or an offload can name it.
#define NAMED __attribute__((noipa))

// Code that is unrolled and inlined has constant indices: array elements become registers, or immediates.
#define UNROLLED(i, from, to) _Pragma("GCC unroll 64") for (unsigned i = from; i < to; i++)
#define INLINE static inline __attribute__((always_inline))

// Eight aligned bytes of any type, little-endian.
typedef uint64_t __attribute__((may_alias)) doubleword;

// The most that a guest draws or prints.
#define MAX_BYTES ((size_t)256 << 20)

// A run of bytes. Those that the runtime returns start on a 64-byte boundary.
typedef struct {
    uint8_t *data;
    size_t size;
} bytes;

int main(void);

// Options are written "--name VALUE" or "--name=VALUE". A bad one ends the guest with a message and status 2.
bool option_given(const char *name);
size_t option_number(const char *name, size_t fallback, size_t least, size_t most);
// Returns an index into choices, which ends with NULL.
unsigned option_choice(const char *name, const char *const choices[], unsigned fallback);
// Returns no bytes if the option is absent.
bytes option_hex(const char *name);
// Returns --hex MESSAGE, or --bytes N drawn from the seed, or else fallback_size drawn bytes.
bytes option_message(size_t fallback_size);
// --warm-up N: how many times to do the work before the region, to fill the caches and predictors.
static inline unsigned option_warm_ups(void) { return option_number("--warm-up", 0, 0, 1000); }
// Refuses any argument that none of the above asked for.
void options_done(void);

// Prints "PROGRAM: " and the strings on standard error, and exits with status 2.
#define fail(...) fail_with((const char *const[]){__VA_ARGS__, NULL})
_Noreturn void fail_with(const char *const parts[]);

// Returns zeroed memory that is never freed.
bytes allocate(size_t size);
// Returns the next bytes of a stream that depends only on the seed, so that every guest draws the same input.
bytes draw(size_t size);

// Standard output is buffered until main returns. Hex is in lower case.
void print(const char *text);
void print_hex(const void *data, size_t size);
void print_hex_line(const void *data, size_t size);

void *memcpy(void *restrict to, const void *restrict from, size_t size);
void *memset(void *to, int value, size_t size);
int memcmp(const void *a, const void *b, size_t size);
size_t strlen(const char *text);

#endif
