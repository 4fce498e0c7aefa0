/* The instructions of a machine's units, written by "cyclesweep header". Write it again when an encoding changes.
 * Operands and results are as wide as a register. An imm goes into the instruction itself, so it must be a constant. */
#pragma once

/* units.ascon, on custom-0 */
#define ascon_absorb(rs1, imm) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 1, %[_funct], x0, %[_rs1], x0" \
        "; .if %[_wide]; .error \"the imm of ascon_absorb has 4 bits\"; .endif" \
        : : [_funct] "i"(((imm) & 15)), [_rs1] "r"((unsigned long)(rs1)), [_wide] "i"((unsigned long)(imm) + 8 >= 24)); \
})
#define ascon_clear() __extension__({ \
    __asm__ volatile(".insn r 0x0b, 0, 0, x0, x0, x0" \
        : :); \
})
#define ascon_permute(imm) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 3, %[_funct], x0, x0, x0" \
        "; .if %[_wide]; .error \"the imm of ascon_permute has 4 bits\"; .endif" \
        : : [_funct] "i"(((imm) & 15)), [_wide] "i"((unsigned long)(imm) + 8 >= 24)); \
})
#define ascon_squeeze(imm) __extension__({ \
    unsigned long rd_; \
    __asm__ volatile(".insn r 0x0b, 2, %[_funct], %[_rd], x0, x0" \
        "; .if %[_wide]; .error \"the imm of ascon_squeeze has 4 bits\"; .endif" \
        : [_rd] "=r"(rd_) : [_funct] "i"(((imm) & 15)), [_wide] "i"((unsigned long)(imm) + 8 >= 24)); \
    rd_; \
})
#define ascon_unit_wait() __extension__({ __asm__ volatile("" ::: "memory"); })
#define ascon_unit_pending() __extension__({ __asm__ volatile("" ::: "memory"); 0ul; })
#define ascon_unit_clean(address, bytes) __extension__({ (void)(address), (void)(bytes); })
#define ascon_unit_flush(address, bytes) __extension__({ (void)(address), (void)(bytes); })
