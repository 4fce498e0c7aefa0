package unitstest

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// idealCore keeps a Bench's time.
type idealCore struct {
	queue      event.Queue
	clock      event.Clock
	now        event.Cycles
	unfinished int // instructions issued and not yet done
}

func (c *idealCore) Now() event.Cycles { return c.now }

func (c *idealCore) Stall(_ uint64, _ cpu.Cause, n event.Cycles) {
	c.now += n
	c.queue.RunUntil(c.clock.Time(c.now))
}

func (c *idealCore) skipToEvent() {
	if c.queue.Next() == event.Never {
		panic("unitstest: an instruction waits for an event that will never come")
	}
	c.Stall(0, cpu.Base, c.clock.Cycle(c.queue.Next())-c.now)
}

const (
	doneToken uint64 = iota
	retryToken
)

// A listener hears what the unit says about one instruction.
type listener struct {
	core   *idealCore
	result *Result
	woken  bool
}

func (l *listener) Handle(now event.Picoseconds, token uint64) {
	if token == retryToken {
		l.woken = true
		return
	}
	l.result.Done = l.core.clock.Cycle(now)
	l.core.unfinished--
}

// idealPort is a cache that always hits.
type idealPort struct{ clock event.Clock }

func (idealPort) Line() isa.Bytes                 { return LineSize }
func (idealPort) AwaitRoom(event.Handler, uint64) {}

func (p idealPort) Access(now event.Picoseconds, _ *cache.Request) (event.Picoseconds, cache.Outcome) {
	return p.clock.Edge(now) + p.clock.Time(LineLatency), cache.Hit
}
