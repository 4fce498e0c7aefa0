package cva6

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
)

const wordSize = 4

type fetchState uint8

const (
	fetchIdle      fetchState = iota
	fetchReading              // the tags are being compared
	fetchMissing              // the line is on its way
	fetchAbandoned            // it is no longer wanted, and will be thrown away when it comes; or the cache is being emptied
)

// A turn is how this cycle changes the course of fetch.
type turn uint8

const (
	straightOn   turn = iota
	turnToTarget      // a prediction: the word being read is dropped, and the target is asked for at once
	turnBack          // a redirect or a full queue: nothing is asked for until the next cycle
)

// front is fetch, the instruction queue and the decode register.
type front struct {
	nextPC  uint64 // of the next fetch
	reading uint64 // the address in the cache; it may be the upper half of a word
	word    uint64 // that came from the cache in the last cycle, if latched
	early   uint64 // the prediction of an instruction that straddles it, if that has been made
	resume  uint64 // where fetch starts again, if redirected
	decoded slot

	slow       engine.Timer // what is left of a look-up that takes more than one cycle
	state      fetchState
	present    bool // the line being read has been looked up
	mustEmpty  bool // the cache, as soon as it is idle
	latched    bool
	straddling bool         // the word's lower half ends an instruction
	targets    int8         // slots in the queue that hold a target
	redirected bool         // in this cycle
	starved    engine.Cause // why nothing has reached decode, or Base for no special reason
}

// fetch runs the instruction cache for a cycle. It starts a read only if mayFetch.
func (p *Pipeline) fetch(turn turn, mayFetch bool) {
	p.latched = false
	switch p.state {
	case fetchIdle:
		if p.mustEmpty {
			p.ask.emptyL1I.Ask(none{})
			p.state, p.mustEmpty = fetchAbandoned, false
			p.await(fetchedSignal)
			return
		}
	case fetchReading:
		if turn != turnBack && !p.lookUp(turn) {
			return
		}
	default:
		p.awaitLine(turn)
		return
	}
	if !mayFetch || turn == turnBack {
		p.stopFetch()
		return
	}
	p.present = p.state == fetchReading && (p.reading^p.nextPC)&p.caches.fetchLineMask == 0
	p.state, p.reading, p.nextPC = fetchReading, p.nextPC, p.nextPC&^(wordSize-1)+wordSize
}

// lookUp finishes the read that began in the last cycle, and reports whether the cache can start another.
func (p *Pipeline) lookUp(turn turn) bool {
	switch {
	case p.present:
	case p.hasLine():
		p.present, p.slow = true, engine.Timer(p.caches.fetch-1)
	case turn != straightOn:
		p.stopFetch()
		return false
	default:
		p.ask.missLine.Ask(missLine{p.reading})
		p.world.CountFetchMiss(p.missing())
		p.state = fetchMissing
		p.await(fetchedSignal)
		return false
	}
	switch {
	case turn != straightOn:
		p.slow = 0
	case p.slow > 0:
		p.slow--
		return false
	default:
		p.latched, p.word = true, p.reading
	}
	return true
}

// hasLine counts what cannot be fetched as a hit.
func (p *Pipeline) hasLine() bool {
	physical, mapped := p.world.Physical(p.reading)
	return !mapped || p.ask.lookUp.Ask(engine.Access{Address: physical}) == 0
}

func (p *Pipeline) awaitLine(turn turn) {
	if turn != straightOn {
		p.state = fetchAbandoned
	}
	if !p.raised.Has(fetchedSignal) {
		return
	}
	if p.state == fetchMissing {
		p.ask.keepLine.Ask(none{})
		p.latched, p.word = true, p.reading
	}
	p.starved = engine.FetchMiss
	p.stopFetch()
}

func (p *Pipeline) stopFetch() { p.state, p.present, p.slow = fetchIdle, false, 0 }

// missing returns the instruction that the word being read would deliver first.
func (p *Pipeline) missing() *engine.Inst {
	if p.straddling {
		return p.world.At(p.reading - 2)
	}
	return p.world.At(p.reading)
}
