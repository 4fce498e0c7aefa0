package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// front is the state of the stages before execute.
type front struct {
	nextLine  uint64 // what fetch asks for next
	wanted    uint64 // what it asked for last
	line      lineState
	lineTimer event.Cycles // while it is a hit
	lineStale bool         // the line on its way is no longer wanted, but a request cannot be cancelled

	lines     int    // fetched and not yet used up
	lineEnd   uint64 // of the first of those, or of the next to come
	next      *engine.Inst
	predicted bool // split has predicted a jump to next, which fetch learns a cycle later

	// Instructions travel in groups of the pipeline's width, filled up with bubbles. A group keeps its place
	// in a buffer until its last slot has been taken, bubble or not.
	toDecode, toIssue []slot
}

type lineState uint8

const (
	noLine lineState = iota
	lineHit
	lineMissed
	lineRefused
	lineArrived
)

type slotState uint8

const (
	bubble slotState = iota
	live
	stale // fetched before a redirect: it still travels to execute, which throws it away
)

type slot struct {
	state      slotState
	inst       *engine.Inst
	prediction uint64    // for a branch or jump
	fences     isa.Flags // Release and Acquire, until decode has made their micro-ops
	times      engine.Times
}

// hasRoom reports whether a buffer that holds so many groups can take another.
func (p *Pipeline) hasRoom(buffer []slot, groups int) bool { return len(buffer) <= (groups-1)*p.width }

// fetch keeps one request for a line in flight, running ahead in a straight line.
func (p *Pipeline) fetch(heard report, predicted bool) {
	if heard.verdict.redirects() || predicted {
		p.nextLine = p.lineEnd - p.lineSize()
		p.lineStale = p.line != noLine
	}
	switch {
	case p.line == noLine && p.lines < p.config.FetchBuffer && !p.world.Settling():
		p.wanted = p.nextLine
		p.nextLine += p.lineSize()
		p.requestLine()
		p.active = true
	case p.line == lineArrived:
		if !p.lineStale {
			p.lines++
		}
		p.line, p.lineStale, p.active = noLine, false, true
	}
}

func (p *Pipeline) lineSize() uint64 { return uint64(p.world.L1I.Line()) }

func (p *Pipeline) requestLine() {
	switch p.world.Fetch(p.next, p.wanted, fetchSignal) {
	case engine.Hit:
		p.line, p.lineTimer = lineHit, p.world.L1I.ReadLatency()
	case engine.Pending:
		p.line = lineMissed
		p.await(fetchSignal)
	case engine.Refused:
		p.line = lineRefused
		p.await(fetchSignal)
	}
}

func (p *Pipeline) receiveLine(raised engine.Signals) {
	switch {
	case p.line == lineRefused && raised.Has(fetchSignal):
		p.requestLine()
	case countDown(&p.lineTimer) || raised.Has(fetchSignal):
		p.line, p.active = lineArrived, true
	}
}

// split cuts lines into a group of instructions, up to the first that it predicts to be taken.
func (p *Pipeline) split(heard report) {
	heard.teach(p.world)
	if heard.verdict.redirects() {
		p.jumpTo(heard.target)
	} else if p.predicted {
		p.lines = 0 // one more may have come in the meantime
	}
	p.predicted = false
	if !p.hasRoom(p.toDecode, p.config.DecodeBuffer) {
		return
	}
	taken := 0
	for p.lines > 0 && taken < p.width {
		inst := p.next
		if inst.End() >= p.lineEnd {
			whole := inst.End() == p.lineEnd
			p.lines--
			p.lineEnd += p.lineSize()
			if !whole {
				continue
			}
		}
		p.toDecode = append(p.toDecode, p.take(inst))
		taken++
	}
	p.toDecode = p.closeGroup(p.toDecode, taken)
	p.active = p.active || p.lines > 0 && p.hasRoom(p.toDecode, p.config.DecodeBuffer)
}

// take moves past an instruction, to where it is predicted to lead.
func (p *Pipeline) take(inst *engine.Inst) slot {
	s := slot{state: live, inst: inst, fences: inst.Flags & (isa.Release | isa.Acquire), times: engine.Times{Fetched: p.world.Stamp()}}
	if p.report.verdict.redirects() {
		s.state = stale
	}
	p.next = p.world.After(inst)
	if inst.Control() {
		if p.report.verdict != unremarkable {
			p.report.younger++
		}
		if s.prediction = p.world.Predict(inst); s.prediction != predict.FallThrough {
			p.jumpTo(p.world.At(s.prediction))
			p.predicted = true
		}
	}
	return s
}

// jumpTo drops the lines held, even if the target is in one of them.
func (p *Pipeline) jumpTo(target *engine.Inst) {
	p.next, p.lines = target, 0
	p.lineEnd = target.PC&^(p.lineSize()-1) + p.lineSize()
}

func (p *Pipeline) closeGroup(buffer []slot, instructions int) []slot {
	if instructions == 0 {
		return buffer
	}
	p.active = true
	for range p.width - instructions {
		buffer = append(buffer, slot{})
	}
	return buffer
}

// decode passes on a group, squeezing out the bubbles that it meets and adding the fences of atomics.
func (p *Pipeline) decode() {
	if len(p.toDecode) == 0 || !p.hasRoom(p.toIssue, p.config.IssueBuffer) {
		return
	}
	seen, passed := 0, 0
	for seen < len(p.toDecode) && passed < p.width {
		s := &p.toDecode[seen]
		if s.state == bubble {
			seen++
			continue
		}
		decoded := slot{state: s.state, inst: s.inst, prediction: s.prediction, times: s.times}
		decoded.times.Decoded = p.world.Stamp()
		switch {
		case s.fences&isa.Release != 0:
			decoded.inst, s.fences = p.fence, s.fences&^isa.Release
		case s.fences&isa.Acquire != 0:
			s.inst, s.fences = p.fence, 0
		default:
			seen++
		}
		p.toIssue = append(p.toIssue, decoded)
		passed++
	}
	p.toDecode = p.toDecode[:copy(p.toDecode, p.toDecode[seen:])]
	p.toIssue = p.closeGroup(p.toIssue, passed)
	p.active = p.active || len(p.toDecode) > 0 && p.hasRoom(p.toIssue, p.config.IssueBuffer)
}
