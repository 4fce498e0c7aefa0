// A unit that moves much memory for each instruction.
#include <cyclesweep_model.h>

static uint64_t sum;

void add(uint64_t address, uint64_t bytes) {
    uint64_t words[512];
    for (; bytes > 0; address += sizeof words, bytes -= sizeof words) {
        model_load(words, address, sizeof words);
        sum += words[0] + words[511];
    }
}

void fill(uint64_t address, uint64_t bytes) {
    uint64_t words[512] = {[0] = sum, [511] = 1};
    for (; bytes > 0; address += sizeof words, bytes -= sizeof words) model_store(address, words, sizeof words);
}

uint64_t total(void) { return sum; }

uint64_t crash(uint64_t address) { return *(volatile uint64_t *)address; }
