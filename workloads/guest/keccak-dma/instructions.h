/* The instructions of a machine's units, written by "cyclesweep header". Write it again when an encoding changes.
 * Operands and results are as wide as a register. An imm goes into the instruction itself, so it must be a constant. */
#pragma once

/* units.keccak, on custom-0 */
#define keccak_shatr(imm) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 0, %[_funct], x0, x0, x%[_rs2]" \
        "; .if %[_wide]; .error \"the imm of keccak_shatr has 8 bits\"; .endif" \
        : : [_funct] "i"(((imm) >> 5 & 7)), [_rs2] "i"(((imm) & 31)), [_wide] "i"((unsigned long)(imm) + 128 >= 384)); \
})
#define keccak_shatw(rs1, imm) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 1, %[_funct], x0, %[_rs1], x%[_rs2]" \
        "; .if %[_wide]; .error \"the imm of keccak_shatw has 9 bits\"; .endif" \
        : : [_funct] "i"(((imm) >> 5 & 15)), [_rs1] "r"((unsigned long)(rs1)), [_rs2] "i"(((imm) & 31)), [_wide] "i"((unsigned long)(imm) + 256 >= 768)); \
})
#define keccak_shatx(rs1, imm) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 2, %[_funct], x0, %[_rs1], x%[_rs2]" \
        "; .if %[_wide]; .error \"the imm of keccak_shatx has 9 bits\"; .endif" \
        : : [_funct] "i"(((imm) >> 5 & 15)), [_rs1] "r"((unsigned long)(rs1)), [_rs2] "i"(((imm) & 31)), [_wide] "i"((unsigned long)(imm) + 256 >= 768)); \
})
#define keccak_shatrd(imm) __extension__({ \
    unsigned long rd_; \
    __asm__ volatile(".insn r 0x0b, 3, %[_funct], %[_rd], x0, x%[_rs2]" \
        "; .if %[_wide]; .error \"the imm of keccak_shatrd has 9 bits\"; .endif" \
        : [_rd] "=r"(rd_) : [_funct] "i"(((imm) >> 5 & 15)), [_rs2] "i"(((imm) & 31)), [_wide] "i"((unsigned long)(imm) + 256 >= 768)); \
    rd_; \
})
#define keccak_shatld(rs1, imm) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 4, %[_funct], x0, %[_rs1], x%[_rs2]" \
        "; .if %[_wide]; .error \"the imm of keccak_shatld has 8 bits\"; .endif" \
        : : [_funct] "i"(((imm) >> 5 & 7)), [_rs1] "r"((unsigned long)(rs1)), [_rs2] "i"(((imm) & 31)), [_wide] "i"((unsigned long)(imm) + 128 >= 384) : "memory"); \
})
#define keccak_shatst(rs1, imm) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 5, %[_funct], x0, %[_rs1], x%[_rs2]" \
        "; .if %[_wide]; .error \"the imm of keccak_shatst has 8 bits\"; .endif" \
        : : [_funct] "i"(((imm) >> 5 & 7)), [_rs1] "r"((unsigned long)(rs1)), [_rs2] "i"(((imm) & 31)), [_wide] "i"((unsigned long)(imm) + 128 >= 384) : "memory"); \
})
#define keccak_shatp(imm) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 6, %[_funct], x0, x0, x%[_rs2]" \
        "; .if %[_wide]; .error \"the imm of keccak_shatp has 8 bits\"; .endif" \
        : : [_funct] "i"(((imm) >> 5 & 7)), [_rs2] "i"(((imm) & 31)), [_wide] "i"((unsigned long)(imm) + 128 >= 384)); \
})
#define keccak_shatxm(rs1, imm) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 4, %[_funct], x0, %[_rs1], x%[_rs2]" \
        "; .if %[_wide]; .error \"the imm of keccak_shatxm has 8 bits\"; .endif" \
        : : [_funct] "i"(16 | ((imm) >> 5 & 7)), [_rs1] "r"((unsigned long)(rs1)), [_rs2] "i"(((imm) & 31)), [_wide] "i"((unsigned long)(imm) + 128 >= 384) : "memory"); \
})
#define keccak_shatxs(imm) __extension__({ \
    __asm__ volatile(".insn r 0x0b, 2, %[_funct], x0, x0, x%[_rs2]" \
        "; .if %[_wide]; .error \"the imm of keccak_shatxs has 8 bits\"; .endif" \
        : : [_funct] "i"(16 | ((imm) >> 5 & 7)), [_rs2] "i"(((imm) & 31)), [_wide] "i"((unsigned long)(imm) + 128 >= 384)); \
})
#define keccak_unit_wait() __extension__({ __asm__ volatile("" ::: "memory"); })
#define keccak_unit_pending() __extension__({ __asm__ volatile("" ::: "memory"); 0ul; })
#define keccak_unit_clean(address, bytes) __extension__({ (void)(address), (void)(bytes); })
#define keccak_unit_flush(address, bytes) __extension__({ (void)(address), (void)(bytes); })
