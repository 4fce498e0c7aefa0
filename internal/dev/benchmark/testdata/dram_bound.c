// Bound by DRAM: streams over, and picks at random from, arrays far larger than any cache of the presets.
#include <stdint.h>
#include <stdio.h>

enum { WORDS = 1 << 20 };
static uint64_t a[WORDS], b[WORDS];

int main(void) {
    uint64_t random = 88172645463325252, sum = 0;
    for (int pass = 0; pass < 4; pass++) {
        for (int i = 0; i < WORDS; i++) a[i] = 3 * b[i] + i;
        for (int i = 0; i < WORDS / 8; i++) {
            random ^= random << 13, random ^= random >> 7, random ^= random << 17;
            sum += b[random % WORDS] += a[(random >> 32) % WORDS];
        }
    }
    printf("%lx\n", sum);
}
