// Instantiates a Hash_DRBG, reseeds it if asked, and prints what its requests generate. It builds for both
// architectures. The options can spell any of NIST's test cases.
#include "drbg.h"

enum { ENTROPY_SIZE = 32, NONCE_SIZE = 16, DEFAULT_OUT_SIZE = 128 };

// SP 800-90A allows 2^19 bits a request.
#define MAX_OUT_SIZE 65536

// An option that has a value for each request holds them all, end to end.
static bytes share(bytes all, size_t request, size_t requests) {
    size_t size = all.size / requests;
    return (bytes){all.data + request * size, size};
}

int main(void) {
    static const char *const reuses[] = {"none", "derivation", "all", NULL};
    hash_options();
    drbg_reuse reuse = option_choice("--reuse", reuses, REUSE_NONE);
    bytes entropy = option_given("--entropy") ? option_hex("--entropy") : draw(ENTROPY_SIZE);
    bytes nonce = option_given("--nonce") ? option_hex("--nonce") : draw(NONCE_SIZE);
    bytes personalization = option_hex("--personalization");
    bytes reseed_entropy = option_hex("--reseed-entropy"), reseed_additional = option_hex("--reseed-additional");
    size_t requests = option_number("--requests", 1, 1, UINT16_MAX);
    bytes additional = option_hex("--additional"), fresh_entropy = option_hex("--fresh-entropy");
    bytes out = allocate(option_number("--out-bytes", DEFAULT_OUT_SIZE, 1, MAX_OUT_SIZE));
    options_done();
    if (additional.size % requests || fresh_entropy.size % requests)
        fail("--additional and --fresh-entropy need the same number of bytes for each request");
    if (reseed_additional.size && !reseed_entropy.size) fail("--reseed-additional needs --reseed-entropy");

    static drbg generator;
    roi_begin();
    drbg_instantiate(&generator, reuse, entropy, nonce, personalization);
    if (reseed_entropy.size) drbg_reseed(&generator, reseed_entropy, reseed_additional);
    roi_end();
    for (size_t request = 0; request < requests; request++) {
        bytes fresh = share(fresh_entropy, request, requests), extra = share(additional, request, requests);
        roi_begin();
        if (fresh.size) { // prediction resistance: the reseed takes the additional input
            drbg_reseed(&generator, fresh, extra);
            extra.size = 0;
        }
        drbg_generate(&generator, out, extra);
        roi_end();
        print_hex(out.data, out.size);
    }
    print("\n");
    return 0;
}
