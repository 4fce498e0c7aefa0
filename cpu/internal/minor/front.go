package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/cpu/internal/predict"
	"github.com/cyclesweep/cyclesweep/isa"
)

// front is the state of the stages before execute.
type front struct {
	nextLine uint64 // what fetch asks for next
	wanted   uint64 // what it asked for last
	lineEnd  uint64 // of the first line held, or of the next to come
	next     *engine.Inst

	lineTimer engine.Timer // while it is a hit
	line      lineState
	lineStale bool // the line on its way is no longer wanted, but a request cannot be cancelled
	lines     int8 // fetched and not yet used up
	predicted bool // split has predicted a jump to next, which fetch learns a cycle later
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
	inst      *engine.Inst
	predicted engine.InstID // where a branch or jump leads, if it is predicted taken
	row       engine.Row
	state     slotState
	fences    fences // of an atomic, until decode has made their micro-ops
	steps     uint8  // of the instruction, that decode has passed on
}

type fences uint8

const (
	fenceBefore = fences(isa.Release)
	fenceAfter  = fences(isa.Acquire)
)

// hasRoom reports whether a buffer that holds so many groups can take another.
func (p *Pipeline) hasRoom(buffer []slot, groups int) bool { return len(buffer) <= (groups-1)*p.width }

// fetch keeps one request for a line in flight, running ahead in a straight line.
func (p *Pipeline) fetch(news report, predicted bool) {
	if news.verdict.redirects() || predicted {
		p.nextLine = p.lineEnd - p.caches.fetchLine
		p.lineStale = p.line != noLine
	}
	switch {
	case p.line == noLine && int(p.lines) < p.config.FetchBuffer && !p.world.Settling():
		p.wanted = p.nextLine
		p.nextLine += p.caches.fetchLine
		p.requestLine()
		p.active = true
	case p.line == lineArrived:
		if !p.lineStale {
			p.lines++
		}
		p.line, p.lineStale, p.active = noLine, false, true
	}
}

// requestLine counts what cannot be fetched as a hit.
func (p *Pipeline) requestLine() {
	var answer outcome
	if physical, mapped := p.world.Physical(p.wanted); mapped {
		answer = outcome(p.ask.fetch.Ask(engine.Access{Address: physical, Signal: fetchSignal}))
	}
	if answer&missed != 0 {
		p.world.CountFetchMiss(p.next)
	}
	switch {
	case answer&pending != 0:
		p.line = lineMissed
		p.await(fetchSignal)
	case answer&refused != 0:
		p.line = lineRefused
		p.await(fetchSignal)
	default:
		p.line, p.lineTimer = lineHit, p.caches.fetch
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
func (p *Pipeline) split(news report) {
	news.teach(&p.predictor)
	if news.verdict.redirects() {
		p.jumpTo(news.target)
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
			p.lineEnd += p.caches.fetchLine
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
	s := slot{state: live, inst: inst, fences: fences(inst.Flags) & (fenceBefore | fenceAfter), row: p.world.LogFetch(0)}
	if p.report.verdict.redirects() {
		s.state = stale
	}
	p.next = p.world.After(inst)
	if inst.Control() {
		if p.report.verdict != unremarkable {
			p.report.younger++
		}
		if target := p.predictor.Predict(inst); target != predict.FallThrough {
			p.jumpTo(p.world.At(target))
			p.predicted, s.predicted = true, p.next.ID()
		}
	}
	return s
}

// jumpTo drops the lines held, even if the target is in one of them.
func (p *Pipeline) jumpTo(target *engine.Inst) {
	p.next, p.lines = target, 0
	p.lineEnd = target.PC&^(p.caches.fetchLine-1) + p.caches.fetchLine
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
		decoded := slot{state: s.state, inst: s.inst, predicted: s.predicted, row: s.row}
		p.world.LogDecode(s.row, 0)
		switch {
		case s.state == live && int(s.steps) < len(s.inst.Steps()):
			decoded.inst, decoded.predicted = s.inst.Steps()[s.steps], 0
			s.steps++
		case s.fences&fenceBefore != 0:
			decoded.inst, decoded.row, s.fences = fence, 0, s.fences&^fenceBefore
		case s.fences&fenceAfter != 0:
			s.inst, s.row, s.fences = fence, 0, 0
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
