package engine

import "github.com/cyclesweep/cyclesweep/event"

// A segment ends where different histories are likely to meet in one state: after a wait, and at the commit of an
// instruction that endsSegment. It also ends before it has issued segmentInstructions or run segmentCycles.
const (
	boundaryBytes       = 128
	segmentInstructions = 80
	segmentCycles       = 256
	maxIssue            = 2 // in a cycle
)

// lookahead is how many instructions must be waiting before a segment starts, outside a drain. An Auditor can then
// always see 16 past the last to issue, whatever the size of a batch.
const lookahead = segmentInstructions + 16

// segment is the one that the pipeline is working out.
type segment struct {
	known     []knownAnswer // those that a replay has already had, last first
	recording bool
	steps     []step // the questions after those
	costs     []cost
	issued    int
	ended     bool

	// Of the present cycle:
	signals   Signals
	progress  bool // it did more than wait
	polled    bool // it looked at the signals
	firstCost int
}

// knownAnswer is the answer to a question, or else the signals of one cycle.
type knownAnswer struct {
	value       uint64
	signalCycle int16 // that cycle, or 0
}

// cost is something that a segment adds to an instruction's account: a count, then some cycles.
type cost struct {
	inst   InstID
	cycles uint16
	cause  Cause
	counts counts
}

type counts uint8

const (
	aCommit counts = 1 << iota
	aFetchMiss
	aDataMiss
	aWait // its cycles differ from one replay to the next, so it charges them itself
)

func (c counts) times(which counts, n uint64) uint64 {
	if c&which == 0 {
		return 0
	}
	return n
}

func (s *segment) count(inst *Inst, which counts) {
	s.costs = append(s.costs, cost{inst: inst.id, counts: which})
}

func (s *segment) commit(inst *Inst, last bool) {
	if !inst.isStep() {
		s.count(inst, aCommit)
	}
	s.progress = true
	s.ended = s.ended || endsSegment(inst, last)
}

// endsSegment picks a loop's branch, an indirect jump, whose Target is zero, a branch that leaves the pipeline empty,
// and the last instruction in each boundaryBytes. More ends would make more states, and fewer would tick more cycles again.
func endsSegment(inst *Inst, last bool) bool {
	return inst.Control() && (last || inst.Target <= inst.PC) || inst.PC/boundaryBytes != inst.End()/boundaryBytes
}

// spend charges one cycle. It joins one of this cycle's costs or else the very last, so an Auditor is told of
// things in an order that does not depend on where segments end.
func (s *segment) spend(inst *Inst, cause Cause) {
	last := len(s.costs) - 1
	for i := last; i >= max(0, min(s.firstCost, last)); i-- {
		if c := &s.costs[i]; c.inst == inst.id && (c.cause == cause || c.cycles == 0) {
			c.cause = cause
			c.cycles++
			return
		}
	}
	s.costs = append(s.costs, cost{inst: inst.id, cause: cause, cycles: 1})
}

// charge adds a segment's costs to the instructions' accounts, so many times over.
func (p *program) charge(costs []cost, times uint64) {
	for _, c := range costs {
		site := p.site(p.byID[c.inst])
		site.Instructions += c.counts.times(aCommit, times)
		site.FetchMisses += c.counts.times(aFetchMiss, times)
		site.DataMisses += c.counts.times(aDataMiss, times)
		site.Cycles[c.cause] += event.Cycles(uint64(c.cycles) * times)
	}
}

// runSegment ticks the pipeline to the end of a segment, or until done, and returns the cycles that it ticked.
func (e *Engine) runSegment(done func() bool) int16 {
	s := &e.segment
	s.steps, s.costs, s.issued, s.ended = s.steps[:0], s.costs[:0], 0, false
	e.waiting = e.waiting[:0]
	for !s.ended && s.issued <= segmentInstructions-maxIssue && e.elapsed < segmentCycles && (done == nil || !done()) {
		e.elapsed++
		if inst, cause := e.tick(e.nextSignals()); !e.machine.Plain && e.onlyWaits() {
			s.costs[len(s.costs)-1].counts |= aWait
			signals := Signals(e.wait.Ask(wait{inst.id, cause}))
			e.elapsed++
			e.tick(signals)
			s.ended = true
		}
	}
	e.charge(s.costs, 1)
	if e.auditor != nil {
		e.audit(s.costs)
	}
	cycles := e.elapsed
	e.start, e.elapsed = e.Now(), 0
	return cycles
}

func (e *Engine) tick(signals Signals) (*Inst, Cause) {
	s := &e.segment
	s.signals, s.progress, s.polled, s.firstCost = signals, signals != 0, false, len(s.costs)
	inst, cause := e.pipeline.Tick()
	s.spend(inst, cause)
	if e.observer != nil {
		e.observer.Charge(&inst.Site, cause, 1)
	}
	return inst, cause
}

// onlyWaits reports whether the last cycle left the pipeline as it was, so that it would go on like that until a
// signal comes.
func (e *Engine) onlyWaits() bool {
	if e.segment.progress || !e.segment.polled {
		e.waiting = e.waiting[:0]
		return false
	}
	state := e.save()
	if string(state) == string(e.waiting) {
		return true
	}
	e.waiting = append(e.waiting[:0], state...)
	return false
}

// nextSignals returns those of the cycle that is starting, from the machine unless a replay has already had them.
// Most cycles bring none, and leave no step.
func (e *Engine) nextSignals() Signals {
	s := &e.segment
	if n := len(s.known); n > 0 {
		known := s.known[n-1]
		if known.signalCycle != e.elapsed {
			return 0
		}
		s.known = s.known[:n-1]
		return Signals(known.value)
	}
	if now := e.Now(); now < e.machine.due || e.machine.runEvents(now-1, now) == 0 {
		return 0
	}
	signals := e.machine.takeSignals()
	if s.recording {
		s.steps = append(s.steps, step{kind: signalStep, cycle: e.elapsed, answer: uint64(signals)})
	}
	return signals
}
