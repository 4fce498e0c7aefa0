/* The instructions of a machine's units, written by "cyclesweep header". Write it again when an encoding changes.
 * Operands and results are as wide as a register. An imm goes into the instruction itself, so it must be a constant. */
#pragma once

/* units.crc, on custom-0 */
#define crc_start(rs1) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 0, 0, x0, %[_rs1], x0" \
        : : [_rs1] "r"((unsigned long)(rs1))); \
})
#define crc_update(rs1) __extension__({ \
    unsigned long rd_; \
    __asm__ volatile(".insn r 0x0b, 1, 0, %[_rd], %[_rs1], x0" \
        : [_rd] "=r"(rd_) : [_rs1] "r"((unsigned long)(rs1))); \
    rd_; \
})
#define crc_unit_wait() __extension__({ __asm__ volatile("" ::: "memory"); })
#define crc_unit_pending() __extension__({ __asm__ volatile("" ::: "memory"); 0ul; })
#define crc_unit_clean(address, bytes) __extension__({ (void)(address), (void)(bytes); })
#define crc_unit_flush(address, bytes) __extension__({ (void)(address), (void)(bytes); })
