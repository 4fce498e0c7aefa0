package predict

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/internal/native"
)

// These are the native forms of the methods of Bimodal. Each is short enough to go into every step.

func increment(c *engine.Coder, count *uint64) { c.Update(native.Add, engine.At(c, count), one) }

// CompileDirection answers as Direction does.
func (b *Bimodal) CompileDirection(c *engine.Coder, pc uint64, backward uint8) {
	increment(c, &b.stats.Lookups)
	increment(c, &b.stats.Conditional)
	c.AnswerIf(native.AnyBits, engine.At(c, entry(b.counters, pc>>1)), native.Const(2|counter(backward)*untrained), 1)
	c.Answer(zero)
}

// CompileResolve is Resolve.
func (b *Bimodal) CompileResolve(c *engine.Coder, pc uint64, taken, mispredicted bool) {
	if mispredicted {
		increment(c, &b.stats.Mispredicted)
	}
	at, up := engine.At(c, entry(b.counters, pc>>1)), bit(taken)
	// Nearly always it is at its limit already.
	done := c.Branch(native.Equal, at, native.Const(3*up))
	defer c.Land(done)
	var table uint64 // a byte for each value
	for value := range untrained + 1 {
		after := value &^ untrained
		after.train(up)
		table |= uint64(after) << (4 * value)
	}
	c.Op32(native.ShiftLeft, x, at, native.Const(2))
	c.Op32(native.ShiftRight, x, native.Const(table), x)
	c.Op32(native.And, at, x, native.Const(3))
}

// longestCompiledStack bounds the code of a call or a return, which moves every entry.
const longestCompiledStack = 8

// CompileJump answers as Jump does.
func (b *Bimodal) CompileJump(c *engine.Coder, pc uint64, size uint8, kind Kind, target uint64) {
	if kind&(Call|Return) != 0 && len(b.stack) > longestCompiledStack {
		c.Leave()
		return
	}
	increment(c, &b.stats.Lookups)
	move := func(to, from int) {
		c.Move(x, engine.At(c, &b.stack[from]))
		c.Move(engine.At(c, &b.stack[to]), x)
	}
	last, predicted := len(b.stack)-1, result
	switch {
	case kind&Return != 0:
		c.Move(result, engine.At(c, &b.stack[0]))
		if kind&Shadowed == 0 {
			for i := range last {
				move(i, i+1)
			}
			c.Move(engine.At(c, &b.stack[last]), zero)
		}
	case kind&Indirect != 0:
		c.Move(result, engine.At(c, entry(b.targets, pc>>1)))
		c.Set(x, native.NotEqual, result, zero)
		c.Update(native.Add, engine.At(c, &b.stats.TargetHits), x)
	default:
		predicted = native.Const(max(target, FallThrough))
	}
	if kind&(Call|Shadowed) == Call {
		for i := last; i > 0; i-- {
			move(i, i-1)
		}
		c.Move(engine.At(c, &b.stack[0]), native.Const(pc+uint64(size)))
	}
	if predicted == result {
		c.MoveIf(result, native.Const(FallThrough), native.Equal, result, zero)
	}
	c.Answer(predicted)
}

// CompileRetarget is Retarget, for a jump that did not fall through.
func (b *Bimodal) CompileRetarget(c *engine.Coder, pc uint64, kind Kind, next native.Operand) {
	increment(c, &b.stats.Mispredicted)
	if kind&(Indirect|Return) == Indirect {
		c.Move(engine.At(c, entry(b.targets, pc>>1)), next)
	}
}
