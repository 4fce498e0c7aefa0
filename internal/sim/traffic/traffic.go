// Package traffic drives DDR3 with no core or cache in front of it, from a generator or a trace.
package traffic

import (
	"errors"
	"io"
	"math"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
)

// RequestBytes is the size of every request.
const RequestBytes = 64

// Access is one request, and the time at which it is made.
type Access struct {
	At      event.Picoseconds
	Address uint64
	Write   bool
}

// A Source makes requests one at a time: while one waits for room, there is no other.
type Source interface {
	// Next returns the following request, given when the last was made and when memory took it. At the end of
	// the traffic the error is io.EOF.
	Next(created, accepted event.Picoseconds) (Access, error)
}

// Result is what the source saw, and what memory counted.
type Result struct {
	Duration      event.Picoseconds
	Reads, Writes uint64            // answered
	ReadTime      event.Picoseconds // from making each answered read to its answer, summed
	Memory        dram.Stats

	burstTime, countedUntil event.Picoseconds // the controller drains writes for a while after the last answer
}

// Bandwidth returns the gigabytes (10⁹ bytes) that the data bus carries each second. A write that merges with a queued
// one, or a read that a queued write serves, never gets there. Writes that are still queued at the end will, and the
// time that they need of it counts too.
func (r Result) Bandwidth() float64 {
	counts := r.Memory.DDR3
	reads, writes := r.Reads-min(r.Reads, counts.ForwardedReads), counts.WriteBursts-counts.MergedWrites
	busy := event.Picoseconds(reads+writes) * r.burstTime
	time := r.countedUntil + event.Picoseconds(writes-counts.DeviceWrites)*r.burstTime
	return float64((reads+writes)*RequestBytes) / nanoseconds(max(1, busy, time))
}

// ReadLatency returns the mean in nanoseconds, or 0 if no read was answered.
func (r Result) ReadLatency() float64 { return nanoseconds(r.ReadTime) / float64(max(1, r.Reads)) }

func nanoseconds(t event.Picoseconds) float64 { return float64(t) / float64(event.Nanosecond) }

// Bench is a DDR3 memory wired to a source.
type Bench struct {
	events    *event.Queue
	memory    dram.Memory
	burstTime event.Picoseconds
	// Accepted, if set, sees each request when memory takes it.
	Accepted func(Access) error
}

// NewBench returns a bench for one run.
func NewBench(memory dram.Config, seed uint64) Bench {
	events := new(event.Queue)
	burstTime := event.Picoseconds(math.Round(RequestBytes * float64(event.Second) / memory.PeakBandwidth()))
	return Bench{events: events, burstTime: burstTime, memory: dram.New(memory, events, memory.Clock(), seed)}
}

// Run sends the source's requests for the duration or, if that is event.Never, until the last is answered.
func (b Bench) Run(source Source, duration event.Picoseconds) (Result, error) {
	d := &driver{Bench: b, source: source, end: duration, result: Result{burstTime: b.burstTime}}
	d.fetch(0)
	for next := b.events.Next(); next <= duration && next != event.Never && d.err == nil; next = b.events.Next() {
		b.events.RunUntil(next)
	}
	if d.result.Duration = duration; duration == event.Never {
		d.result.Duration = d.lastAnswer
	}
	b.events.RunUntil(d.result.Duration)
	d.result.Memory, d.result.countedUntil = b.memory.Stats(), b.events.Now()
	return d.result, d.err
}

type driver struct {
	Bench
	source     Source
	end        event.Picoseconds
	access     Access
	request    dram.Request
	lastAnswer event.Picoseconds
	result     Result
	err        error
}

// offerToken asks the driver to offer its request. Any other token is the time at which an answered read was made.
const offerToken = uint64(event.Never)

func (d *driver) Handle(now event.Picoseconds, token uint64) {
	if token != offerToken {
		d.answered(Access{At: event.Picoseconds(token)}, now)
		return
	}
	d.request = dram.Request{Address: d.access.Address, Size: RequestBytes, Write: d.access.Write, Reply: d, Token: uint64(d.access.At)}
	switch at, outcome := d.memory.Send(now, &d.request); outcome {
	case dram.Refused:
		d.memory.AwaitRoom(d, offerToken)
		return
	case dram.Answered:
		d.answered(d.access, at)
	case dram.Queued:
	}
	if d.Accepted != nil {
		if d.err = d.Accepted(Access{At: now, Address: d.access.Address, Write: d.access.Write}); d.err != nil {
			return
		}
	}
	d.fetch(now)
}

func (d *driver) fetch(now event.Picoseconds) {
	access, err := d.source.Next(d.access.At, now)
	switch {
	case errors.Is(err, io.EOF):
	case err != nil:
		d.err = err
	case access.At < d.end:
		d.access = access
		d.events.Schedule(access.At, event.CorePriority, d, offerToken)
	}
}

func (d *driver) answered(access Access, at event.Picoseconds) {
	if at > d.end {
		return
	}
	d.lastAnswer = max(d.lastAnswer, at)
	if access.Write {
		d.result.Writes++
		return
	}
	d.result.Reads++
	d.result.ReadTime += at - access.At
}
