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
		last, surprised := e.replay(&m.steps[first])
		if !surprised {
			end := as[segmentEnd](&last.operands)
			e.state = m.outcomes[end.outcome].state
			end.next = m.states[e.state].first
			return
		}
		question, answer := m.index(last), e.news
		e.news = knownAnswer{}
		e.state, s.known = m.retrace(question, append(s.known, answer))
		e.restore()
		m.addAlternative(question, answer)
	}
	s.recording = true
	cycles := e.runSegment(nil)
	s.recording = false
	words := e.nextWord
	e.numberState()
	m.addSteps(s, cycles, words, e.state)
	if m.full() {
		e.unpin()
		m.evict()
		e.numberState()
	}
	// A state that was never left is about to be recorded, and the pipeline is already in it.
	e.replayed = m.states[e.state].first != 0
}

// replay follows remembered segments from a step, and is where nearly all the time of a run goes. It returns the
// end of the last segment, or else a step that met a new answer, which it leaves in w.news.
//
//nolint:staticcheck // a tagged switch would not keep the order of the comparisons
func (w *World) replay(s *step) (last *step, surprised bool) {
	m := &w.machine
	for {
		if s.entry {
			var got uint64
			var answered bool
			if s, got, answered = w.compiler.run(s); answered {
				next := w.memo.follow(s, got)
				if next == nil {
					w.news = knownAnswer{value: got}
					return s, true
				}
				s = next
				continue
			}
		}
		now, k := w.start+event.Cycles(s.cycle), s.kind
		if now >= m.due {
			if w.signalsCome(w.memo.steps[w.memo.index(s)-1].cycle, s.cycle) {
				k = signalStep
			}
		}
		var got uint64
		switch access := as[Access](&s.operands); {
		case k == readStep && m.L1D.ReadHit(m.Word(access.Word), uint64(access.Width)):
		case k == fetchStep && m.L1I.ReadHit(access.Address, 1):
		case k == writeStep && m.L1D.WriteHit(m.Word(access.Word), uint64(access.Width)):
		case k > signalStep:
			a := &w.answerers[k]
			got = a.answer(&s.operands, a.part, now)
		case k == valueStep:
			got = m.Word(*as[Word](&s.operands))
		case k == endStep:
			end := as[segmentEnd](&s.operands)
			w.start = now
			m.origin += Word(end.words)
			w.available -= int(end.instructions)
			if end.replays++; end.replays == 1 || w.auditor != nil {
				w.noteReplay(s)
			}
			if end.visits++; end.visits >= w.compiler.hot {
				w.compiler.visit(s)
			}
			if end.next == 0 || w.available <= lookahead {
				return s, false
			}
			s = &w.memo.steps[end.next]
			continue
		default:
			if w.news.signalCycle == 0 { // the step expects signals, and none have come
				w.news = knownAnswer{signalCycle: s.cycle}
			}
			next := w.memo.findSignals(w.memo.index(s), w.news)
			if next == 0 {
				return s, true
			}
			s, w.news = &w.memo.steps[next+1], knownAnswer{}
			continue
		}
		if got != s.answer {
			other := &w.memo.steps[s.other]
			if other.answer != got || other.kind != otherAnswer {
				next := w.memo.findAnswer(s, got)
				if next == 0 {
					w.news = knownAnswer{value: got}
					return s, true
				}
				other = &w.memo.steps[next]
			}
			s = other
		}
		s = s.following()
	}
}

// follow returns the step that comes after an answer to a question, or nil if that answer is new.
func (m *memo) follow(question *step, answer uint64) *step {
	if answer == question.answer {
		return question.following()
	}
	if other := m.findAnswer(question, answer); other != 0 {
		return &m.steps[other+1]
	}
	return nil
}

// signalsCome runs the events up to a cycle of the segment. It stops if a cycle after last brings signals, and
// leaves those in w.news.
func (w *World) signalsCome(last, cycle int16) bool {
	at := w.machine.runEvents(w.start+event.Cycles(last), w.start+event.Cycles(cycle))
	if at != 0 {
		w.news = knownAnswer{uint64(w.machine.takeSignals()), int16(at - w.start)}
	}
	return at != 0
}

func (w *World) noteReplay(s *step) {
	end := as[segmentEnd](&s.operands)
	if end.replays == 1 {
		w.memo.uncharged = append(w.memo.uncharged, w.memo.index(s))
	}
	if w.auditor != nil {
		w.audit(w.memo.costsOf(end))
	}
}
