package cpu

import (
	"iter"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Warm is Skip, except that the instructions still train the caches and the predictor.
// It follows the program as Advance does, so it needs Resume after each stop of the hart.
func (c *Core) Warm(n int) {
	e, m := c.engine, c.engine.Machine()
	e.Settle()
	pc, word := e.Next()
	// A prefetch or write-back that landed meanwhile would do so at a place that depends on the size of the batch.
	for m.Queue.Next() != event.Never {
		e.Stall(pc, FastForward, max(0, m.Clock.Cycle(m.Queue.Next())-e.Now()))
	}
	left := n
	if !m.Plain {
		pc, word, left = c.warmer.warmBlocks(pc, word, n)
	}
	inst := e.At(pc)
	for range left {
		inst, word = c.warmer.warmOne(inst, word)
	}
	e.Resume(inst.PC)
	e.Skip(n)
}

// warmer shows retired instructions to the caches and the predictor, in no time.
type warmer struct {
	engine    *engine.Engine
	machine   *engine.Machine
	predictor *predict.Predictor
	line      uint64 // the last one fetched, or noLine
	basicBlocks
}

const noLine = 1

// lineOf returns the line that holds the end of an instruction.
func (w *warmer) lineOf(inst *engine.Inst) uint64 {
	return (inst.End() - 1) & -uint64(w.machine.L1I.Line())
}

// warmOne returns the next instruction, and its place in the trace.
func (w *warmer) warmOne(inst *engine.Inst, word engine.Word) (*engine.Inst, engine.Word) {
	m := w.machine
	if line := w.lineOf(inst); line != w.line {
		w.line = line
		if address, ok := m.Code.Physical(line); ok {
			m.L1I.WarmFrom(address, address, false)
		}
	}
	for step := range stepsOf(inst) {
		if accesses(step) {
			m.L1D.WarmFrom(step.PC, m.Access(word).Address(), step.Writes())
		}
		if step.Class.Traced() {
			word++
		}
	}
	if !inst.Control() {
		return w.engine.After(inst), word
	}
	next := m.Successor(inst, word-1)
	w.predictor.Warm(inst.PC, inst.Size, predict.KindOf(&inst.Shape), inst.Target, outcome(next, inst.End()))
	return w.engine.At(next), word
}

// stepsOf yields an instruction's earlier micro-ops, and then itself.
func stepsOf(inst *engine.Inst) iter.Seq[*engine.Inst] {
	return func(yield func(*engine.Inst) bool) {
		for _, step := range inst.Steps() {
			if !yield(step) {
				return
			}
		}
		yield(inst)
	}
}

func accesses(inst *engine.Inst) bool { return inst.Class >= isa.Load && inst.Class <= isa.Atomic }

// outcome says where a branch went as a predictor would.
func outcome(next, end uint64) uint64 {
	if next == end {
		return predict.FallThrough
	}
	return next
}
