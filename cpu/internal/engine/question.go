package engine

import (
	"unsafe"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/native"
)

// Question is something that a pipeline asks of the machine, or tells it to do. Its operands are a Q.
type Question[Q any] struct {
	world *World
	kind  kind
}

// Define makes a question, which answer puts to a part of the machine in cycle now. It does so both when the
// pipeline asks and in a replay, so it must neither read nor change the pipeline. Events have run up to that cycle.
//
// A Q holds no reference, no physical address but a FetchLookup's, and takes at most 16 bytes. Each distinct answer costs a branch in the memo, so an
// answer should say no more than the pipeline needs. An order has the answer 0.
func Define[Q, Part any](w *World, part *Part, answer func(q *Q, part *Part, now event.Cycles) uint64) Question[Q] {
	w.defined++
	return define(w, firstQuestion+w.defined-1, part, answer)
}

// Lookup is the first look at an L1 cache.
type Lookup kind

// The look-ups.
const (
	FetchLookup = Lookup(fetchStep) // of the L1I, at the physical Address
	ReadLookup  = Lookup(readStep)  // of the L1D, at the address in the trace
	WriteLookup = Lookup(writeStep)
)

// Access is the operands of a Lookup.
type Access struct {
	Address uint64 // of the instruction; physical for a fetch
	Word    Word
	Width   uint8
	Signal  Signal // for a late reply
	Writes  bool
}

// DefineLookup is Define for a question whose answer is 0 whenever the cache's ReadHit or WriteHit succeeds, and which
// then does nothing else. Most steps are such hits, so a replay answers them in place. Each Lookup can be defined once.
func DefineLookup[Part any](w *World, l Lookup, part *Part, answer func(*Access, *Part, event.Cycles) uint64) Question[Access] {
	return define(w, kind(l), part, answer).Native(l.compile)
}

// Native gives a question a second form, which write puts into the native code of each hot step that asks it.
// It must do just what the answer in Go does, or else leave the step to that before it has changed anything.
func (q Question[Q]) Native(write func(q *Q, c *Coder)) Question[Q] {
	q.world.compiler.forms[q.kind] = func(o *operands, c *Coder) { write(as[Q](o), c) }
	return q
}

// Then is for a native form that only finds the answer, which is no constant, and changes nothing. What write adds comes
// after the branch on the answer, when that is known.
func (q Question[Q]) Then(write func(q *Q, answer uint64, c *Coder)) Question[Q] {
	q.world.compiler.sequels[q.kind] = func(o *operands, answer uint64, c *Coder) { write(as[Q](o), answer, c) }
	return q
}

func (l Lookup) compile(q *Access, c *Coder) {
	switch l {
	case FetchLookup:
		c.FetchHit(q.Address)
	case ReadLookup:
		c.ReadHit(c.Word(q.Word), q.Width)
	case WriteLookup:
		c.WriteHit(c.Word(q.Word), q.Width)
	}
	c.Answer(native.Const(0))
}

func define[Q, Part any](w *World, k kind, part *Part, answer func(*Q, *Part, event.Cycles) uint64) Question[Q] {
	if unsafe.Sizeof(*new(Q)) > unsafe.Sizeof(operands{}) {
		panic("cpu: a question's operands do not fit in a step")
	}
	w.answerers[k] = answerer{*(*untypedAnswer)(unsafe.Pointer(&answer)), unsafe.Pointer(part)}
	return Question[Q]{w, k}
}

// answerer is a definition without its types. A closure would keep them, at the cost of a second call in every step.
type answerer struct {
	answer untypedAnswer
	part   unsafe.Pointer
}

type untypedAnswer func(q *operands, part unsafe.Pointer, now event.Cycles) uint64

// operands holds a question's Q, or what the engine keeps in a step of its own.
type operands [2]uint64

func as[Q any](o *operands) *Q { return (*Q)(unsafe.Pointer(o)) }

// Ask returns the answer. Only a Tick may call it.
func (q Question[Q]) Ask(about Q) uint64 {
	*as[Q](&q.world.asking) = about
	return q.world.ask(q.kind)
}

// ask puts the question in w.asking to the machine, unless a replay already has.
func (w *World) ask(k kind) uint64 {
	s := &w.segment
	s.progress = true
	if n := len(s.known); n > 0 {
		answer := s.known[n-1].value
		s.known = s.known[:n-1]
		return answer
	}
	now := w.Now()
	if now >= w.machine.due {
		w.machine.runEvents(now, now)
	}
	answer := w.answerers[k].answer(&w.asking, w.answerers[k].part, now)
	if s.recording {
		s.steps = append(s.steps, step{kind: k, cycle: w.elapsed, answer: answer, operands: w.asking})
	}
	return answer
}

// Value asks for an issued instruction's word of the trace: where a branch went, or the work of a divide or root.
func (w *World) Value(word Word) uint64 { return Question[Word]{w, valueStep}.Ask(word) }

// offer hands an instruction to its plug-in unit.
type offer struct {
	ticket      Word
	done, retry Signal
}

func (q *offer) answer(m *Machine, now event.Cycles) uint64 {
	m.CatchUp(now)
	wait := m.Units.Issue(m.Word(q.ticket), now, m, q.done.Token(), q.retry.Token())
	m.NoteEvents()
	return uint64(wait)
}

// Offer offers the next instruction of the right path to its unit, before Issue. It answers as Units.Issue does.
func (w *World) Offer(done, retry Signal) Cause {
	return Cause(w.offer.Ask(offer{w.nextWord, done, retry}))
}
