package riscv

import (
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// integerOp says how to compile an instruction that computes one register from two.
type integerOp struct {
	// compile sets rd from x and y, which rd may be. It may spoil rScratch, and for the ops after SLLUW also rWindow.
	compile func(b *block, o integerOp, rd, x, y native.Operand)
	op      native.Op
	word    bool        // it works on 32 bits, and extends the sign
	takes   native.Type // of x
}

var integerOps = [decode.Ops]integerOp{
	decode.ADD: plain(native.Add), decode.SUB: plain(native.Sub), decode.MUL: plain(native.Mul),
	decode.AND: plain(native.And), decode.OR: plain(native.Or), decode.XOR: plain(native.Xor), decode.ANDN: plain(native.AndNot),
	decode.SLL: plain(native.ShiftLeft), decode.SRL: plain(native.ShiftRight), decode.SRA: plain(native.ShiftRightSigned),
	decode.ROR: plain(native.RotateRight), decode.MULH: plain(native.MulHighSigned), decode.MULHU: plain(native.MulHigh),
	decode.CLZ: plain(native.LeadingZeros), decode.CTZ: plain(native.TrailingZeros), decode.CPOP: plain(native.CountOnes),
	decode.REV8: plain(native.ReverseBytes),

	decode.ADDW: onWords(native.Add), decode.SUBW: onWords(native.Sub), decode.MULW: onWords(native.Mul),
	decode.SLLW: onWords(native.ShiftLeft), decode.SRLW: onWords(native.ShiftRight), decode.SRAW: onWords(native.ShiftRightSigned),
	decode.RORW: onWords(native.RotateRight), decode.MULHW: onWords(native.MulHighSigned), decode.MULHUW: onWords(native.MulHigh),
	decode.CLZW: onWords(native.LeadingZeros), decode.CTZW: onWords(native.TrailingZeros), decode.CPOPW: onWords(native.CountOnes),
	decode.REV8W: onWords(native.ReverseBytes),

	decode.ADDUW: {compile: directly, op: native.Add, takes: native.U32},
	decode.SLLUW: {compile: directly, op: native.ShiftLeft, takes: native.U32},
	decode.SEXTB: {compile: directly, op: native.Add, takes: native.I8},
	decode.SEXTH: {compile: directly, op: native.Add, takes: native.I16},

	decode.SLT:  {compile: func(b *block, _ integerOp, rd, x, y native.Operand) { b.Set(rd, native.Less, x, y) }},
	decode.SLTU: {compile: func(b *block, _ integerOp, rd, x, y native.Operand) { b.Set(rd, native.Below, x, y) }},
	decode.ORN:  {compile: inverted, op: native.Or}, decode.XNOR: {compile: inverted, op: native.Xor},
	decode.ROL: {compile: rotateLeft}, decode.ROLW: {compile: rotateLeft, word: true},

	decode.SH1ADD: scaled(1, false, native.U64), decode.SH2ADD: scaled(2, false, native.U64), decode.SH3ADD: scaled(3, false, native.U64),
	decode.SH1ADDW: scaled(1, true, native.U64), decode.SH2ADDW: scaled(2, true, native.U64), decode.SH3ADDW: scaled(3, true, native.U64),
	decode.SH1ADDUW: scaled(1, false, native.U32), decode.SH2ADDUW: scaled(2, false, native.U32), decode.SH3ADDUW: scaled(3, false, native.U32),

	decode.MAX: choose(native.Less), decode.MAXU: choose(native.Below), decode.MIN: choose(native.Greater), decode.MINU: choose(native.Above),
	decode.CZEROEQZ: zeroIf(native.Equal), decode.CZERONEZ: zeroIf(native.NotEqual),

	decode.BCLR: {compile: oneBit, op: native.AndNot}, decode.BCLRW: {compile: oneBit, op: native.AndNot, word: true},
	decode.BSET: {compile: oneBit, op: native.Or}, decode.BSETW: {compile: oneBit, op: native.Or, word: true},
	decode.BINV: {compile: oneBit, op: native.Xor}, decode.BINVW: {compile: oneBit, op: native.Xor, word: true},
	decode.BEXT: {compile: extractBit}, decode.BEXTW: {compile: extractBit, word: true},

	decode.PACK:  {compile: pack, takes: native.U32},
	decode.PACKW: {compile: pack, takes: native.U16, word: true},
	decode.PACKH: {compile: pack, takes: native.U8},

	decode.SHA256SIG0: sigma(true, native.ShiftRight, 7, 18, 3), decode.SHA256SUM0: sigma(true, native.RotateRight, 2, 13, 22),
	decode.SHA256SIG1: sigma(true, native.ShiftRight, 17, 19, 10), decode.SHA256SUM1: sigma(true, native.RotateRight, 6, 11, 25),
	decode.SHA512SIG0: sigma(false, native.ShiftRight, 1, 8, 7), decode.SHA512SUM0: sigma(false, native.RotateRight, 28, 34, 39),
	decode.SHA512SIG1: sigma(false, native.ShiftRight, 19, 61, 6), decode.SHA512SUM1: sigma(false, native.RotateRight, 14, 18, 41),
}

func (b *block) integer(p *op) {
	o, y := integerOps[p.code], register(p.rs2)
	if p.rs2 == 0 { // an op has one or the other
		y = native.Const(p.imm)
	}
	if p.rd != discardRegister {
		o.compile(b, o, register(p.rd), register(p.rs1).As(o.takes), y)
	}
}

// at does an operation at the width of an instruction.
func (b *block) at(o integerOp, op native.Op, to, x, y native.Operand) {
	if o.word {
		b.OpWord(op, to, x, y)
	} else {
		b.Op(op, to, x, y)
	}
}

func plain(op native.Op) integerOp   { return integerOp{compile: directly, op: op} }
func onWords(op native.Op) integerOp { return integerOp{compile: directly, op: op, word: true} }

func directly(b *block, o integerOp, rd, x, y native.Operand) {
	switch {
	case o.op != native.Add:
		b.at(o, o.op, rd, x, y)
	case y == zero && o.word:
		b.Move(rd, x.As(native.I32))
	case y == zero:
		b.Move(rd, x)
	case x == zero && !o.word:
		b.Move(rd, y)
	default:
		b.at(o, o.op, rd, x, y)
	}
}

func inverted(b *block, o integerOp, rd, x, y native.Operand) {
	b.Op(native.Xor, scratch, y, native.Const(-1))
	b.Op(o.op, rd, x, scratch)
}

func rotateLeft(b *block, o integerOp, rd, x, y native.Operand) {
	b.Op(native.Sub, scratch, zero, y)
	b.at(o, native.RotateRight, rd, x, scratch)
}

func scaled(shift int, word bool, takes native.Type) integerOp {
	return integerOp{word: word, takes: takes, compile: func(b *block, o integerOp, rd, x, y native.Operand) {
		b.Op(native.ShiftLeft, scratch, x, native.Const(shift))
		b.at(o, native.Add, rd, scratch, y)
	}}
}

// choose takes y instead of x if a condition holds between them.
func choose(c native.Condition) integerOp {
	return integerOp{compile: func(b *block, _ integerOp, rd, x, y native.Operand) {
		b.Move(scratch, x)
		b.MoveIf(scratch, y, c, scratch, y)
		b.Move(rd, scratch)
	}}
}

func zeroIf(c native.Condition) integerOp {
	return integerOp{compile: func(b *block, _ integerOp, rd, x, y native.Operand) {
		b.Move(scratch, x)
		b.MoveIf(scratch, zero, c, y, zero)
		b.Move(rd, scratch)
	}}
}

func oneBit(b *block, o integerOp, rd, x, y native.Operand) {
	b.at(o, native.ShiftLeft, scratch, native.Const(1), y)
	b.at(o, o.op, rd, x, scratch)
}

func extractBit(b *block, o integerOp, rd, x, y native.Operand) {
	b.at(o, native.ShiftRight, scratch, x, y)
	b.Op(native.And, rd, scratch, native.Const(1))
}

func pack(b *block, o integerOp, rd, x, y native.Operand) {
	b.Op(native.ShiftLeft, scratch, y.As(o.takes), native.Const(8*o.takes.Size()))
	b.at(o, native.Or, rd, scratch, x)
}

// sigma is one of SHA-2's functions: two rotations, and a third or a shift.
func sigma(word bool, last native.Op, first, second, third int) integerOp {
	return integerOp{word: word, compile: func(b *block, o integerOp, rd, x, _ native.Operand) {
		b.at(o, native.RotateRight, scratch, x, native.Const(first))
		b.at(o, native.RotateRight, window, x, native.Const(second))
		b.Op(native.Xor, scratch, scratch, window)
		b.at(o, last, window, x, native.Const(third))
		b.Op(native.Xor, rd, scratch, window)
	}}
}

// divide leaves a divisor of 0 or -1 to Go. The word of the trace is worked out as in quotientBits.
func (b *block) divide(p *op) {
	signed, o := p.code == decode.DIV || p.code == decode.REM, integerOp{word: p.width() == 4}
	x, y := register(p.rs1), register(p.rs2)
	if o.word && signed {
		x, y = x.As(native.I32), y.As(native.I32)
	} else if o.word {
		x, y = x.As(native.U32), y.As(native.U32)
	}
	b.Move(scratch, y)
	if signed {
		b.Op(native.ShiftRightSigned, window, scratch, native.Const(63))
		b.Op(native.Xor, scratch, scratch, window)
	}
	b.leaveIf(native.Equal, scratch, zero)
	b.Op(native.LeadingZeros, b.word(), scratch, zero)
	b.Move(scratch, x)
	if signed {
		b.Op(native.Add, window, scratch, scratch)
		b.Op(native.Xor, window, window, native.Const(-1)) // ^a<<1 | 1
		b.MoveIf(scratch, window, native.Less, scratch, zero)
	}
	b.Op(native.LeadingZeros, scratch, scratch, zero)
	b.Op(native.Sub, window, b.word(), scratch)
	b.Op(native.Add, window, window, native.Const(1))
	b.MoveIf(window, zero, native.Less, window, zero)
	b.Move(b.word(), window)
	b.words++
	b.at(o, [...]native.Op{native.DivSigned, native.Div, native.RemSigned, native.Rem}[p.code-decode.DIV], register(p.rd), x, y)
}
