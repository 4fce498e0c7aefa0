package riscv

import (
	"unsafe"

	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

var (
	reserved        = native.At(native.Reg(rHart), unsafe.Offsetof(Hart{}.reservation))
	reservedAddress = reserved.Plus(unsafe.Offsetof(reservation{}.address))
	reservedWidth   = reserved.Plus(unsafe.Offsetof(reservation{}.width)).As(native.U8)
)

var atomicOps = map[decode.Op]native.Op{
	decode.AMOADD: native.Add, decode.AMOXOR: native.Xor, decode.AMOAND: native.And, decode.AMOOR: native.Or,
}

// atomic compiles an op from LR to AMOOR. An sc that fails is left to Go.
func (b *block) atomic(p *op) {
	address, operand, result, cell := register(p.rs1), register(p.rs2), register(p.rd), native.At(window, 0)
	if p.width() == 4 {
		cell = cell.As(native.I32)
	}
	b.leaveIf(native.AnyBits, address, native.Const(p.width()-1))
	if p.code == decode.SC {
		b.leaveIf(native.NotEqual, reservedAddress, address)
		b.leaveIf(native.NotEqual, reservedWidth, native.Const(p.width()))
	}
	access := *p
	access.imm = 0
	b.openGroup(&access, span{accesses: 1, last: &access, stores: p.code != decode.LR})
	b.group.left = 0
	b.words++
	switch p.code {
	case decode.LR:
		b.Move(reservedAddress, address)
		b.Move(reservedWidth, native.Const(p.width()))
		b.Move(result, cell)
	case decode.SC:
		b.Move(cell, operand)
		b.Move(reservedAddress, zero)
		b.Move(reservedWidth, zero)
		b.Move(result, zero)
	case decode.AMOSWAP:
		b.Move(scratch, cell)
		b.Move(cell, operand)
		b.Move(result, scratch)
	default:
		b.Move(scratch, cell)
		b.Op(atomicOps[p.code], cell, scratch, operand)
		b.Move(result, scratch)
	}
}
