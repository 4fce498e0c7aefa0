// Encrypts the same blocks under each key in turn, and prints all the ciphertext.
#include "aes.h"

static bytes option_keys(unsigned *key_bits) {
    static const char *const sizes[] = {"128", "192", "256", NULL};
    if (!option_given("--key")) {
        *key_bits = 128 + 64 * option_choice("--key-bits", sizes, 0);
        return draw(option_number("--keys", 1, 1, 1 << 20) * *key_bits / 8);
    }
    if (option_given("--key-bits") || option_given("--keys")) fail("give --key, or --key-bits and --keys, not both");
    bytes key = option_hex("--key");
    if (key.size != 16 && key.size != 24 && key.size != 32) fail("--key must have 32, 48 or 64 hex digits");
    *key_bits = 8 * key.size;
    return key;
}

static bytes option_blocks(void) {
    if (!option_given("--hex")) return draw(BLOCK_BYTES * option_number("--blocks", 64, 0, MAX_BYTES / BLOCK_BYTES));
    if (option_given("--blocks")) fail("give --hex or --blocks, not both");
    bytes blocks = option_hex("--hex");
    if (blocks.size % BLOCK_BYTES) fail("--hex must be whole blocks of 32 hex digits");
    return blocks;
}

int main(void) {
    unsigned key_bits;
    bytes keys = option_keys(&key_bits), in = option_blocks();
    unsigned warm_ups = option_warm_ups();
    options_done();
    size_t size = keys.size / (key_bits / 8) * in.size;
    if (size > MAX_BYTES) fail("--keys times --blocks must come to at most 256 MiB");
    bytes out = allocate(size);
    memset(out.data, 0, size); // so that the region does not time the first touch of each line
    aes_prepare();
    aes_job job = {
        .keys = (doubleword *)keys.data, .keys_end = (doubleword *)(keys.data + keys.size), .key_bits = key_bits,
        .in = (doubleword *)in.data, .out = (doubleword *)out.data, .blocks = in.size / BLOCK_BYTES,
    };

    while (warm_ups--) aes_ecb(job);
    roi_begin();
    aes_ecb(job);
    roi_end();

    print_hex_line(out.data, out.size);
    return 0;
}
