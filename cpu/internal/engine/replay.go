package engine

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// replay follows remembered segments from step i, and is where nearly all the time of a run goes. It returns the
// question that got a new answer, and that answer; or zero if it stopped between segments, in e.state.
//
// The cases here are only quick ways to what World.answer would say.
//
//nolint:staticcheck // a tagged switch would not keep the order of the comparisons
func (e *Engine) replay(i uint32) (question uint32, answer uint64) {
	w, steps := e.World, e.memo.steps
	for {
		s := &steps[i]
		var got uint64
		if s.kind < firstControllerKind {
			switch k := s.kind; {
			case k == askRead:
				if address := w.operand(s.word); !w.eventsDue(s) && w.L1D.ReadHit(address, uint64(s.width)) {
					w.strides.note(s.argument, address)
				} else {
					got = w.answer(s)
				}
			case k == askFetch:
				if w.eventsDue(s) || !w.L1I.ReadHit(s.argument, 1) {
					got = w.answer(s)
				}
			case k == end:
				w.start += event.Cycles(s.cycle)
				w.firstWord += Word(s.word)
				w.available -= int(s.width)
				if s.answer == 0 {
					e.memo.unpaid = append(e.memo.unpaid, i)
					s.other = e.memo.states[s.extra].first
				}
				s.answer++
				if w.auditor != nil {
					w.audit(e.memo.bill(s))
				}
				if i = s.other; i == 0 || w.available <= segmentInstructions {
					e.state = uint32(s.extra)
					s.other = e.memo.states[s.extra].first
					return 0, 0
				}
				continue
			case k == askPrediction:
				got = w.predictor.Predict(s.argument, s.width, predict.Kind(s.otherWidth), s.argument+uint64(s.extra))
			case k == askValue:
				got = w.operand(s.word)
			case k == askCoverage:
				got = uint64(w.coverage(s))
			case k == askWrite:
				if w.eventsDue(s) || !w.L1D.WriteHit(w.operand(s.word), uint64(s.width)) {
					got = w.answer(s)
				}
			case k == doConfirm:
				w.predictor.Confirm(uint32(s.extra))
			case k == askSignals:
				if w.eventsDue(s) || w.signals != 0 {
					got = w.answer(s)
				}
			default:
				got = w.answer(s)
			}
		} else {
			switch k := s.kind; {
			case k == askLine:
				if w.eventsDue(s) || !w.L1I.ReadHit(s.argument, 1) {
					got = w.answerControlled(w.start+event.Cycles(s.cycle), s)
				}
			case k == askLoad:
				now, address := w.start+event.Cycles(s.cycle), w.operand(s.word)
				if now >= w.due || !w.controller.Start(now, address) || !w.L1D.ReadHit(address, uint64(s.width)) {
					got = w.answerControlled(now, s)
				}
			case k == askDirection:
				got = w.bimodal.Direction(s.argument, s.width)
			case k == askOutcome:
				got = w.operand(s.word)
				w.bimodal.Resolve(s.argument, got != s.argument+uint64(s.width), got != s.argument+uint64(s.extra))
			case k == askStore:
				got = w.store(w.start + event.Cycles(s.cycle))
			case k == doQueue:
				w.controller.Queue(isa.Access(w.operand(s.word)), s.width, s.argument)
			case k == askJump:
				got = w.bimodal.Jump(s.argument, s.width, predict.Kind(s.otherWidth), s.argument+uint64(s.extra))
			default:
				got = w.answer(s)
			}
		}
		if got != s.answer {
			branch := s.other
			for branch != 0 && steps[branch].answer != got {
				branch = steps[branch].other
			}
			if branch == 0 {
				return i, got
			}
			i = branch
		}
		i++
	}
}

func (w *World) eventsDue(s *step) bool { return w.start+event.Cycles(s.cycle) >= w.due }
