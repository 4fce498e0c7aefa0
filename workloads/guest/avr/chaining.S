// Keccak-f[1600] with theta, rho and pi chained, after Kim, Youn and Seo (Sustainability 13(8):4324, 2021).
// One read of the state gives the five lanes of D. One walk along pi's cycle then xors D into each lane, rotates
// it, and stores it where pi wants it.
.file "chaining.S"
#include "steps.inc"

#define EFFECT(x, z) (effects + 8 * (x) + (z))
.lcomm effects, 5 * 8

// Eight registers hold one lane of D. It begins as D[0], which the first two lanes need.
HELD = 18

// The lanes whose D takes the held one's place, because it is wanted again before that is. That saves
// 10 of the 25 loads of a lane of D.
REPLACING = (1 << 7) | (1 << 18) | (1 << 16) | (1 << 24) | (1 << 23) | (1 << 12) | (1 << 14) | (1 << 6)

.macro work_out_effects
    begin_theta
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
        .if \z < 7
            parities \z
        .else
            last_parities
        .endif
        .irp x, 1, 2, 3, 4, 0
            effect (HELD + \z), \x, \z
            sts EFFECT(\x, \z), HELD + \z
        .endr
    .endr
    .Lheld = 0
.endm

.macro add_effect buffer, lane
    .Lcolumn = \lane % 5
    .if (REPLACING >> \lane) & 1
        .irp z, 0, 1, 2, 3, 4, 5, 6, 7
            lds HELD + \z, EFFECT(.Lcolumn, \z)
        .endr
        .Lheld = .Lcolumn
    .endif
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
        .if .Lcolumn == .Lheld
            eor \buffer + \z, HELD + \z
        .else
            lds r0, EFFECT(.Lcolumn, \z)
            eor \buffer + \z, r0
        .endif
    .endr
.endm

.macro theta_rho_pi
    work_out_effects
    load_lane BUFFER_A, 0 // which neither rho nor pi moves
    add_effect BUFFER_A, 0
    store_rotated BUFFER_A, 0, 0
    rho_pi add_effect
.endm

permutation theta_rho_pi
