//go:build unix && !nonative

#include "textflag.h"

// func enter(from Address, registers *Registers)
//
// Native code runs on the goroutine's stack, in the margin that the prologue's check guarantees, and that check is also
// where a loop around Run yields to the collector. The prologue saves BP, and Go's wrapper restores R14 and X15.
// A signal finds its goroutine through thread-local storage, and the runtime neither preempts nor unwinds
// at a pc that it does not know. The order of the registers is that of hostRegisters.
TEXT ·enter(SB), 0, $8-16
	MOVQ from+0(FP), DX
	MOVQ registers+8(FP), AX
	MOVQ 0(AX), CX
	MOVQ 8(AX), BX
	MOVQ 16(AX), SI
	MOVQ 24(AX), DI
	MOVQ 32(AX), BP
	MOVQ 40(AX), R8
	MOVQ 48(AX), R9
	MOVQ 56(AX), R10
	MOVQ 64(AX), R11
	MOVQ 72(AX), R14
	MOVQ 80(AX), R15
	MOVQ 88(AX), R13
	MOVQ 96(AX), R12
	CALL DX
	MOVQ registers+8(FP), AX
	MOVQ CX, 0(AX)
	MOVQ BX, 8(AX)
	MOVQ SI, 16(AX)
	MOVQ DI, 24(AX)
	MOVQ BP, 32(AX)
	MOVQ R8, 40(AX)
	MOVQ R9, 48(AX)
	MOVQ R10, 56(AX)
	MOVQ R11, 64(AX)
	MOVQ R14, 72(AX)
	MOVQ R15, 80(AX)
	MOVQ R13, 88(AX)
	MOVQ R12, 96(AX)
	RET
