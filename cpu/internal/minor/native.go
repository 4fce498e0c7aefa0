package minor

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/internal/native"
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
