// One ML-KEM-768 exchange. It prints the encapsulation key, the ciphertext, and each side's shared secret.
#include "../keccak/keccak.h"
#include "mlkem.h"

static const seed *seed_option(const char *name) {
    bytes value = option_given(name) ? option_hex(name) : draw(SEED_SIZE);
    if (value.size != SEED_SIZE) fail(name, " takes 32 bytes, which is 64 hex digits");
    return (const seed *)value.data;
}

static decapsulation_key key;
static ciphertext c;
static seed sent, received;

static void exchange(const seed *d, const seed *z, const seed *message, bool tamper) {
    mark_secret(d, sizeof *d);
    mark_secret(z, sizeof *z);
    mark_secret(message, sizeof *message);
    mlkem_keygen(&key, d, z);
    mlkem_encapsulate(&sent, &c, &key.public, message);
    mark_public(&c, sizeof c);
    c.v[0] ^= tamper;
    mlkem_decapsulate(&received, &key, &c);
}

int main(void) {
    const seed *d = seed_option("--d"), *z = seed_option("--z"), *message = seed_option("--m");
    bool tamper = option_choice("--ciphertext", (const char *const[]){"genuine", "tampered", NULL}, 0);
    unsigned warm_ups = option_warm_ups();
    keccak_options();
    options_done();
    ntt_init();

    while (warm_ups--) exchange(d, z, message, tamper);
    roi_begin();
    exchange(d, z, message, tamper);
    roi_end();

    print_hex_line(&key.public, sizeof key.public);
    print_hex_line(&c, sizeof c);
    print_hex_line(&sent, sizeof sent);
    print_hex_line(&received, sizeof received);
    return 0;
}
