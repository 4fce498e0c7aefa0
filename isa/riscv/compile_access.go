package riscv

import (
	"math/bits"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/memory"
)

// accessGroup is a run of loads and stores from one value of one register, such as a function's saves. One window of
// the TLB is checked to hold them all, before the first.
type accessGroup struct {
	left   int            // accesses that are still to be compiled
	offset int64          // of the first, whose address on the host is in rWindow
	first  native.Operand // its word of the trace
}

// groupBytes keeps most groups from lying across the end of a page.
const groupBytes = 256

// accessTypes are those of the ops from LD on.
var accessTypes = [...]native.Type{
	native.U64, native.I32, native.U8, native.U32, native.U16, native.I16, native.I8, native.U32,
	native.U64, native.U32, native.U8, native.U16,
}

func (b *block) access(p *op) {
	g, offset := &b.group, int64(p.imm)
	if g.left == 0 {
		b.openGroup(p, b.findGroup(p))
	} else if b.compiler.detail >= WordsOnly {
		b.Op(native.Add, b.word(), g.first, native.Const(offset-g.offset))
	}
	g.left--
	b.words++
	switch at := native.At(window, offset-g.offset).As(accessTypes[p.code-decode.LD]); {
	case !p.isLoad():
		b.Move(at, register(p.rs2))
	case p.code == decode.FLW:
		b.Op(native.Or, register(p.rd), at, native.Const(uint64(nanBox)))
	default:
		b.Move(register(p.rd), at)
	}
}

// span is what a group touches.
type span struct {
	accesses int
	lowest   int64 // offset
	last     *op   // the access that ends highest
	stores   bool
}

func (p *op) end() int64 { return int64(p.imm) + int64(p.width()) }

// findGroup returns the accesses from the present one on that can share its check.
func (b *block) findGroup(first *op) span {
	s := span{lowest: int64(first.imm), last: first}
	for i := range b.ops {
		p := &b.ops[i]
		if p.code > decode.SLLUW { // the ops before it leave rWindow alone
			if p.code > decode.SH || p.rs1 != first.rs1 || max(p.end(), s.last.end())-min(int64(p.imm), s.lowest) > groupBytes {
				break
			}
			if p.end() > s.last.end() {
				s.last = p
			}
			s.accesses, s.lowest, s.stores = s.accesses+1, min(s.lowest, int64(p.imm)), s.stores || !p.isLoad()
		}
		if p.rd == first.rs1 || b.ungrouped {
			break
		}
	}
	return s
}

// openGroup checks a group as the fast loop checks an access. What may be stored to may be loaded from.
func (b *block) openGroup(first *op, s span) {
	const size, count = unsafe.Sizeof(memory.Window{}), uintptr(len(memory.Windows{}))
	half := unsafe.Offsetof(memory.TLB{}.Loads)
	if s.stores {
		half = unsafe.Offsetof(memory.TLB{}.Stores)
	}
	field := func(offset uintptr) native.Operand {
		return native.At(native.Reg(rTLB), half+offset).Indexed(window, 1)
	}
	highest, fits := int64(s.last.imm), unsafe.Offsetof(memory.Window{}.Fits)+2*uintptr(s.last.scale)
	b.Op(native.Add, scratch, register(first.rs1), native.Const(highest))
	b.Op32(native.ShiftRight, window, scratch, native.Const(memory.Fold))
	b.Op32(native.Xor, window, window, scratch)
	b.Op32(native.ShiftRight, window, window, native.Const(isa.PageBits-bits.TrailingZeros(uint(size))))
	b.Op32(native.And, window, window, native.Const((count-1)*size))
	b.Op(native.Sub, scratch, scratch, field(unsafe.Offsetof(memory.Window{}.Start)))

	e := exit{op: &b.ops[0]}
	e.links[0] = b.Branch(native.AboveOrEqual, scratch, field(fits).As(native.U16))
	if highest > s.lowest {
		e.links[1] = b.Branch(native.Below, scratch, native.Const(highest-s.lowest))
	}
	if s.accesses > 1 {
		e.kind = brokenGroup
	}
	stub := b.newExit(e)
	for _, link := range e.links {
		if link != 0 {
			b.Aim(link, stub)
		}
	}

	b.group = accessGroup{left: s.accesses, offset: int64(first.imm), first: b.word()}
	if b.group.offset != highest {
		b.Op(native.Add, scratch, scratch, native.Const(b.group.offset-highest))
	}
	if b.compiler.detail >= WordsOnly {
		b.Op(native.Add, b.word(), scratch, field(unsafe.Offsetof(memory.Window{}.Physical)))
	}
	b.Move(window, field(unsafe.Offsetof(memory.Window{}.Host)))
	b.Op(native.Add, window, window, scratch)
}
