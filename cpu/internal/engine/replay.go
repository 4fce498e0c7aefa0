package engine

import "github.com/cyclesweep/cyclesweep/event"

// replayOrRecord replays from the present state, and has the pipeline work out the first segment that is new.
func (e *Engine) replayOrRecord() {
	m, s := &e.memo, &e.segment
	if first := m.states[e.state].first; first == 0 {
		e.restore()
		m.addRoot(e.state)
	} else {
		e.replayed = true
		question, answer := e.replay(first)
		if question == 0 {
			return
		}
		e.state, s.known = m.retrace(question, append(s.known, answer))
		e.restore()
		m.addAlternative(question, answer)
	}
	s.recording = true
	cycles := e.runSegment(nil)
	s.recording = false
	if m.full() {
		e.forgetSegments()
		return
	}
	words := e.nextWord
	e.numberState()
	m.addSteps(s, cycles, words, e.state)
	// A state that was never left is about to be recorded, and the pipeline is already in it.
	e.replayed = m.states[e.state].first != 0
}

// replay follows remembered segments from step i, and is where nearly all the time of a run goes. It returns the
// step that met a new answer, and that answer; or zero if it stopped between segments, in e.state.
func (e *Engine) replay(i uint32) (question uint32, answer knownAnswer) {
	w := e.World
	for ; ; i++ {
		steps := e.memo.steps
		s := &steps[i]
		now := w.start + event.Cycles(s.cycle)
		if now >= w.machine.due || s.kind == signalStep {
			if signals := e.signalsBefore(i); signals.signalCycle != 0 {
				next := e.memo.findSignals(i, signals)
				if next == 0 {
					return i, signals
				}
				i = next
				continue
			}
		}
		var got uint64
		switch {
		case s.kind >= firstQuestion:
			a := &w.answerers[s.kind]
			got = a.answer(&s.operands, a.part, now)
		case s.kind == valueStep:
			got = w.machine.Word(*as[Word](&s.operands))
		default:
			end := as[segmentEnd](&s.operands)
			w.start = now
			w.machine.origin += Word(end.words)
			w.available -= int(end.instructions)
			if end.replays++; end.replays == 1 {
				e.memo.uncharged = append(e.memo.uncharged, i)
			}
			if w.auditor != nil {
				w.audit(e.memo.costsOf(end))
			}
			if end.next == 0 || w.available <= segmentInstructions {
				e.state = e.memo.outcomes[end.outcome].state
				end.next = e.memo.states[e.state].first
				return 0, knownAnswer{}
			}
			i = end.next - 1
			continue
		}
		if got != s.answer {
			next := s.other
			if other := &e.memo.steps[next]; other.answer != got || other.kind != otherAnswer {
				if next = e.memo.findAnswer(s, got); next == 0 {
					return i, knownAnswer{value: got}
				}
			}
			i = next
		}
	}
}

// signalsBefore runs the events up to a step, and returns the first signals since the step before it.
// If the step expects signals that have not come, that is news too.
func (e *Engine) signalsBefore(i uint32) knownAnswer {
	last, s := &e.memo.steps[i-1], &e.memo.steps[i]
	if cycle := e.machine.runEvents(e.start+event.Cycles(last.cycle), e.start+event.Cycles(s.cycle)); cycle != 0 {
		return knownAnswer{uint64(e.machine.takeSignals()), int16(cycle - e.start)}
	}
	if s.kind == signalStep {
		return knownAnswer{signalCycle: s.cycle}
	}
	return knownAnswer{}
}
