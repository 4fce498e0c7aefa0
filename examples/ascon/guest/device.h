/* The instructions of a machine's units, written by "cyclesweep header". Write it again when an encoding changes.
 * Operands and results are as wide as a register. An imm goes into the instruction itself, so it must be a constant. */
#pragma once

/* units.ascon, a device at 0x40000000 */
#define ascon_absorb(rs1, imm) __extension__({ \
    unsigned long rs1_ = (unsigned long)(rs1); \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of ascon_absorb has 4 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 8 >= 24)); \
    (*(volatile unsigned long *)0x40000000) = rs1_; \
    (*(volatile unsigned long *)0x40000018) = 0x0000100bu | ((unsigned long)(imm) & 15) << 25; \
    (void)0; \
})
#define ascon_clear() __extension__({ \
    (*(volatile unsigned long *)0x40000018) = 0x0000000bu; \
    (void)0; \
})
#define ascon_permute(imm) __extension__({ \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of ascon_permute has 4 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 8 >= 24)); \
    (*(volatile unsigned long *)0x40000018) = 0x0000300bu | ((unsigned long)(imm) & 15) << 25; \
    (void)0; \
})
#define ascon_squeeze(imm) __extension__({ \
    unsigned long rd_; \
    __asm__ volatile("; .if %[_wide]; .error \"the imm of ascon_squeeze has 4 bits\"; .endif" : : [_wide] "i"((unsigned long)(imm) + 8 >= 24)); \
    (*(volatile unsigned long *)0x40000018) = 0x0000200bu | ((unsigned long)(imm) & 15) << 25; \
    rd_ = (*(volatile unsigned long *)0x40000020); \
    rd_; \
})
#define ascon_unit_wait() __extension__({ __asm__ volatile("" ::: "memory"); (void)(*(volatile unsigned long *)0x40000020); __asm__ volatile("" ::: "memory"); })
#define ascon_unit_pending() __extension__({ __asm__ volatile("" ::: "memory"); unsigned long pending_ = (*(volatile unsigned long *)0x40000028); __asm__ volatile("" ::: "memory"); pending_; })
#define ascon_unit_clean(address, bytes) __extension__({ (void)(address), (void)(bytes); })
#define ascon_unit_flush(address, bytes) __extension__({ (void)(address), (void)(bytes); })
#define ascon_unit_interrupt(on) __extension__({ __asm__ volatile("" ::: "memory"); (*(volatile unsigned long *)0x40000030) = !!(on); __asm__ volatile("" ::: "memory"); })
