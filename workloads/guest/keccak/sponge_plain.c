// The sponge a byte at a time, as FIPS 202 reads.
#include "sponge.h"

static uint8_t *state_bytes(sponge *s) { return (uint8_t *)s->state; }

void sponge_init(sponge *s, size_t rate, unsigned rounds) {
    memset(s->state, 0, sizeof s->state);
    s->rate = rate;
    s->position = 0;
    s->first_round = ROUNDS - rounds;
}

void sponge_absorb(sponge *s, const void *data, size_t size) {
    const uint8_t *input = data;
    for (size_t taken; size; input += taken, size -= taken) {
        uint8_t *state = state_bytes(s) + s->position;
        taken = sponge_fits(s, size);
        for (size_t i = 0; i < taken; i++) state[i] ^= input[i];
        s->position += taken;
        if (s->position == s->rate) {
            sponge_permute(s);
            s->position = 0;
        }
    }
}

void sponge_finish(sponge *s, uint8_t domain) {
    state_bytes(s)[s->position] ^= domain;
    state_bytes(s)[s->rate - 1] ^= 0x80;
    sponge_permute(s);
    s->position = 0;
}

void sponge_squeeze(sponge *s, void *out, size_t size) {
    for (uint8_t *byte = out; size--; byte++) {
        if (s->position == s->rate) {
            sponge_permute(s);
            s->position = 0;
        }
        *byte = state_bytes(s)[s->position++];
    }
}

void sponge_suspend(sponge *s) { (void)s; }
void sponge_resume(sponge *s) { (void)s; }
