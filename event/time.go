// Package event keeps simulated time: integer picoseconds, clock domains, and the queue that carries a machine.
package event

import "math"

// Picoseconds is an instant, counted from the start of a run, or a duration.
type Picoseconds int64

// Durations, and the instant that never comes.
const (
	Nanosecond  Picoseconds = 1000
	Microsecond             = 1000 * Nanosecond
	Millisecond             = 1000 * Microsecond
	Second                  = 1000 * Millisecond
	Never       Picoseconds = math.MaxInt64
)

// Cycles counts the ticks of one clock.
type Cycles int64

// Hertz is a frequency.
type Hertz int64

// Clock is a clock domain. Every clock has an edge at time zero.
type Clock struct {
	Period Picoseconds
}

// Clock returns the domain that runs at f, with its period rounded to a whole picosecond.
func (f Hertz) Clock() Clock {
	return Clock{Period: max(1, (Second+Picoseconds(f)/2)/Picoseconds(f))}
}

// Time returns the length of n cycles, which is also the instant of edge n.
func (c Clock) Time(n Cycles) Picoseconds { return Picoseconds(n) * c.Period }

// Cycle returns the number of the first edge at or after t.
func (c Clock) Cycle(t Picoseconds) Cycles { return Cycles(uint64(t+c.Period-1) / uint64(c.Period)) }

// Edge returns the instant of the first edge at or after t.
func (c Clock) Edge(t Picoseconds) Picoseconds { return c.Time(c.Cycle(t)) }
