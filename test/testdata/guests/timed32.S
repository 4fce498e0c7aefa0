// Times BODY between two reads of the cycle counter, and exits with the difference. s1 points at a scratch word.
    .option norvc
    .globl _start
_start:
    li s1, 0x20000000
    li s2, 3
1:  nop; nop; nop; nop    // the last pass is timed, with the prefetch buffer in its steady state
    rdcycle s0
    BODY
    rdcycle a0
    addi s2, s2, -1
    bnez s2, 1b
    sub a0, a0, s0
    addi a0, a0, -1
    li a7, 93
    ecall
