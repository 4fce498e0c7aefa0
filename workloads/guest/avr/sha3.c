// Hashes one message, a block at a time. The region is entered for each block, and leaves out reading and printing.
#include "sponge.h"

enum { DEFAULT_MESSAGE_SIZE = 4096, SHA3_256 = 1, FIRST_SHAKE = 4 };

static const char *const names[] = {"sha3-224", "sha3-256", "sha3-384", "sha3-512", "shake128", "shake256", NULL};
static const __flash uint8_t rates[] = {144, 136, 104, 72, 168, 136};

static uint8_t part_of(uint32_t size) { return size < sponge.rate ? size : sponge.rate; }

int main(void) {
    unsigned algorithm = option_choice("--algorithm", names, SHA3_256);
    bool fixed = algorithm < FIRST_SHAKE;
    uint8_t capacity = STATE_BYTES - rates[algorithm], usual = fixed ? capacity / 2 : capacity;
    uint32_t size = option_message(DEFAULT_MESSAGE_SIZE), out_size = option_number("--out-bytes", usual, 0, MAX_BYTES);
    if (fixed && out_size != usual) fail("SHA-3 has a fixed length: leave out --out-bytes, or use shake128 or shake256");
    options_done();

    roi_begin();
    sponge_init(rates[algorithm]);
    for (uint8_t part; (part = part_of(size)); size -= part) {
        uint8_t block[MAX_RATE];
        roi_end();
        read_message(block, part);
        roi_begin();
        sponge_absorb(block, part);
    }
    sponge_finish(fixed ? DOMAIN_SHA3 : DOMAIN_SHAKE);
    roi_end();

    for (; out_size > sponge.rate; out_size -= sponge.rate) {
        print_hex(sponge.bytes, sponge.rate);
        roi_begin();
        keccak_f1600();
        roi_end();
    }
    print_hex(sponge.bytes, out_size);
    print("\n");
    return 0;
}
