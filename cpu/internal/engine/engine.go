package engine

import "github.com/cyclesweep/cyclesweep/event"

// Engine runs one pipeline. Between calls it is always at the boundary of a segment.
type Engine struct {
	*World
	pipeline Pipeline
	// After a replay the pipeline's own fields are out of date, and it is really in the state with this number.
	replayed bool
	state    uint32
	// lost means that instructions went by without the pipeline, or that the code changed.
	lost      bool
	chargedAt event.Cycles // when replays were last charged
	saved     State
	restored  State
	waiting   []byte // the state after the last cycle, if that cycle only waited
}

// New returns an engine whose pipeline is about to fetch from entry.
func New(pipeline Pipeline, world *World, entry uint64) *Engine {
	e := &Engine{World: world, pipeline: pipeline, restored: State{restoring: true}, lost: true}
	e.Resume(entry)
	return e
}

// Uncommitted returns how many of the instructions given to Advance have yet to commit.
func (e *Engine) Uncommitted() int {
	e.restore()
	return e.available + int(e.inFlight)
}

// Collect visits and clears every instruction's account.
func (e *Engine) Collect(visit func(*Site)) {
	e.chargeReplays()
	e.collect(visit)
}

// Advance takes in n more instructions, and runs as long as a whole segment is sure to find enough of them.
func (e *Engine) Advance(n int) {
	if e.lost {
		e.restore()
		e.pipeline.Restart(e.nextPC)
		e.lost = false
	}
	e.checkTime()
	if e.start-e.chargedAt > 1<<31 { // before a count of replays can overflow
		e.chargeReplays()
		e.chargedAt = e.start
	}
	e.available += n
	e.machine.NoteEvents()
	for e.available > lookahead {
		if e.machine.Plain || e.observer != nil {
			e.restore()
			e.runSegment(nil)
			continue
		}
		if !e.replayed {
			e.numberState()
		}
		e.replayOrRecord()
	}
}

// Approach runs as far as it can with no cycle waiting for the hart, so unlike Drain it changes no timing.
func (e *Engine) Approach() { e.runUntil(func() bool { return e.available < maxIssue }) }

// Drain runs until every instruction has committed.
func (e *Engine) Drain() {
	e.runUntil(func() bool { return e.available == 0 && e.inFlight == 0 })
	if lazy, ok := e.pipeline.(Lagging); ok {
		lazy.CatchUp()
	}
}

// Lagging is a Pipeline with a part that is worked out only when somebody needs to know.
type Lagging interface {
	// CatchUp follows a drain, so that the machine's counters are up to date.
	CatchUp()
}

// Settle drains, and runs on until the pipeline is quiet.
func (e *Engine) Settle() {
	e.Drain()
	e.settling = true
	e.runUntil(e.pipeline.Quiet)
	e.settling = false
}

func (e *Engine) runUntil(done func() bool) {
	e.restore()
	e.machine.NoteEvents()
	for !done() {
		e.runSegment(done)
	}
}

// Resume says where the hart goes on after a drain.
func (e *Engine) Resume(pc uint64) {
	if pc != e.nextPC {
		e.nextPC, e.lost = pc, true
	}
}

// Next returns where a drained engine goes on, in the program and in the trace.
func (e *Engine) Next() (pc uint64, word Word) { return e.nextPC, e.nextWord }

// Forget drops everything that was learnt from the code.
func (e *Engine) Forget() {
	e.restore()
	e.unpin()
	e.memo.clear()
	e.recheck()
	e.lost = true
}

// unpin comes before steps move or go.
func (e *Engine) unpin() {
	e.compiler.drop()
	e.chargeReplays()
}

func (e *Engine) chargeReplays() {
	e.compiler.handInCounts()
	e.waits.charge(&e.program)
	e.memo.chargeReplays(&e.program)
}

// Stall lets n cycles pass with the pipeline frozen.
func (e *Engine) Stall(pc uint64, cause Cause, n event.Cycles) {
	inst := e.At(pc)
	e.pass(inst, cause, n)
	if e.auditor != nil {
		e.auditor.Charge(&inst.Site, cause, n)
	}
	e.machine.CatchUp(e.start)
	e.machine.NoteEvents()
}

// Drop passes over all that the hart has retired since a drain. It commits nowhere, so no account counts it.
func (e *Engine) Drop() {
	e.Settle() // buffered stores still need their words of the trace
	e.nextWord, e.lost = Word(e.machine.Trace.Written)-e.machine.origin, true
}

// Skip drops n instructions at a cycle each.
func (e *Engine) Skip(n int) {
	e.Drop()
	e.Stall(e.nextPC, FastForward, event.Cycles(n))
}

// numberState looks the pipeline's state up in the memo. Words then count from here.
func (e *Engine) numberState() {
	e.pipeline.Tidy(e.nextWord)
	e.machine.origin, e.nextWord = e.machine.origin+e.nextWord, 0
	e.state = e.memo.number(e.save())
}

func (e *Engine) save() []byte {
	e.saved.bytes = e.saved.bytes[:0]
	e.walk(&e.saved)
	return e.saved.bytes
}

// restore brings the pipeline's fields up to date after a replay.
func (e *Engine) restore() {
	if e.replayed {
		e.saved.bytes = e.memo.unpack(e.saved.bytes, e.state)
		e.restored.bytes, e.replayed = e.saved.bytes, false
		e.walk(&e.restored)
	}
}

func (e *Engine) walk(s *State) {
	Flat(s, &e.inFlight)
	e.pipeline.Walk(s)
}
