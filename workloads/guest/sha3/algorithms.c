#include "algorithms.h"

// A number in as few big-endian bytes as it needs, and their count.
typedef struct {
    uint8_t data[9];
    size_t size;
} encoded;

// RFC 9861's length_encode, which gives zero no bytes.
static encoded length_encode(uint64_t number) {
    encoded e = {.size = 0};
    for (uint64_t rest = number; rest; rest >>= 8) e.size++;
    for (size_t i = e.size; i--; number >>= 8) e.data[i] = number;
    e.data[e.size] = e.size;
    e.size++;
    return e;
}

// SP 800-185's right_encode, which gives zero one byte.
static encoded right_encode(uint64_t number) { return number ? length_encode(number) : (encoded){{0, 1}, 2}; }

// left_encode has the count first.
static void absorb_left_encoded(sponge *s, uint64_t number) {
    encoded e = right_encode(number);
    sponge_absorb(s, e.data + e.size - 1, 1);
    sponge_absorb(s, e.data, e.size - 1);
}

// Absorbs bytepad(encode_string(strings[0]) || ..., rate).
static void absorb_padded(sponge *s, const bytes strings[], size_t count) {
    static const uint64_t zeros[MAX_RATE / 8];
    absorb_left_encoded(s, s->rate);
    for (size_t i = 0; i < count; i++) {
        absorb_left_encoded(s, 8 * strings[i].size);
        sponge_absorb(s, strings[i].data, strings[i].size);
    }
    sponge_absorb(s, zeros, -s->position % 8); // so that the rest goes in by lanes
    if (s->position) sponge_absorb(s, zeros, s->rate - s->position);
}

static void finish(sponge *s, uint8_t domain, bytes out) {
    sponge_finish(s, domain);
    sponge_squeeze(s, out.data, out.size);
}

void plain_sponge(const hash_job *job) {
    sponge s;
    sponge_init(&s, job->rate, job->rounds);
    sponge_absorb(&s, job->message.data, job->message.size);
    finish(&s, job->domain, job->out);
}

void cshake(const hash_job *job) {
    bool customized = job->function_name.size || job->customization.size;
    sponge s;
    sponge_init(&s, job->rate, job->rounds);
    if (customized) absorb_padded(&s, (bytes[]){job->function_name, job->customization}, 2);
    sponge_absorb(&s, job->message.data, job->message.size);
    finish(&s, customized ? DOMAIN_CSHAKE : DOMAIN_SHAKE, job->out);
}

void kmac(const hash_job *job) {
    sponge s;
    sponge_init(&s, job->rate, job->rounds);
    absorb_padded(&s, (bytes[]){{(uint8_t *)"KMAC", 4}, job->customization}, 2);
    absorb_padded(&s, &job->key, 1);
    sponge_absorb(&s, job->message.data, job->message.size);
    encoded out_bits = right_encode(8 * job->out.size);
    sponge_absorb(&s, out_bits.data, out_bits.size);
    finish(&s, DOMAIN_CSHAKE, job->out);
}

enum { CHUNK_SIZE = 8192, INPUT_PARTS = 3 };
enum { DOMAIN_SINGLE_NODE = 0x07, DOMAIN_FINAL_NODE = 0x06, DOMAIN_LEAF = 0x0b };

// Absorbs the next chunk of the joined parts, and takes it off them.
static void absorb_chunk(sponge *s, bytes parts[INPUT_PARTS]) {
    size_t room = CHUNK_SIZE;
    for (bytes *part = parts; part < parts + INPUT_PARTS; part++) {
        size_t taken = part->size < room ? part->size : room;
        sponge_absorb(s, part->data, taken);
        part->data += taken;
        part->size -= taken;
        room -= taken;
    }
}

void kangaroo_twelve(const hash_job *job) {
    encoded suffix = length_encode(job->customization.size);
    bytes parts[INPUT_PARTS] = {job->message, job->customization, {suffix.data, suffix.size}};
    size_t leaves = (job->message.size + job->customization.size + suffix.size - 1) / CHUNK_SIZE;

    sponge trunk;
    sponge_init(&trunk, job->rate, job->rounds);
    absorb_chunk(&trunk, parts);
    if (leaves == 0) {
        finish(&trunk, DOMAIN_SINGLE_NODE, job->out);
        return;
    }

    sponge_absorb(&trunk, (uint8_t[8]){3}, 8);
    for (size_t i = 0; i < leaves; i++) {
        uint64_t lanes[8];
        bytes chaining_value = {(uint8_t *)lanes, 8 * LANES - job->rate}; // as long as the capacity
        sponge leaf;
        sponge_suspend(&trunk);
        sponge_init(&leaf, job->rate, job->rounds);
        absorb_chunk(&leaf, parts);
        finish(&leaf, DOMAIN_LEAF, chaining_value);
        sponge_resume(&trunk);
        sponge_absorb(&trunk, chaining_value.data, chaining_value.size);
    }
    encoded count = length_encode(leaves);
    sponge_absorb(&trunk, count.data, count.size);
    sponge_absorb(&trunk, "\xff\xff", 2);
    finish(&trunk, DOMAIN_FINAL_NODE, job->out);
}
