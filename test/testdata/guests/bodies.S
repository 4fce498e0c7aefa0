// A loop around a function whose body is the macro that BODY names. The layout is the same for all of them.
    .option norvc
    .option norelax
    .macro nothing
    .endm
    .macro calls
    mv t2, ra
    jal far
    mv ra, t2
    .endm
    .macro stores
    sd zero, -1024(sp)
    .endm

    .globl _start
_start:
    li s0, 200
1:  jal wrapper
    ld t1, -1024(sp)
    addi s0, s0, -1
    bnez s0, 1b
    li a0, 0
    li a7, 93
    ecall
wrapper:
    mv s1, ra
    jal body
    mv ra, s1
    ret

    .balign 4096
body:
    BODY
    ret
    .balign 4096
far:
    .fill 100, 4, 0x13
    ret
