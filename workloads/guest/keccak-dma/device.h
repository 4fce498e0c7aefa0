/* The instructions of a machine's units, written by "cyclesweep header". Write it again when an encoding changes.
 * Operands and results are as wide as a register. An imm goes into the instruction itself, so it must be a constant. */
#pragma once

/* units.keccak, a device at 0x40000000 */
#define keccak_shatr(imm) __extension__({ \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of keccak_shatr has 8 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 128 >= 384)); \
    (*(volatile unsigned long *)0x40000018) = 0x0000000bu | ((unsigned long)(imm) & 255) << 20; \
    (void)0; \
})
#define keccak_shatw(rs1, imm) __extension__({ \
    unsigned long rs1_ = (unsigned long)(rs1); \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of keccak_shatw has 9 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 256 >= 768)); \
    (*(volatile unsigned long *)0x40000000) = rs1_; \
    (*(volatile unsigned long *)0x40000018) = 0x0000100bu | ((unsigned long)(imm) & 511) << 20; \
    (void)0; \
})
#define keccak_shatx(rs1, imm) __extension__({ \
    unsigned long rs1_ = (unsigned long)(rs1); \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of keccak_shatx has 9 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 256 >= 768)); \
    (*(volatile unsigned long *)0x40000000) = rs1_; \
    (*(volatile unsigned long *)0x40000018) = 0x0000200bu | ((unsigned long)(imm) & 511) << 20; \
    (void)0; \
})
#define keccak_shatrd(imm) __extension__({ \
    unsigned long rd_; \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of keccak_shatrd has 9 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 256 >= 768)); \
    (*(volatile unsigned long *)0x40000018) = 0x0000300bu | ((unsigned long)(imm) & 511) << 20; \
    rd_ = (*(volatile unsigned long *)0x40000020); \
    rd_; \
})
#define keccak_shatld(rs1, imm) __extension__({ \
    unsigned long rs1_ = (unsigned long)(rs1); \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of keccak_shatld has 8 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 128 >= 384)); \
    (*(volatile unsigned long *)0x40000000) = rs1_; \
    __asm__ volatile("fence rw, o" ::: "memory"); \
    (*(volatile unsigned long *)0x40000018) = 0x0000400bu | ((unsigned long)(imm) & 255) << 20; \
    __asm__ volatile("" ::: "memory"); \
})
#define keccak_shatst(rs1, imm) __extension__({ \
    unsigned long rs1_ = (unsigned long)(rs1); \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of keccak_shatst has 8 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 128 >= 384)); \
    (*(volatile unsigned long *)0x40000000) = rs1_; \
    __asm__ volatile("fence rw, o" ::: "memory"); \
    (*(volatile unsigned long *)0x40000018) = 0x0000500bu | ((unsigned long)(imm) & 255) << 20; \
    __asm__ volatile("" ::: "memory"); \
})
#define keccak_shatp(imm) __extension__({ \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of keccak_shatp has 8 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 128 >= 384)); \
    (*(volatile unsigned long *)0x40000018) = 0x0000600bu | ((unsigned long)(imm) & 255) << 20; \
    (void)0; \
})
#define keccak_shatxm(rs1, imm) __extension__({ \
    unsigned long rs1_ = (unsigned long)(rs1); \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of keccak_shatxm has 8 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 128 >= 384)); \
    (*(volatile unsigned long *)0x40000000) = rs1_; \
    __asm__ volatile("fence rw, o" ::: "memory"); \
    (*(volatile unsigned long *)0x40000018) = 0x2000400bu | ((unsigned long)(imm) & 255) << 20; \
    __asm__ volatile("" ::: "memory"); \
})
#define keccak_shatxs(imm) __extension__({ \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of keccak_shatxs has 8 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 128 >= 384)); \
    (*(volatile unsigned long *)0x40000018) = 0x2000200bu | ((unsigned long)(imm) & 255) << 20; \
    (void)0; \
})
#define keccak_unit_wait() __extension__({ __asm__ volatile("" ::: "memory"); (void)(*(volatile unsigned long *)0x40000020); __asm__ volatile("" ::: "memory"); })
#define keccak_unit_pending() __extension__({ __asm__ volatile("" ::: "memory"); unsigned long pending_ = (*(volatile unsigned long *)0x40000028); __asm__ volatile("" ::: "memory"); pending_; })
#define keccak_unit_clean(address, bytes) __extension__({ (void)(address), (void)(bytes); })
#define keccak_unit_flush(address, bytes) __extension__({ (void)(address), (void)(bytes); })
#define keccak_unit_interrupt(on) __extension__({ __asm__ volatile("" ::: "memory"); (*(volatile unsigned long *)0x40000030) = !!(on); __asm__ volatile("" ::: "memory"); })
