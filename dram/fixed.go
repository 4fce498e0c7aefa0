package dram

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// fixed never refuses. A write is answered after the latency. A read's first beat comes after the latency too,
// and its others follow a cycle apart, on one channel that reads share in order. The answer is the last beat.
type fixed struct {
	latency     event.Picoseconds
	beat        event.Picoseconds
	width       isa.Bytes
	channelFree event.Picoseconds
	stats       Stats
}

func newFixed(config Config, clock event.Clock) *fixed {
	return &fixed{latency: clock.Time(config.Latency), beat: clock.Period, width: config.BusWidth}
}

func (f *fixed) Send(at event.Picoseconds, r *Request) (event.Picoseconds, Outcome) {
	if r.Write {
		f.stats.Writes++
		f.stats.BytesWritten += uint64(r.Size)
		return at + f.latency + r.BusDelay, Answered
	}
	beats := event.Picoseconds((r.Size + f.width - 1) / f.width)
	f.channelFree = max(at+f.latency, f.channelFree) + beats*f.beat
	lastBeat := f.channelFree - f.beat
	f.stats.Reads++
	f.stats.BytesRead += uint64(r.Size)
	f.stats.ReadTime += uint64(lastBeat - at)
	return lastBeat + r.BusDelay, Answered
}

func (*fixed) AwaitRoom(event.Handler, uint64) {}
func (*fixed) Immediate() bool                 { return true }
func (f *fixed) Latency() event.Picoseconds    { return f.latency }
func (f *fixed) Stats() Stats                  { return f.stats }

// WriteCounts lets native code do a write's part of Send.
func (f *fixed) WriteCounts() (writes, bytes *uint64) { return &f.stats.Writes, &f.stats.BytesWritten }
