#include "sponge.h"

sponge_state sponge;

void sponge_init(uint8_t rate) {
    memset(&sponge, 0, sizeof sponge);
    sponge.rate = rate;
}

void sponge_absorb(const uint8_t *data, size_t size) {
    while (size) {
        uint8_t *state = sponge.bytes + sponge.position, count = sponge.rate - sponge.position;
        if (count > size) count = size;
        size -= count;
        sponge.position += count;
        do *state++ ^= *data++;
        while (--count);
        if (sponge.position == sponge.rate) {
            keccak_f1600();
            sponge.position = 0;
        }
    }
}

void sponge_finish(uint8_t domain) {
    sponge.bytes[sponge.position] ^= domain;
    sponge.bytes[sponge.rate - 1] ^= 0x80;
    keccak_f1600();
}
