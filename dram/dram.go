// Package dram times main memory: a DDR3 channel behind gem5's controller, or a memory of fixed latency.
// It holds queues and bank states, never data.
package dram

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Request is a read or a write. Memory copies what it needs, so one Request can be filled in again and again.
type Request struct {
	Address uint64
	Size    isa.Bytes
	Write   bool
	// BusDelay is the time that the request spent on a bus and has not paid yet: gem5's header and payload delays.
	// It puts off the reply, and not the access.
	BusDelay event.Picoseconds
	// Reply handles Token, as an event at the instant of the answer, if the outcome is Queued. It may be nil.
	Reply event.Handler
	Token uint64
}

// Outcome is what became of a request.
type Outcome uint8

// The outcomes.
const (
	Answered Outcome = iota // the time of the answer came back from Send, and no event follows
	Queued                  // Request.Reply will be called
	Refused                 // the queue is full: see Memory.AwaitRoom
)

// Memory is the port below the last cache.
type Memory interface {
	// Send offers a request at the given time, which is the event queue's Now unless the memory is Immediate.
	// The time returned is that of the answer, and is set only if the outcome is Answered. Every write that is
	// not refused is Answered.
	Send(at event.Picoseconds, r *Request) (event.Picoseconds, Outcome)
	// AwaitRoom follows a refusal. It has h handle token once, when the queue that refused has freed an entry.
	AwaitRoom(h event.Handler, token uint64)
	// Immediate reports whether every request is Answered. Such a memory uses no events, so requests may be sent
	// ahead of the event queue, as long as reads come in order of time.
	Immediate() bool
	// Stats returns the counters as they stand at the event queue's Now.
	Stats() Stats
}

// New builds the memory that a valid Config describes. The clock is the core's, in which a fixed latency counts.
// The seed draws the refresh phase; 0 leaves it as in gem5.
func New(config Config, queue *event.Queue, clock event.Clock, seed uint64) Memory {
	if config.Model == Fixed {
		return newFixed(config, clock)
	}
	return newController(config, queue, seed)
}
