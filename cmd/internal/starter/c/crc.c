// Each function is the instruction of its name. Static variables are the unit's state.
#include <stdint.h>

static uint32_t crc;

void start(uint64_t rs1) { crc = rs1; }

uint64_t update(uint64_t rs1) {
    crc ^= rs1;
    for (int bit = 0; bit < 32; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    return (int32_t)crc;
}
