package engine

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// replay follows remembered segments from step i, and is where nearly all the time of a run goes. It returns the
// step that met a new answer, and that answer; or zero if it stopped between segments, in e.state.
//
// The cases here are only quick ways to what World.answer would say.
//
//nolint:staticcheck // a tagged switch would not keep the order of the comparisons
func (e *Engine) replay(i uint32) (question uint32, answer knownAnswer) {
	w, steps := e.World, e.memo.steps
	for {
		s := &steps[i]
		if w.when(s) >= w.due {
			if cycle := w.listen(steps[i-1].cycle, s.cycle); cycle != 0 {
				signals := w.takeSignals()
				next := e.memo.afterSignals(i, cycle, signals)
				if next == 0 {
					return i, knownAnswer{uint64(signals), cycle}
				}
				i = next
				continue
			}
		}
		var got uint64
		if s.kind < firstControllerKind {
			switch k := s.kind; {
			case k == askRead:
				if !w.L1D.ReadHit(w.operand(s.word), uint64(s.width)) {
					got = w.access(s)
				}
			case k == askFetch:
				if !w.L1I.ReadHit(s.argument, 1) {
					got = w.fetch(s)
				}
			case k == end:
				w.start += event.Cycles(s.cycle)
				w.firstWord += Word(s.word)
				w.available -= int(s.width)
				if s.answer == 0 {
					e.memo.unpaid = append(e.memo.unpaid, i)
					e.memo.link(s)
				}
				s.answer++
				if w.auditor != nil {
					w.audit(e.memo.bill(s))
				}
				if i = uint32(s.argument); i == 0 || w.available <= segmentInstructions {
					e.state = uint32(s.extra)
					e.memo.link(s)
					return 0, knownAnswer{}
				}
				continue
			case k == askPrediction:
				got = w.predictor.Predict(s.argument, s.width, predict.Kind(s.otherWidth), s.argument+uint64(s.extra))
			case k == askValue:
				got = w.operand(s.word)
			case k == askCoverage:
				got = uint64(w.coverage(s))
			case k == askApart:
				got = w.nearStores(s)
			case k == askWrite:
				if !w.L1D.WriteHit(w.operand(s.word), uint64(s.width)) {
					got = w.access(s)
				}
			case k == doConfirm:
				w.predictor.Confirm(uint32(s.extra))
			case k == doSleep:
				got = e.replaySleep(i)
			case k == hear: // but nothing came
				next := e.memo.afterSignals(i, s.cycle, 0)
				if next == 0 {
					return i, knownAnswer{heardIn: s.cycle}
				}
				i = next
				continue
			default:
				got = w.answer(s)
			}
		} else {
			switch k := s.kind; {
			case k == askLine:
				if !w.L1I.ReadHit(s.argument, 1) {
					got = w.answerControlled(w.when(s), s)
				}
			case k == askLoad:
				now, address := w.when(s), w.operand(s.word)
				if !w.controller.Start(now, address) || !w.L1D.ReadHit(address, uint64(s.width)) {
					got = w.answerControlled(now, s)
				}
			case k == askDirection:
				got = w.bimodal.Direction(s.argument, s.width)
			case k == askOutcome:
				got = w.operand(s.word)
				w.bimodal.Resolve(s.argument, got != s.argument+uint64(s.width), got != s.argument+uint64(s.extra))
			case k == askStore:
				got = w.store(w.when(s))
			case k == doQueue:
				w.controller.Queue(isa.Access(w.operand(s.word)), s.width, s.argument)
			case k == askJump:
				got = w.bimodal.Jump(s.argument, s.width, predict.Kind(s.otherWidth), s.argument+uint64(s.extra))
			default:
				got = w.answerControlled(w.when(s), s)
			}
		}
		if got != s.answer {
			branch := s.other
			if branch == 0 || steps[branch].answer != got || steps[branch].kind != fork {
				if branch = e.memo.findFork(s, got); branch == 0 {
					return i, knownAnswer{value: got}
				}
			}
			i = branch
		}
		i++
	}
}

// replaySleep keeps the cycles in the step until the next payment: the instruction's account is rarely in the
// host's cache.
func (e *Engine) replaySleep(i uint32) uint64 {
	s := &e.memo.steps[i]
	signals, slept := e.sleep(s)
	if s.argument == 0 && slept > 0 {
		e.memo.unpaid = append(e.memo.unpaid, i)
	}
	s.argument += uint64(slept)
	return uint64(signals)
}
