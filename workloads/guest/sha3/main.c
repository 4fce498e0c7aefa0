// SHA-3 in plain loops.
#include "guest.h"

static uint64_t rotate(uint64_t v, unsigned n) { return v << n | v >> (-n & 63); }

NAMED void keccak_f1600(uint64_t a[25]) {
    uint8_t lfsr = 1;
    for (int round = 0; round < 24; round++) {
        uint64_t c[5];
        for (int x = 0; x < 5; x++) c[x] = a[x] ^ a[x + 5] ^ a[x + 10] ^ a[x + 15] ^ a[x + 20];
        for (int i = 0; i < 25; i++) a[i] ^= c[(i + 4) % 5] ^ rotate(c[(i + 1) % 5], 1);
        uint64_t moving = a[1];
        for (int t = 0, x = 1, y = 0; t < 24; t++) {
            int next = (2 * x + 3 * y) % 5;
            x = y, y = next;
            uint64_t displaced = a[x + 5 * y];
            a[x + 5 * y] = rotate(moving, (t + 1) * (t + 2) / 2 % 64);
            moving = displaced;
        }
        for (int y = 0; y < 25; y += 5) {
            for (int x = 0; x < 5; x++) c[x] = a[y + x];
            for (int x = 0; x < 5; x++) a[y + x] = c[x] ^ (~c[(x + 1) % 5] & c[(x + 2) % 5]);
        }
        for (int j = 0; j < 7; j++, lfsr = lfsr << 1 ^ (lfsr >> 7) * 0x71) a[0] ^= (uint64_t)(lfsr & 1) << ((1 << j) - 1);
    }
}

int main(void) {
    static const char *const names[] = {"sha3-256", NULL};
    option_choice("--algorithm", names, 0);
    bytes message = option_message(1024);
    options_done();
    uint64_t state[25] = {0};
    uint8_t *raw = (uint8_t *)state;
    region_begin();
    for (size_t i = 0; i < message.size; i++) {
        raw[i % 136] ^= message.data[i];
        if (i % 136 == 135) keccak_f1600(state);
    }
    raw[message.size % 136] ^= 6;
    raw[135] ^= 0x80;
    keccak_f1600(state);
    region_end();
    print_hex_line(raw, 32);
    return 0;
}
