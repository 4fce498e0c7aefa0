// Calls a function that pushes and pops with Zcmp, or with the plain instructions that those stand for.
#if __riscv_xlen == 64
#define BYTES 8
#define LOAD ld
#define STORE sd
#else
#define BYTES 4
#define LOAD lw
#define STORE sw
#endif
#define FRAME (8 * BYTES)

    .globl _start
_start:
    la sp, stack
    li s0, 500
1:  call leaf
    addi s0, s0, -1
    bnez s0, 1b
    li a7, 93
    ecall

    .type leaf, @function
leaf:
#ifdef PLAIN
    .set at, 0
    .irp r, s6, s5, s4, s3, s2, s1, s0, ra
    .set at, at - BYTES
    STORE \r, at(sp)
    .endr
    addi sp, sp, -FRAME
#else
    .half 0xb8b2 // cm.push {ra, s0-s6}
#endif
    li s0, 1
    li a0, 1
#ifdef PLAIN
    .set at, FRAME
    .irp r, s6, s5, s4, s3, s2, s1, s0, ra
    .set at, at - BYTES
    LOAD \r, at(sp)
    .endr
    li a0, 0
    addi sp, sp, FRAME
    ret
#else
    .half 0xbcb2 // cm.popretz {ra, s0-s6}
#endif
    .size leaf, . - leaf

    .bss
    .align 6
    .space 128
stack:
