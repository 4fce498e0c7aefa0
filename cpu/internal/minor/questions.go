package minor

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// questions are those that the pipeline puts to its ports.
type questions struct {
	fetch, read, write, rest engine.Question[engine.Access]
	compare                  engine.Question[compare]
	nearStores               engine.Question[nearStores]
	locate                   engine.Question[locate]
	compareLocated           engine.Question[compareLocated]
	readLocated              engine.Question[readLocated]
	ports                    *ports
}

func defineQuestions(w *engine.World) questions {
	p := &ports{Machine: w.Machine()}
	return questions{
		engine.DefineLookup(w, engine.FetchLookup, p, sendFetch), engine.DefineLookup(w, engine.ReadLookup, p, sendFirstPart),
		engine.DefineLookup(w, engine.WriteLookup, p, sendFirstPart), engine.Define(w, p, sendRest),
		engine.Define(w, p, (*compare).answer).Native((*compare).compile),
		engine.Define(w, p, (*nearStores).answer).Native((*nearStores).compile),
		engine.Define(w, p, (*locate).answer).Native(p.compileLocate),
		engine.Define(w, p, (*compareLocated).answer).Native(p.compileCompareLocated),
		engine.Define(w, p, (*readLocated).answer).Native(p.compileReadLocated),
		p,
	}
}

// ports are the ways into the caches. Unlike the pipeline, they see addresses.
type ports struct {
	*engine.Machine
	request cache.Request // kept here so that it need not be allocated
	located span          // the load of a wrong path that locate last found, up to the end of its line
	pages   locatedPages
}

type span struct {
	address uint64
	width   uint8
}

// outcome is a cache's answer. Zero is a hit, whose latency the pipeline counts itself.
type outcome uint64

const (
	pending outcome = 1 << iota // the signal will be raised with the reply
	refused                     // the signal will be raised when it is worth trying again
	missed
	crosses // a line, and only the first part has gone
)

// send offers an access to a cache. A hit that takes longer than usual comes back as a signal, like a miss.
func (p *ports) send(to *cache.Cache, now event.Cycles, what span, write bool, pc uint64, signal engine.Signal) uint64 {
	r, usual := &p.request, to.ReadLatency()
	r.Address, r.Size, r.Write, r.PC, r.Reply, r.Token = what.address, isa.Bytes(what.width), write, pc, p.Machine, signal.Token()
	if write {
		usual = to.WriteLatency()
	}
	var answer outcome
	switch done, how := to.Access(p.CatchUp(now), r); {
	case how == cache.Refused:
		to.AwaitRoom(p.Machine, r.Token)
		answer = refused
	case how == cache.Pending:
		answer = pending | missed
	case done > p.Clock.Time(now+usual):
		p.Queue.Schedule(done, event.CorePriority, p.Machine, r.Token)
		answer = pending
	}
	p.NoteEvents()
	return uint64(answer)
}

// inLine cuts an access off at the end of its line.
func (p *ports) inLine(address uint64, width uint8) span {
	line := uint64(p.L1D.Line())
	return span{address, uint8(min(uint64(width), line-address&(line-1)))}
}

func sendFetch(q *engine.Access, p *ports, now event.Cycles) uint64 {
	return p.send(p.L1I, now, span{q.Address, 1}, false, q.Address, q.Signal)
}

// sendFirstPart sends the part of a load, store or atomic that is in its first line, and sendRest any other.
func sendFirstPart(q *engine.Access, p *ports, now event.Cycles) uint64 {
	first := p.inLine(p.Access(q.Word).Address(), q.Width)
	answer := p.send(p.L1D, now, first, q.Writes, q.Address, q.Signal)
	if first.width < q.Width {
		answer |= uint64(crosses)
	}
	return answer
}

func sendRest(q *engine.Access, p *ports, now event.Cycles) uint64 {
	access := p.Access(q.Word)
	sent := p.inLine(access.Address(), q.Width).width
	return p.send(p.L1D, now, span{access.At(uint64(sent)), q.Width - sent}, q.Writes, q.Address, q.Signal)
}

// coverage is how much of a load an older store wrote.
type coverage uint64

const (
	disjoint coverage = iota
	partial
	covered
)

func (load span) coverageBy(store span) coverage {
	switch {
	case !load.overlaps(store):
		return disjoint
	case store.address <= load.address && load.address+uint64(load.width) <= store.address+uint64(store.width):
		return covered
	default:
		return partial
	}
}

// overlaps takes one comparison, which a host predicts well.
func (load span) overlaps(store span) bool {
	return load.address-store.address+uint64(load.width)-1 < uint64(load.width+store.width-1)
}

// traced is an access whose address is in the trace.
type traced struct {
	word  engine.Word
	width uint8
}

func (p *ports) span(t traced) span { return span{p.Access(t.word).Address(), t.width} }

// compare answers with a coverage.
type compare struct{ load, store traced }

func (q *compare) answer(p *ports, _ event.Cycles) uint64 {
	return uint64(p.span(q.load).coverageBy(p.span(q.store)))
}

// nearStores is one question in place of a compare for each store. If its answer is 0, they are all disjoint.
type nearStores struct {
	ages   uint64 // a bit for each store, by the words from it to the load
	load   traced
	widest uint8
}

func (q *nearStores) answer(p *ports, _ event.Cycles) uint64 {
	load := p.span(q.load)
	for ages := q.ages; ages != 0; ages &= ages - 1 {
		if p.Plain || load.overlaps(p.span(traced{q.load.word - engine.Word(bits.TrailingZeros64(ages)), q.widest})) {
			return 1
		}
	}
	return 0
}
