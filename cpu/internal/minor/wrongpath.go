package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// transferWrongPath tries to move a load of a wrong path on, behind so many writes. If it goes to the cache, nothing
// younger commits until the reply. One whose address is unknown counts as a hit.
func (p *Pipeline) transferWrongPath(o *operation, writes int) bool {
	place := p.locate(o.inst)
	if place == unmapped {
		return true
	}
	if writes > 0 {
		return false
	}
	for i := len(p.stores) - 1; i >= 0 && place == mapped; i-- {
		if s := &p.stores[i]; !s.isFence() {
			if c := coverage(p.ask.compareLocated.Ask(compareLocated{s.traced()})); c != disjoint {
				return c == covered
			}
		}
	}
	if !p.maySend() {
		return false
	}
	signal, answer := p.freeSignal(firstDataSignal), outcome(0)
	if place == mapped {
		answer = outcome(p.ask.readLocated.Ask(readLocated{o.inst.PC, signal}))
	}
	return p.expect(&o.access, 0, o.inst, answer, signal)
}

// locate asks after a load of a wrong path. Its base is as the last instruction of the right path saw it, since a
// load waits for its producers to commit.
func (p *Pipeline) locate(load *engine.Inst) place {
	for i := range p.inFlight {
		if o := &p.inFlight[i]; o.leadsAstray() {
			return place(p.ask.locate.Ask(locate{o.word, load.Offset, load.Sources[0], load.Width, o.inst.Class == isa.CSR}))
		}
	}
	return unknown
}

// leadsAstray reports whether this is a mispredicted conditional branch, or a CSR instruction.
func (o *operation) leadsAstray() bool {
	return o.path == rightPath && o.verdict.redirects() && (o.inst.Class == isa.Branch || o.inst.Class == isa.CSR)
}

// place is what can be told of such a load's address.
type place uint64

const (
	unknown  place = iota // the trace holds some other register
	unmapped              // the load would fault
	mapped
)

// locate answers with a place, and leaves the address with the ports.
type locate struct {
	word     engine.Word // of the last instruction of the right path
	offset   int16
	base     isa.Reg
	width    uint8
	afterCSR bool // which samples a second register
}

func (q *locate) answer(p *ports, _ event.Cycles) uint64 {
	position := p.Position(q.word)
	base := p.Trace.Bases[position%isa.TraceWords]
	if base.Register() != q.base && q.afterCSR {
		base = isa.Base(p.Word(q.word))
	}
	if base.Register() != q.base {
		return uint64(unknown)
	}
	virtual := base.Value() + uint64(q.offset)
	address, readable := p.Code.Readable(virtual, position)
	if !readable {
		return uint64(unmapped)
	}
	p.pages.note(virtual, address)
	p.located = p.inLine(address, q.width)
	return uint64(mapped)
}

// compareLocated is compare for the load that was located.
type compareLocated struct{ store traced }

func (q *compareLocated) answer(p *ports, _ event.Cycles) uint64 {
	return uint64(p.located.coverageBy(p.span(q.store)))
}

// readLocated sends it to the L1D.
type readLocated struct {
	pc     uint64
	signal engine.Signal
}

func (q *readLocated) answer(p *ports, now event.Cycles) uint64 {
	if !p.Plain && p.L1D.ReadHit(p.located.address, uint64(p.located.width)) {
		return 0
	}
	return p.send(p.L1D, now, p.located, false, q.pc, q.signal)
}
