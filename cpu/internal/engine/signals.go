package engine

import "github.com/cyclesweep/cyclesweep/event"

// Replies reach a pipeline as signals, at the start of a cycle. Most cycles bring none, so only those that do are
// remembered, and a replay looks for signals only when an event is due.

// Signal numbers one of the 64 wires on which replies come. Each pipeline assigns them as it likes.
type Signal uint8

// Signals is a set of them.
type Signals uint64

// Has reports whether s is in the set.
func (set Signals) Has(s Signal) bool { return set>>s&1 != 0 }

// Signals returns those that this cycle has brought. Ask in every cycle in which one is awaited, and in no other.
func (w *World) Signals() Signals {
	w.tape.polled = true
	return w.tape.heard
}

// Handle receives a reply or a retry from a cache or a unit. Its token is the Signals to raise.
func (w *World) Handle(_ event.Picoseconds, token uint64) { w.signals |= Signals(token) }

func (w *World) takeSignals() Signals {
	signals := w.signals
	w.signals = 0
	w.noteDue()
	return signals
}

// hear returns the signals of the cycle that is starting, from the machine unless a replay has already had them.
func (w *World) hear() Signals {
	t := &w.tape
	if n := len(t.known); n > 0 {
		known := t.known[n-1]
		if known.heardIn != w.elapsed {
			return 0
		}
		t.known = t.known[:n-1]
		return Signals(known.value)
	}
	if w.Stamp() < w.due || w.listen(w.elapsed-1, w.elapsed) == 0 {
		return 0
	}
	signals := w.takeSignals()
	if t.recording {
		t.steps = append(t.steps, step{kind: hear, cycle: w.elapsed, answer: uint64(signals)})
	}
	return signals
}

// listen runs the events up to a cycle of the segment. If one of the cycles after last brings signals, it stops
// at the first that does, and returns it. Otherwise it returns 0.
func (w *World) listen(last, cycle int16) int16 {
	until := w.clock.Time(w.start + event.Cycles(cycle))
	for (w.signals == 0 || last == cycle) && w.Queue.Next() <= until {
		w.Queue.RunAhead(until)
	}
	if w.signals == 0 || last == cycle {
		w.noteDue()
		return 0
	}
	return int16(w.deliveryCycle(w.start+event.Cycles(last)) - w.start)
}

// deliveryCycle returns the cycle after last in which the signals just raised are heard, and runs the events up to it.
func (w *World) deliveryCycle(last event.Cycles) event.Cycles {
	cycle := max(last+1, w.clock.Cycle(w.Queue.Now()))
	w.catchUp(cycle)
	return cycle
}

// sleep moves the segment later, so that its next cycle is one that brings signals. It returns them, and the cycles
// that its caller must charge.
func (w *World) sleep(q *step) (Signals, event.Cycles) {
	now := w.when(q)
	for w.signals == 0 {
		if !w.Queue.RunAhead(event.Never) {
			panic("cpu: the pipeline waits for a reply that nothing will send")
		}
	}
	slept := w.deliveryCycle(now) - now - 1
	w.pass(q.extra, Cause(q.width), slept)
	return w.takeSignals(), slept
}

// catchUp runs the events up to cycle now, and returns its time. Whoever does so, or schedules more, calls noteDue.
func (w *World) catchUp(now event.Cycles) event.Picoseconds {
	t := w.clock.Time(now)
	w.Queue.RunUntil(t)
	return t
}

func (w *World) noteDue() {
	switch next := w.Queue.Next(); {
	case w.signals != 0:
		w.due = 0
	case next == event.Never:
		w.due = event.Cycles(event.Never)
	default:
		w.due = w.clock.Cycle(next)
	}
}
