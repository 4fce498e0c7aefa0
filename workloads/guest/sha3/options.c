// The command line of the SHA-3 guests. An option that the chosen algorithm has no use for is refused.
#include "algorithms.h"

enum { DEFAULT_MESSAGE_SIZE = 4096, DEFAULT_KEY_SIZE = 32, DEFAULT_ALGORITHM = 1 };

typedef enum { SHA3, SHAKE, CSHAKE, KMAC, TURBOSHAKE, KANGAROO_TWELVE } family;

static const struct {
    const char *name;
    family family;
    size_t rate;
} algorithms[] = {
    {"sha3-224", SHA3, RATE_224},
    [DEFAULT_ALGORITHM] = {"sha3-256", SHA3, RATE_256},
    {"sha3-384", SHA3, RATE_384},
    {"sha3-512", SHA3, RATE_512},
    {"shake128", SHAKE, RATE_128},
    {"shake256", SHAKE, RATE_256},
    {"cshake128", CSHAKE, RATE_128},
    {"cshake256", CSHAKE, RATE_256},
    {"kmac128", KMAC, RATE_128},
    {"kmac256", KMAC, RATE_256},
    {"turboshake128", TURBOSHAKE, RATE_128},
    {"turboshake256", TURBOSHAKE, RATE_256},
    {"kt128", KANGAROO_TWELVE, RATE_128},
    {"kt256", KANGAROO_TWELVE, RATE_256},
};

static unsigned algorithm_option(void) {
    const char *names[COUNT(algorithms) + 1] = {NULL};
    for (unsigned i = 0; i < COUNT(algorithms); i++) names[i] = algorithms[i].name;
    return option_choice("--algorithm", names, DEFAULT_ALGORITHM);
}

// A SHA-3 digest is half as long as the capacity. The others default to all of it, for full collision resistance.
static size_t out_size_option(unsigned algorithm) {
    bool fixed = algorithms[algorithm].family == SHA3;
    size_t capacity = 8 * LANES - algorithms[algorithm].rate, usual = fixed ? capacity / 2 : capacity;
    size_t size = option_number("--out-bytes", usual, 0, MAX_BYTES);
    if (fixed && size != usual)
        fail(algorithms[algorithm].name, " has a fixed length: leave out --out-bytes, or use shake128 or shake256");
    return size;
}

hash_job hash_options(void) {
    unsigned algorithm = algorithm_option();
    hash_job job = {.run = plain_sponge, .rate = algorithms[algorithm].rate, .rounds = ROUNDS};
    job.message = option_message(DEFAULT_MESSAGE_SIZE);
    job.out = allocate(out_size_option(algorithm));
    switch (algorithms[algorithm].family) {
    case SHA3:
        job.domain = DOMAIN_SHA3;
        break;
    case SHAKE:
        job.domain = DOMAIN_SHAKE;
        break;
    case CSHAKE:
        job.run = cshake;
        job.function_name = option_hex("--function-name");
        job.customization = option_hex("--customization");
        break;
    case KMAC:
        job.run = kmac;
        job.key = option_given("--key") ? option_hex("--key") : draw(DEFAULT_KEY_SIZE);
        job.customization = option_hex("--customization");
        break;
    case TURBOSHAKE:
        job.rounds = TURBO_ROUNDS;
        job.domain = option_number("--domain", DOMAIN_SHAKE, 0x01, 0x7f);
        break;
    case KANGAROO_TWELVE:
        job.run = kangaroo_twelve;
        job.rounds = TURBO_ROUNDS;
        job.customization = option_hex("--customization");
        break;
    }
    keccak_options();
    return job;
}
