package minor

import (
	"math/bits"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
)

// These are the native forms of the questions.

// distance sets a register to the low half of the distance from a store to the end of a load, and returns what that is
// below if they may overlap.
func distance(c *engine.Coder, to, load, store native.Operand, loadWidth, storeWidth uint8) native.Operand {
	c.Op32(native.Add, to, load, native.Const(loadWidth-1))
	c.Op32(native.Sub, to, to, store)
	return native.Const(loadWidth + storeWidth - 1)
}

func (q *compare) compile(c *engine.Coder) {
	load, store, x := c.Word(q.load.word), c.Word(q.store.word), engine.Scratch[0]
	c.AnswerIf(native.AboveOrEqual, x, distance(c, x, load, store, q.load.width, q.store.width), uint64(disjoint))
	if q.store.width >= q.load.width {
		c.Op(native.Sub, x, load, store)
		c.AnswerIf(native.BelowOrEqual, x, native.Const(q.store.width-q.load.width), uint64(covered))
	}
	c.Leave()
}

// compile looks only at the low halves of addresses. An answer of 1 is always safe.
func (q *nearStores) compile(c *engine.Coder) {
	end, x := engine.Scratch[0], engine.Scratch[1]
	c.Op32(native.Add, end, c.Word(q.load.word), native.Const(q.load.width-1))
	for ages := q.ages; ages != 0; ages &= ages - 1 {
		c.Op32(native.Sub, x, end, c.Word(q.load.word-engine.Word(bits.TrailingZeros64(ages))))
		c.AnswerIf(native.Below, x, native.Const(q.load.width+q.widest-1), 1)
	}
	c.Answer(native.Const(0))
}

// locatedPages are those that locate has found readable since the last drain. Mappings change only after one.
type locatedPages struct {
	slots [64]locatedPage
	used  bool
}

type locatedPage struct {
	last     uint64 // of its addresses, so that zero is no page
	physical uint64 // less the virtual address
}

const inPage = 1<<isa.PageBits - 1

func (l *locatedPages) note(virtual, physical uint64) {
	l.slots[virtual>>isa.PageBits%uint64(len(l.slots))], l.used = locatedPage{virtual | inPage, physical - virtual}, true
}

// CatchUp implements engine.Lagging.
func (p *Pipeline) CatchUp() {
	if pages := &p.ask.ports.pages; pages.used {
		*pages = locatedPages{}
	}
}

func (p *ports) compileLocate(q *locate, c *engine.Coder) {
	if q.afterCSR {
		c.Leave()
		return
	}
	const slotBytes = unsafe.Sizeof(locatedPage{})
	base, address, x, y := c.Base(q.word), engine.Scratch[0], engine.Scratch[1], engine.Scratch[2]
	c.AnswerIf(native.NotEqual, base.As(native.U8), native.Const(q.base), uint64(unknown))
	c.Op(native.ShiftRight, address, base, native.Const(8))
	c.Update(native.Add, address, native.Const(q.offset))
	c.Op32(native.ShiftRight, x, address, native.Const(isa.PageBits-bits.TrailingZeros(uint(slotBytes))))
	c.Op32(native.And, x, x, native.Const(unsafe.Sizeof(p.pages.slots)-slotBytes))
	c.Op(native.Or, y, address, native.Const(inPage))
	c.LeaveIf(native.NotEqual, y, engine.At(c, &p.pages.slots[0].last).Indexed(x, 1))
	c.Update(native.Add, address, engine.At(c, &p.pages.slots[0].physical).Indexed(x, 1))
	if q.width > 1 { // Go cuts off one that crosses a line
		c.Op32(native.And, x, address, native.Const(p.L1D.Line()-1))
		c.LeaveIf(native.Greater, x, native.Const(p.L1D.Line()-isa.Bytes(q.width)))
	}
	c.Move(engine.At(c, &p.located.address), address)
	c.Move(engine.At(c, &p.located.width), native.Const(q.width))
	c.Answer(native.Const(mapped))
}

func (p *ports) compileCompareLocated(q *compareLocated, c *engine.Coder) {
	const widest = 8
	store, x := c.Word(q.store.word), engine.Scratch[0]
	c.LeaveIf(native.Below, x, distance(c, x, engine.At(c, &p.located.address), store, widest, q.store.width))
	c.Answer(native.Const(disjoint))
}

func (p *ports) compileReadLocated(_ *readLocated, c *engine.Coder) {
	c.Move(engine.Scratch[0], engine.At(c, &p.located.address))
	c.ReadHit(engine.Scratch[0], 1)
	c.Answer(native.Const(0))
}
