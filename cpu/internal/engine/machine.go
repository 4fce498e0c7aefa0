package engine

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Wiring is what a core is connected to.
type Wiring struct {
	Queue    *event.Queue
	Code     isa.Code
	Trace    *isa.Trace
	L1I, L1D *cache.Cache
	Units    Units // may be nil if no instruction is of class isa.Unit
	// Plain turns the shortcuts off: every cycle is worked out afresh. The results are the same.
	Plain bool
	// NoNative keeps to the portable shortcuts.
	NoNative bool
}

// Units is how the core sees the machine's plug-in units.
type Units interface {
	// Issue offers the instruction with this ticket, whose register sources are ready. Instructions come in
	// program order, and the queue has run up to now.
	//
	// If the unit takes it, Issue returns Base, and core must handle the token done at the time when the
	// instruction may commit and its results may be used, which is after now. Otherwise Issue returns
	// UnitCompute or UnitTransfer, whichever the instruction waits for, and core must handle the token
	// retry at a later time, when it is worth offering again.
	Issue(ticket uint64, now event.Cycles, core event.Handler, done, retry uint64) Cause
}

// Signal numbers one of the 64 wires on which late replies reach a pipeline, at the start of a cycle.
// Each pipeline assigns them as it likes.
type Signal uint8

// Token returns what the Machine must Handle to raise the signal.
func (s Signal) Token() uint64 { return 1 << s }

// Signals is a set of them.
type Signals uint64

// Has reports whether s is in the set.
func (set Signals) Has(s Signal) bool { return set>>s&1 != 0 }

// Machine is what the answer to a question sees. A Tick must not look at it.
type Machine struct {
	Wiring
	Clock event.Clock

	origin  Word         // the place in the trace from which Words count
	raised  Signals      // and not yet delivered
	due     event.Cycles // the first cycle that may bring an event or a signal. Until then nobody looks for one
	dueTime event.Picoseconds
}

// Word returns a word of the trace.
func (m *Machine) Word(word Word) uint64 { return m.Trace.Words[(m.origin+word)%isa.TraceWords] }

// Access returns the word of a load, store or atomic.
func (m *Machine) Access(word Word) isa.Access { return isa.Access(m.Word(word)) }

// Position returns how many words the hart had written before this one.
func (m *Machine) Position(word Word) uint64 {
	return m.Trace.Written - uint64(Word(m.Trace.Written)-m.origin-word)
}

// Handle raises the signals of a token.
func (m *Machine) Handle(_ event.Picoseconds, token uint64) { m.raised |= Signals(token) }

// CatchUp moves the queue's time to a cycle, and returns it. NoteEvents must follow.
func (m *Machine) CatchUp(now event.Cycles) event.Picoseconds {
	t := m.Clock.Time(now)
	m.Queue.RunUntil(t)
	return t
}

// NoteEvents must follow whatever may have scheduled an event or raised a signal.
func (m *Machine) NoteEvents() {
	switch next := m.Queue.Next(); {
	case m.raised != 0 || m.Plain:
		m.due = 0
	case next == event.Never:
		m.due, m.dueTime = event.Cycles(event.Never), next
	case next != m.dueTime || m.due == 0: // or else spare the division
		m.due, m.dueTime = m.Clock.Cycle(next), next
	}
}

func (m *Machine) takeSignals() Signals {
	signals := m.raised
	m.raised = 0
	m.NoteEvents()
	return signals
}

// runEvents runs the events up to cycle now. If one of the cycles after last brings signals, it stops at the first
// that does, and returns it. Otherwise it returns 0.
func (m *Machine) runEvents(last, now event.Cycles) event.Cycles {
	until := m.Clock.Time(now)
	for (m.raised == 0 || last == now) && m.Queue.Next() <= until {
		m.Queue.RunAhead(until)
	}
	if m.raised == 0 || last == now {
		m.NoteEvents()
		return 0
	}
	return m.awaitSignals(last)
}

// awaitSignals runs the events up to the first cycle after last that brings signals, and returns it.
func (m *Machine) awaitSignals(last event.Cycles) event.Cycles {
	for m.raised == 0 {
		if !m.Queue.RunAhead(event.Never) {
			panic("cpu: the pipeline waits for a reply that nothing will send")
		}
	}
	cycle := max(last+1, m.Clock.Cycle(m.Queue.Now()))
	m.CatchUp(cycle)
	return cycle
}
