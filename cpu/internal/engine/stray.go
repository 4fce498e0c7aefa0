package engine

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/isa"
)

// The questions here are about a stray load: one on the wrong path after a conditional branch or a CSR instruction,
// whose base register nothing on that path has written. No hart runs it, but the trace may hold that register.

// Place is what can be told of a stray load's address.
type Place uint8

// The places.
const (
	Unknown  Place = iota // the trace holds some other register
	Unmapped              // the load would fault
	Mapped
)

// Locate looks for the address of a load that strays past the instruction last, which has this word.
func (w *World) Locate(load, last *Inst, word Word) Place {
	return Place(w.ask(step{kind: askPlace, word: w.place(word), extra: int32(load.id), argument: uint64(last.Class)}))
}

// StrayCoverage is Coverage for the load that Locate last found Mapped.
func (w *World) StrayCoverage(store *Inst, storeWord Word) Coverage {
	return Coverage(w.ask(step{kind: askStrayCoverage, word: w.place(storeWord), width: store.Width}))
}

// Stray sends the load that Locate last found Mapped to the L1D.
func (w *World) Stray(load *Inst, signal Signal) Outcome {
	return w.outcome(w.ask(step{kind: askStray, signal: signal, argument: load.PC}), load, aDataMiss)
}

// strayLoad is what Locate last found. If it crosses a line, it is only the first part.
type strayLoad struct {
	address uint64
	width   uint8
}

func (w *World) locate(q *step) Place {
	load, word := w.byID[q.extra], w.firstWord+Word(q.word)
	base := w.Trace.Bases[word%isa.TraceWords]
	if base.Register() != load.Sources[0] && isa.Class(q.argument) == isa.CSR {
		base = isa.Base(w.word(word))
	}
	if base.Register() != load.Sources[0] {
		return Unknown
	}
	written := w.Trace.Written - uint64(Word(w.Trace.Written)-word)
	address, mapped := w.Code.Readable(base.Value()+uint64(load.Offset), written)
	if !mapped {
		return Unmapped
	}
	line := uint64(w.L1D.Line())
	w.located = strayLoad{address, uint8(min(uint64(load.Width), line-address&(line-1)))}
	return Mapped
}

func (w *World) strayCoverage(q *step) Coverage {
	return covers(w.address(q.word), q.width, w.located.address, w.located.width)
}

func (w *World) stray(q *step) uint64 {
	w.request = cache.Request{Address: w.located.address, Size: isa.Bytes(w.located.width), PC: q.argument}
	return w.send(w.L1D, q, w.L1D.ReadLatency())
}
