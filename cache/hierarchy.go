// Package cache times the caches and buses between a core and memory, by the rules of gem5's classic memory
// system. It holds tags and queues, never data. All addresses are physical.
package cache

import (
	"math"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Request is an access within one line. What is needed is copied, so a Request can be filled in again and again.
type Request struct {
	Address uint64
	Size    isa.Bytes
	Write   bool
	// Unkept leaves the line that a read misses out of the cache, unless the reader calls Cache.Keep.
	Unkept bool
	// Unsnooped has DMA leave the L1D as it is.
	Unsnooped bool
	PC        uint64 // of the instruction, for a prefetcher
	// Reply handles Token, as an event at the instant of the answer, if the outcome is Pending. It may be nil.
	// Of two answers due at one instant, the second comes a picosecond later, and so misses that clock edge.
	Reply event.Handler
	Token uint64
}

// Outcome is what became of a request.
type Outcome uint8

// The outcomes.
const (
	Hit     Outcome = iota // the time of the answer came back with it, and no event follows
	Pending                // Request.Reply will be called
	Refused                // nothing happened: see Port.AwaitRoom
)

// Port is a way into the memory system.
type Port interface {
	// Access offers a request. The event queue must have run up to now, and no further.
	// The time returned is that of the answer, and is set only for a Hit.
	Access(now event.Picoseconds, r *Request) (event.Picoseconds, Outcome)
	// AwaitRoom follows a refusal. It has h handle token once, when the request is worth offering again.
	AwaitRoom(h event.Handler, token uint64)
	// Line returns the size of the aligned blocks that a request must keep within.
	Line() isa.Bytes
}

// Hierarchy is a core's caches, wired to memory.
type Hierarchy struct {
	L1I, L1D *Cache
	L2       *Cache // nil if there is none
	// DMA joins the L1s on their bus. It never refuses. The L1D first writes back a dirty line that it reads,
	// and gives up a line that it writes, unless the request is Unsnooped.
	DMA Port

	dma *dma
}

// New builds the empty caches that a valid Config describes.
func New(config Config, queue *event.Queue, clock event.Clock, memory dram.Memory) *Hierarchy {
	h := new(Hierarchy)
	shared := newBus(config.MemoryBus, queue, clock)
	shared.memory, shared.takesEarly = memory, memory.Immediate()
	if !queue.Plain {
		shared.alone, _ = memory.(loneReader)
	}
	if config.L2 != nil {
		h.L2 = newCache(*config.L2, shared)
		shared = newBus(config.L2Bus, queue, clock)
		shared.cache, shared.takesEarly = h.L2, true
	}
	// Fetch awaits one line at a time and writes none, so it never reaches these two limits.
	h.L1I = newCache(DataConfig{LevelConfig: config.L1I, Targets: math.MaxInt, WriteBuffers: math.MaxInt}, shared)
	h.L1I.readOnly = true
	h.L1D = newCache(config.L1D, shared)
	h.dma = newDMA(h.L1D)
	h.DMA = h.dma
	return h
}

// Stats are one cache's counters. Write-backs from above and prefetches count as neither hits nor misses.
type Stats struct {
	LevelStats
	Refusals   uint64 `stat:"refusals" help:"accesses turned away for want of an MSHR, a target or a write buffer"`
	Writebacks uint64 `stat:"writebacks" help:"dirty lines and written-through stores sent to the next level"`
}

// LevelStats are the counters that an instruction cache has too.
type LevelStats struct {
	Hits                uint64 `stat:"hits" help:"accesses that found their line"`
	Misses              uint64 `stat:"misses" help:"accesses that did not find their line"`
	MergedMisses        uint64 `stat:"mshr_hits" help:"misses to a line that was already on its way"`
	MissTime            uint64 `stat:"miss_time_ps" help:"picoseconds from a miss to its answer, summed"`
	FirstTouchTime      uint64 `stat:"first_touch_time_ps" help:"the part of miss_time_ps spent on lines that this cache had never held"`
	Replacements        uint64 `stat:"replacements" help:"lines evicted to make room"`
	Prefetches          uint64 `stat:"prefetches" help:"lines that the prefetcher asked for"`
	UsefulPrefetches    uint64 `stat:"useful_prefetches" help:"prefetched lines that an access then wanted, with no edge of a region in between"`
	InheritedPrefetches uint64 `stat:"inherited_prefetches" help:"wanted lines that were prefetched before the latest edge of a region"`
}
