package engine

import (
	"math/bits"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/internal/native/hit"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Scratch are the registers that a question's native form may spoil. They keep nothing from one step to the next.
var Scratch = [6]native.Operand{native.Reg(0), native.Reg(1), native.Reg(2), native.Reg(3), native.Reg(4), native.Reg(5)}

// Reach is how far data may lie from the engine's own and be addressed in one instruction. Only a test lowers it.
var Reach int64 = 1<<31 - 1<<26

// Coder is what a question's native form is written with. The form ends with Answer or Leave. It may schedule no event.
type Coder struct {
	*native.Code
	world    *World
	tables   *tables
	l1i, l1d hit.Port
	question
}

// question is the one being written.
type question struct {
	cycle    int16
	expected uint64         // the answer with which the code runs straight on
	resume   native.Address // where it does, once that is known. The rest of the form is then out of the way
	answers  []knownExit
	other    native.Link
	leaving  []native.Link // for Go to answer
}

// At returns a number in Go's memory, which must stay alive. The operand holds until the next call to At or to a hit.
func At[T any](c *Coder, p *T) native.Operand {
	types := [...]native.Type{native.U8, native.U16, native.U32, native.U64}
	return native.At(c.reach(native.AddressOf(p))).As(types[min(bits.TrailingZeros(uint(unsafe.Sizeof(*p))), 3)])
}

func (c *Coder) reach(address uint64) (base native.Operand, offset int32) {
	if distance := int64(address - native.AddressOf(c.tables)); max(distance, -distance) < Reach {
		return native.Reg(rTables), int32(distance)
	}
	c.Move(native.Reg(rFar), native.Const(address))
	return native.Reg(rFar), 0
}

// Word returns a word of the trace. It may leave, so it must come before any change.
func (c *Coder) Word(word Word) native.Operand {
	offset := int(int16(word))
	if max(offset, -offset) >= wordReach {
		c.LeaveBy(c.Jump())
	}
	return native.At(native.Reg(rWords), offset*int(wordBytes))
}

// Base is Word for the isa.Base beside it.
func (c *Coder) Base(word Word) native.Operand {
	return c.Word(word).Plus(unsafe.Offsetof(isa.Trace{}.Bases) - unsafe.Offsetof(isa.Trace{}.Words))
}

// Cycle returns the question's, counted from the start of its segment.
func (c *Coder) Cycle() native.Operand { return native.Const(c.cycle) }

// AddStart adds that start to a register.
func (c *Coder) AddStart(to native.Operand) {
	c.Update(native.Add, to, native.Reg(rLate))
	c.Update(native.Add, to, At(c, &c.tables.due))
}

// FetchHit is the L1I's ReadHit, and leaves unless that succeeds. Like the next two, it spoils the last two of Scratch.
func (c *Coder) FetchHit(address uint64) {
	c.LeaveBy(c.aimed(&c.l1i).Fetch(c.Code, address, Scratch[4]))
}

// ReadHit is the L1D's.
func (c *Coder) ReadHit(address native.Operand, size uint8) {
	c.LeaveBy(c.L1D().Read(c.Code, address, size, Scratch[4], Scratch[5]))
}

// WriteHit is the L1D's.
func (c *Coder) WriteHit(address native.Operand, size uint8) {
	c.LeaveBy(c.L1D().Write(c.Code, address, size, Scratch[4], Scratch[5]))
}

// L1D returns the data cache, for one use that comes before the next At.
func (c *Coder) L1D() *hit.Port { return c.aimed(&c.l1d) }

// Subroutine writes one, in a prelude.
func (c *Coder) Subroutine(write func()) native.Address {
	start := c.Here()
	write()
	c.Return()
	return start
}

// CallTo calls it.
func (c *Coder) CallTo(subroutine native.Address) { c.Aim(c.Call(), subroutine) }

// Update sets to = to op by.
func (c *Coder) Update(op native.Op, to, by native.Operand) { c.Op(op, to, to, by) }

func (c *Coder) aimed(p *hit.Port) *hit.Port {
	p.Table, p.Offset = c.reach(p.Hints)
	return p
}

// LeaveBy makes a jump hand the question to Go.
func (c *Coder) LeaveBy(link native.Link) { c.leaving = append(c.leaving, link) }

// LeaveIf hands it over if a condition holds.
func (c *Coder) LeaveIf(when native.Condition, a, b native.Operand) { c.LeaveBy(c.Branch(when, a, b)) }

// Leave always does.
func (c *Coder) Leave() { c.LeaveBy(c.Jump()) }

// AnswerIf gives an answer if a condition holds.
func (c *Coder) AnswerIf(when native.Condition, a, b native.Operand, answer uint64) {
	switch {
	case answer != c.expected:
		c.answers = append(c.answers, knownExit{c.Branch(when, a, b), answer})
	case c.resume != 0:
		c.Aim(c.Branch(when, a, b), c.resume)
	default:
		otherwise := c.Branch(when.Not(), a, b)
		c.resume = c.Here()
		c.In(native.Cold)
		c.Land(otherwise)
	}
}

// Answer gives an operand as the answer.
func (c *Coder) Answer(answer native.Operand) {
	switch value, constant := answer.Constant(); {
	case !constant:
		c.Move(Scratch[0], answer)
		c.other = c.Branch(native.NotEqual, Scratch[0], native.Const(c.expected))
	case value != c.expected:
		c.answers = append(c.answers, knownExit{c.Jump(), value})
		return
	}
	if c.resume == 0 {
		c.resume = c.Here()
	} else {
		c.Aim(c.Jump(), c.resume)
	}
}

// AnswerUnlessNegative follows a subroutine, which cannot leave, and so returns a negative number instead.
func (c *Coder) AnswerUnlessNegative(answer native.Operand) {
	c.LeaveIf(native.Less, answer, native.Const(0))
	c.Answer(answer)
}
