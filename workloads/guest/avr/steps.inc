// The steps of a Keccak round, shared by standard.S and chaining.S so that the two differ only in the chaining.
// A round is unrolled, and the state is reached with LDS and STS: they cost what LD and ST do, and need no pointer.
// Registers are given by number. A slice here is byte z of each of the 25 lanes.

#define STATE(lane, z) (sponge + 8 * (lane) + (z))

// ---- theta ----

// Two sets of five registers take turns to hold the column parities of a slice. That of the slice before gives
// the bit that the rotation brings in.
#define PARITY(z, x) (2 + 5 * ((z) % 2) + (x) % 5)

// Works out the parities of a slice. If kept is given, rows 1 to 4 are left in the 20 registers from it.
.macro parities z, kept
    .irp x, 0, 1, 2, 3, 4
        lds PARITY(\z, \x), STATE(\x, \z)
        .irp y, 1, 2, 3, 4
            .ifb \kept
                .Lbyte = 0
            .else
                .Lbyte = \kept + 4 * \x + \y - 1
            .endif
            lds .Lbyte, STATE(\x + 5 * \y, \z)
            eor PARITY(\z, \x), .Lbyte
        .endr
    .endr
.endm

// The last slice comes before the first, so its parities are worked out at the start, and kept on the stack.
.macro begin_theta
    parities 7
    .irp x, 0, 1, 2, 3, 4
        push PARITY(7, \x)
    .endr
.endm

.macro last_parities
    .irp x, 4, 3, 2, 1, 0
        pop PARITY(7, \x)
    .endr
.endm

// The register that is free once D[x] of a slice has taken its one bit from it.
#define SPENT(z, x) PARITY((z) + 1, (x) + 1)

// Puts byte z of D[x] = C[x-1] ^ rot(C[x+1], 1) in a register.
.macro effect to, x, z
    lsl SPENT(\z, \x)
    mov \to, PARITY(\z, \x + 1)
    rol \to
    eor \to, PARITY(\z, \x + 4)
.endm

// ---- rho and pi ----

BUFFER_A = 2  // eight registers
BUFFER_B = 10 // eight more; r18 to r25 are left for chaining.S
PAIR_0 = 26
PAIR_2 = 28
FACTOR = 30
ZERO = 31

.macro load_lane buffer, lane
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
        lds \buffer + \z, STATE(\lane, \z)
    .endr
.endm

// Stores a byte of a lane, rotated left by whole bytes: which costs nothing.
.macro store_byte lane, z, bytes, register
    sts STATE(\lane, (\z + \bytes) % 8), \register
.endm

// Nine cycles.
.macro rotate_left buffer
    lsl \buffer
    .irp z, 1, 2, 3, 4, 5, 6, 7
        rol \buffer + \z
    .endr
    adc \buffer, ZERO
.endm

// Ten cycles.
.macro rotate_right buffer
    bst \buffer, 0
    .irp z, 7, 6, 5, 4, 3, 2, 1, 0
        ror \buffer + \z
    .endr
    bld \buffer + 7, 7
.endm

// Multiplying by a power of two shifts a byte into a pair. The even bytes' pairs tile the lane, and an odd byte's
// product, in r1:r0, straddles two of them. That makes any rotation 29 cycles.
.macro multiply_odd buffer, z, below, above
    mul \buffer + \z, FACTOR
    or \below + 1, r0
    or \above, r1
.endm

.macro multiply_even buffer, z, pair
    mul \buffer + \z, FACTOR
    movw \pair, r0
.endm

.macro store_multiplied buffer, lane, bytes, bits
    ldi FACTOR, 1 << \bits
    multiply_even \buffer, 0, PAIR_0
    multiply_even \buffer, 2, PAIR_2
    multiply_odd \buffer, 1, PAIR_0, PAIR_2
    multiply_even \buffer, 4, \buffer
    multiply_odd \buffer, 3, PAIR_2, \buffer
    multiply_even \buffer, 6, (\buffer + 2)
    multiply_odd \buffer, 5, \buffer, (\buffer + 2)
    multiply_odd \buffer, 7, (\buffer + 2), PAIR_0
    .irp z, 0, 1, 2, 3
        store_byte \lane, \z, \bytes, (PAIR_0 + \z)
        store_byte \lane, (\z + 4), \bytes, (\buffer + \z)
    .endr
.endm

// Stores a buffer in a lane, rotated left by the cheapest means.
.macro store_rotated buffer, lane, offset
    .Lbits = \offset % 8
    .Lbytes = \offset / 8
    .if .Lbits == 4 || .Lbits == 5
        store_multiplied \buffer, \lane, .Lbytes, .Lbits
        .exitm
    .elseif .Lbits < 4
        .rept .Lbits
            rotate_left \buffer
        .endr
    .else
        .rept 8 - .Lbits
            rotate_right \buffer
        .endr
        .Lbytes = .Lbytes + 1
    .endif
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
        store_byte \lane, \z, .Lbytes, (\buffer + \z)
    .endr
.endm

// Pi moves 24 lanes in one cycle. Two buffers take turns: the lane that is about to be overwritten is loaded
// first. The visit macro is given the buffer and the number of each lane before it is rotated.
.macro rho_pi visit
    FIRST = 10
    clr ZERO
    .Lx = FIRST % 5
    .Ly = FIRST / 5
    .Lbuffer = BUFFER_A
    load_lane .Lbuffer, FIRST
    .irp offset, 3, 6, 10, 15, 21, 28, 36, 45, 55, 2, 14, 27, 41, 56, 8, 25, 43, 62, 18, 39, 61, 20, 44, 1
        \visit .Lbuffer, (.Lx + 5 * .Ly)
        .Lto = .Ly + 5 * ((2 * .Lx + 3 * .Ly) % 5)
        .Lother = BUFFER_A + BUFFER_B - .Lbuffer
        .if .Lto != FIRST
            load_lane .Lother, .Lto
        .endif
        store_rotated .Lbuffer, .Lto, \offset
        .Lx = .Lto % 5
        .Ly = .Lto / 5
        .Lbuffer = .Lother
    .endr
.endm

// ---- chi and iota ----

// Chi takes two slices of a row at a time, since MOVW copies two registers for the price of one.
#define ROW(x) (2 + 2 * (x))
COPY_1 = 12
COPY_2 = 14

.macro both operation, to, from
    \operation \to, \from
    \operation \to + 1, \from + 1
.endm

.macro invert pair
    com \pair
    com \pair + 1
.endm

// Iota's constants have bits in bytes 0, 1, 3 and 7 only. Z walks their table.
.macro store_pair lane, z, pair
    .irp i, 0, 1
        .if \lane == 0 && (0x8b >> (\z + \i)) & 1
            lpm r0, Z+
            eor \pair + \i, r0
        .endif
        sts STATE(\lane, \z + \i), \pair + \i
    .endr
.endm

// Three inversions serve all five lanes, since a ^ (~b & c) is also ~a ^ (b | ~c).
.macro chi_iota
    .irp first, 0, 5, 10, 15, 20
        .irp z, 0, 2, 4, 6
            .irp x, 0, 1, 2, 3, 4
                lds ROW(\x), STATE(\first + \x, \z)
                lds ROW(\x) + 1, STATE(\first + \x, \z + 1)
            .endr
            movw COPY_1, ROW(1)
            movw COPY_2, ROW(2)
            invert ROW(1)
            invert ROW(3)
            both or, COPY_2, ROW(3)
            both eor, COPY_2, ROW(1)
            store_pair (\first + 1), \z, COPY_2
            both and, ROW(1), ROW(2)
            both eor, ROW(1), ROW(0)
            store_pair \first, \z, ROW(1)
            invert ROW(0)
            both and, COPY_1, ROW(0)
            both eor, COPY_1, ROW(4)
            store_pair (\first + 4), \z, COPY_1
            both or, ROW(0), ROW(4)
            both eor, ROW(0), ROW(3)
            store_pair (\first + 3), \z, ROW(0)
            both and, ROW(4), ROW(3)
            both eor, ROW(4), ROW(2)
            store_pair (\first + 2), \z, ROW(4)
        .endr
    .endr
.endm

// ---- the permutation ----

// Defines keccak_f1600, given a macro for theta, rho and pi, which may use every register.
.macro permutation theta_rho_pi
    .section .progmem.round_constants, "a"
round_constants:
    .Llfsr = 1
    .rept 24
        .Lconstant = 0
        .irp bit, 0, 1, 3, 7, 15, 23, 31 // bits 31 and 63 lie in the third and fourth bytes of the table
            .Lconstant = .Lconstant | (.Llfsr & 1) << \bit
            .Llfsr = (.Llfsr << 1) ^ ((.Llfsr >> 7) * 0x171)
        .endr
        .long .Lconstant
    .endr
round_constants_end:

    .text
    .global keccak_f1600
    .type keccak_f1600, @function
keccak_f1600:
    .irp saved, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29
        push \saved
    .endr
    ldi r30, lo8(round_constants)
    ldi r31, hi8(round_constants)
.Lround:
    push r30
    push r31
    \theta_rho_pi
    pop r31
    pop r30
    chi_iota
    cpi r30, lo8(round_constants_end)
    breq .Ldone
    jmp .Lround
.Ldone:
    .irp saved, 29, 28, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2
        pop \saved
    .endr
    clr r1
    ret
    .size keccak_f1600, . - keccak_f1600
.endm
