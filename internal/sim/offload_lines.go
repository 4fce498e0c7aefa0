package sim

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A span is a run of physical memory that an offload reads or writes.
type span struct {
	address uint64
	size    isa.Bytes
	write   bool
}

// lineStream takes an offload's spans through a port a line at a time, as a unit does its own.
type lineStream struct {
	queue  *event.Queue
	port   cache.Port
	window int // lines that may be in flight

	left     []span
	inFlight int
	refused  bool
	request  cache.Request
}

// The tokens of a lineStream's events.
const (
	lineDone uint64 = iota
	roomMade
)

// moveLines holds a settled core until every line of the spans has been answered. It uses them up.
func (p *processor) moveLines(s *lineStream, spans []span) {
	if len(spans) == 0 || p.bench.job.fastForward() == FastForwardCold && !p.bench.regions.Measuring() {
		return
	}
	pc, misses := p.hart.PC, p.caches.L1D.Stats().Misses
	p.core.Stall(pc, cpu.UnitTransfer, 0) // brings the memory system up to the core's time
	s.left, s.request.PC = spans, pc
	for s.send(p.Now()); s.inFlight > 0 || s.refused; {
		p.core.Stall(pc, cpu.UnitTransfer, max(p.bench.clock.Cycle(s.queue.Next())-p.core.Now(), 0))
	}
	if misses = p.caches.L1D.Stats().Misses - misses; misses > 0 {
		p.counters.addMisses(pc, misses)
		if profiler := p.outputs.profiler; profiler != nil {
			profiler.Miss(&cpu.Site{PC: pc}, 0, misses)
		}
	}
}

func (s *lineStream) send(now event.Picoseconds) {
	for r, line := &s.request, s.port.Line(); len(s.left) > 0 && s.inFlight < s.window && !s.refused; {
		next := &s.left[0]
		r.Address, r.Size = next.address, min(next.size, line-isa.Bytes(next.address%uint64(line)))
		r.Write, r.Reply, r.Token = next.write, s, lineDone
		at, outcome := s.port.Access(now, r)
		if s.refused = outcome == cache.Refused; s.refused {
			s.port.AwaitRoom(s, roomMade)
			return
		}
		if s.inFlight++; outcome == cache.Hit {
			s.queue.Schedule(at, event.UnitPriority, s, lineDone)
		}
		if next.address, next.size = next.address+uint64(r.Size), next.size-r.Size; next.size == 0 {
			s.left = s.left[1:]
		}
	}
}

func (s *lineStream) Handle(now event.Picoseconds, token uint64) {
	if token == roomMade {
		s.refused = false
	} else {
		s.inFlight--
	}
	s.send(now)
}
