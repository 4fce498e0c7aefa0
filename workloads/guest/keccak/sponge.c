// The sponge a lane at a time. Whole, aligned blocks go straight between the caller's memory and the state.
#include "home.h"
#include "interleave.h"

static void absorb_in_memory(sponge *s, const doubleword *input, size_t blocks) {
    if (s->empty) UNROLLED(lane, 0, LANES) s->state[lane] = 0;
    for (size_t rate = s->rate; blocks--; input += rate / 8) {
        // A group's loads all come before its stores, which the compiler would otherwise have to keep in order.
#define XOR_LANES(from, to) do { \
    uint64_t sum[MAX_RATE / 8]; \
    UNROLLED(lane, from, to) sum[lane] = s->state[lane] ^ to_state(input[lane]); \
    UNROLLED(lane, from, to) s->state[lane] = sum[lane]; \
} while (0)
        OVER_RATE(rate, XOR_LANES);
        sponge_permute(s);
    }
}

static void read_from_memory(const sponge *s, doubleword *out, size_t lanes) {
#ifdef INTERLEAVED
    for (size_t lane = 0; lane < lanes; lane++) out[lane] = from_state(s->state[lane]);
#else
    memcpy(out, s->state, 8 * lanes);
#endif
}

static void stay(sponge *s) { (void)s; }

static const state_home in_memory = {absorb_in_memory, sponge_permute, read_from_memory, stay, stay};

const state_home *home = &in_memory;

static bool is_aligned(const void *address) { return (uintptr_t)address % 8 == 0; }

static void absorb_blocks(sponge *s, const void *input, size_t blocks) {
    home->absorb(s, input, blocks);
    s->empty = false;
    s->position = 0;
}

void sponge_init(sponge *s, size_t rate, unsigned rounds) {
    s->rate = rate;
    s->position = 0;
    s->first_round = ROUNDS - rounds;
    s->empty = true;
}

void sponge_absorb(sponge *s, const void *data, size_t size) {
    const uint8_t *input = data;
    for (size_t taken; size; input += taken, size -= taken) {
        if (s->position == 0 && size >= s->rate && is_aligned(input)) {
            size_t blocks = size / s->rate;
            taken = blocks * s->rate;
            absorb_blocks(s, input, blocks);
        } else {
            taken = sponge_fits(s, size);
            memcpy((uint8_t *)s->block + s->position, input, taken);
            s->position += taken;
            if (s->position == s->rate) absorb_blocks(s, s->block, 1);
        }
    }
}

void sponge_finish(sponge *s, uint8_t domain) {
    size_t lane = s->position / 8, last = s->rate / 8 - 1;
    unsigned filled_bits = s->position % 8 * 8;
    uint64_t tail = (uint64_t)domain << filled_bits;
    if (filled_bits) tail |= s->block[lane] & ~(UINT64_MAX << filled_bits);
    for (; lane < last; lane++, tail = 0) s->block[lane] = tail;
    s->block[last] = tail ^ (uint64_t)1 << 63;
    absorb_blocks(s, s->block, 1);
}

void sponge_squeeze(sponge *s, void *out, size_t size) {
    uint8_t *output = out;
    for (size_t given; size; output += given, size -= given, s->position += given) {
        if (s->position == s->rate) {
            home->permute(s);
            s->position = 0;
        }
        given = sponge_fits(s, size);
        if (s->position == 0 && given % 8 == 0 && is_aligned(output)) {
            home->read(s, (doubleword *)output, given / 8);
        } else {
            home->read(s, s->block, (s->position + given + 7) / 8);
            memcpy(output, (uint8_t *)s->block + s->position, given);
        }
    }
}

void sponge_suspend(sponge *s) {
    if (!s->empty) home->suspend(s);
}

void sponge_resume(sponge *s) {
    if (!s->empty) home->resume(s);
}
