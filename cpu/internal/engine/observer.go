package engine

import "github.com/cyclesweep/cyclesweep/event"

// Times are the cycles in which an instruction entered each stage; zero where it did not get there.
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
	// Charge reports cycles spent on an instruction. They come in order, give or take the commits of their own cycle.
	Charge(site *Site, cause Cause, n event.Cycles)
	// Miss reports an instruction's misses in the L1I and the L1D. Those of a buffered store come after its commit.
	Miss(site *Site, fetches, data uint64)
}

// Observer watches every cycle and instruction as the pipeline works them out, so nothing can be replayed.
type Observer interface {
	// Charge reports cycles spent on an instruction, after whatever left the pipeline in them.
	Charge(site *Site, cause Cause, n event.Cycles)
	// Leave reports an instruction that commits or is thrown away. Those that commit come in program order.
	Leave(Passage)
}

// Row is where an instruction's Times are kept for an Observer. A pipeline carries it along with the instruction.
// It is zero while nobody watches, so it adds no states.
type Row uint16

// watchers are those who want more than the instructions' accounts.
type watchers struct {
	observer Observer
	auditor  Auditor
	times    []Times // by Row
	lastRow  Row
}

// Observe shows o everything from now on. It may be nil.
func (w *World) Observe(o Observer) {
	if w.observer = o; o != nil && w.times == nil {
		w.times = make([]Times, 1<<16)
	}
}

// Audit tells a of every cycle, commit and miss from now on.
func (w *World) Audit(a Auditor) { w.auditor = a }

// LogFetch starts the row of an instruction that was fetched so many cycles ago.
func (w *World) LogFetch(ago event.Cycles) Row {
	if w.observer == nil {
		return 0
	}
	w.lastRow = max(w.lastRow+1, 1)
	w.times[w.lastRow] = Times{Fetched: w.Now() - ago}
	return w.lastRow
}

// LogDecode notes that an instruction was decoded so many cycles ago.
func (w *World) LogDecode(row Row, ago event.Cycles) {
	if row != 0 {
		w.times[row].Decoded = w.Now() - ago
	}
}

// LogIssue does the same for its issue.
func (w *World) LogIssue(row Row, ago event.Cycles) {
	if row != 0 {
		w.times[row].Issued = w.Now() - ago
	}
}

// LogDiscard notes that an instruction leaves without committing.
func (w *World) LogDiscard(inst *Inst, row Row) {
	if w.observer != nil && row != 0 {
		w.leave(inst, row, false)
	}
}

func (w *World) leave(inst *Inst, row Row, committed bool) {
	w.observer.Leave(Passage{Site: &inst.Site, Times: w.times[row], Left: w.Now(), Committed: committed})
}

func (w *World) audit(costs []cost) {
	for _, c := range costs {
		site, cycles := &w.byID[c.inst].Site, event.Cycles(c.cycles)
		if c.counts&aCommit != 0 {
			w.auditor.Commit(site)
		} else if c.counts&(aFetchMiss|aDataMiss) != 0 {
			w.auditor.Miss(site, c.counts.times(aFetchMiss, 1), c.counts.times(aDataMiss, 1))
		}
		if c.counts&aWait != 0 {
			cycles += w.waited
		}
		if cycles != 0 {
			w.auditor.Charge(site, c.cause, cycles)
		}
	}
}
