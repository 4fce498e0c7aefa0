package ibex

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
)

const mostRequests = 3

// port holds the requests that are out to memory, the oldest first. One keeps its place through the cycle of its answer.
// The port's signals count from zero: one for each request, and then the retry.
type port struct {
	requests [mostRequests]request
	count    uint8
	refused  bool
}

type request struct {
	left                      engine.Timer // cycles to its answer, unless that is awaited
	signal                    engine.Signal
	awaited, missed, unwanted bool
}

// advance starts a cycle, and returns how many wanted answers it takes in from the one before.
func (p *port) advance(signals engine.Signals) (arrived int8) {
	for p.count > 0 && p.requests[0].due(0) {
		if !p.requests[0].unwanted {
			arrived++
		}
		p.requests, p.count = [mostRequests]request{p.requests[1], p.requests[2]}, p.count-1
	}
	for i := range p.requests[:p.count] {
		r := &p.requests[i]
		if r.left = max(r.left-1, 0); r.awaited && signals.Has(r.signal) {
			*r = request{unwanted: r.unwanted}
		}
	}
	p.refused = p.refused && !signals.Has(mostRequests)
	return arrived
}

func (r request) due(within engine.Timer) bool { return !r.awaited && r.left <= within }

func (p *port) any(is func(request) bool) bool { return slices.ContainsFunc(p.requests[:p.count], is) }

func (p *port) hasRoom(most uint8) bool { return p.count < most && !p.refused }
func (p *port) listening() bool         { return p.refused || p.any(func(r request) bool { return r.awaited }) }
func (p *port) missing() bool           { return p.refused || p.any(func(r request) bool { return r.missed }) }

// answered reports whether every answer is known to come within so many cycles.
func (p *port) answered(within engine.Timer) bool {
	return !p.any(func(r request) bool { return !r.due(within) })
}

// answeredButLast reports whether every request before the youngest has its answer.
func (p *port) answeredButLast() bool {
	older := *p
	older.count = max(older.count, 1) - 1
	return older.answered(0)
}

func (p *port) freeSignal() (s engine.Signal) {
	for p.any(func(r request) bool { return r.awaited && r.signal == s }) {
		s++
	}
	return s
}

// send notes memory's answer to an offer that named the freeSignal, and reports whether it was taken.
func (p *port) send(a answer) bool {
	switch a {
	case refused:
		p.refused = true
		return false
	case late, missed:
		p.requests[p.count] = request{signal: p.freeSignal(), awaited: true, missed: a == missed}
	default:
		p.requests[p.count] = request{left: engine.Timer(a)}
	}
	p.count++
	return true
}

func (p *port) abandon() {
	for i := range p.requests[:p.count] {
		p.requests[i].unwanted = true
	}
}
