package engine

import "github.com/cyclesweep/cyclesweep/event"

// Times are the cycles in which an instruction entered each stage; zero where it did not get there.
// They are for observers only, so a pipeline's Walk leaves them out.
type Times struct {
	Fetched, Decoded, Issued event.Cycles
}

// Passage is one instruction's way through the pipeline.
type Passage struct {
	Site *Site // its pc and shape
	Times
	Left      event.Cycles
	Committed bool // or else it was on a wrong path
}

// Auditor is told of every cycle, commit and miss, a segment at a time, whether that was worked out or replayed.
type Auditor interface {
	// Commit reports an instruction that has committed. They come in program order.
	Commit(site *Site)
	// Charge reports cycles spent on an instruction. A segment ends at each call and return, so they
	// come on the right side of those, but not always of other commits.
	Charge(site *Site, cause Cause, n event.Cycles)
	// Miss reports an instruction's misses in the L1I and the L1D. Those of a buffered store come after its commit.
	Miss(site *Site, fetches, data uint64)
}

func (w *World) audit(bill []charge) {
	for _, line := range bill {
		site := &w.byID[line.inst].Site
		if line.counts == aCommit {
			w.auditor.Commit(site)
		} else if line.counts != 0 {
			w.auditor.Miss(site, line.counts.times(aFetchMiss, 1), line.counts.times(aDataMiss, 1))
		}
		if line.cycles != 0 {
			w.auditor.Charge(site, line.cause, event.Cycles(line.cycles))
		}
	}
}

// Observer watches every cycle and instruction as the pipeline works them out, so nothing can be replayed.
type Observer interface {
	// Charge reports cycles spent on an instruction, after whatever left the pipeline in them.
	Charge(site *Site, cause Cause, n event.Cycles)
	// Leave reports an instruction that commits or is thrown away. Those that commit come in program order.
	Leave(Passage)
}
