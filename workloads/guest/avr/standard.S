// Keccak-f[1600] in three passes over the state: theta, then rho with pi, then chi with iota.
// Pi and iota have no pass of their own, since one only chooses addresses and the other touches four bytes.
.file "standard.S"
#include "steps.inc"

KEPT = 12 // twenty registers

// Theta goes a slice at a time, so that D never leaves the registers and four bytes in five are loaded only once.
.macro theta
    begin_theta
    .irp z, 0, 1, 2, 3, 4, 5, 6, 7
        .if \z < 7
            parities \z, KEPT
        .else
            last_parities
        .endif
        .irp x, 0, 1, 2, 3, 4
            effect 1, \x, \z
            .irp y, 0, 1, 2, 3, 4
                .if \y > 0 && \z < 7
                    .Lbyte = KEPT + 4 * \x + \y - 1
                .else
                    .Lbyte = 0
                    lds .Lbyte, STATE(\x + 5 * \y, \z)
                .endif
                eor .Lbyte, r1
                sts STATE(\x + 5 * \y, \z), .Lbyte
            .endr
        .endr
    .endr
.endm

.macro leave_alone buffer, lane
.endm

.macro theta_rho_pi
    theta
    rho_pi leave_alone
.endm

permutation theta_rho_pi
