// Package engine drives a pipeline model along a hart's trace, and spares it the work that it has done before.
//
// A pipeline is a state machine whose only inputs are the answers to the questions that it asks the World: does
// this access hit, where is this branch predicted to go, has a reply come. So from a state that it has been in, it
// will ask the same questions in the same cycles for as long as it gets the same answers. The engine cuts the
// run into segments, remembers each one's questions, and from then on puts them to the caches and the predictor
// itself. Only a new answer brings the pipeline back, to work out the rest of that segment.
package engine

import (
	"bytes"

	"github.com/cyclesweep/cyclesweep/event"
)

// Engine runs one pipeline. Between calls it is always at the boundary of a segment.
type Engine struct {
	*World
	pipeline Pipeline
	memo     memo
	// After a replay the pipeline's own fields are out of date, and it is really in the state with this number.
	replayed bool
	state    uint32
	// lost means that instructions went by without the pipeline, or that the code changed.
	lost    bool
	codec   State
	waiting []byte // the state after the last cycle, if that cycle only waited
}

// New returns an engine whose pipeline is about to fetch from entry.
func New(pipeline Pipeline, world *World, entry uint64) *Engine {
	e := &Engine{World: world, pipeline: pipeline, memo: newMemo(), codec: State{world: world}, lost: true}
	e.Resume(entry)
	return e
}

// Now returns the cycles run so far.
func (e *Engine) Now() event.Cycles { return e.start }

// Observe shows o everything from now on. It may be nil.
func (e *Engine) Observe(o Observer) { e.observer = o }

// Audit tells a of every cycle, commit and miss from now on.
func (e *Engine) Audit(a Auditor) { e.auditor = a }

// Uncommitted returns how many of the instructions given to Advance have yet to commit.
func (e *Engine) Uncommitted() int {
	e.restore()
	return e.available + e.inFlight
}

// Collect visits and clears every instruction's account.
func (e *Engine) Collect(visit func(*Site)) {
	e.memo.payAll(&e.program)
	e.collect(visit)
}

// Advance takes in n more instructions, and runs as long as a whole segment is sure to find enough of them.
func (e *Engine) Advance(n int) {
	if e.lost {
		e.restart()
	}
	e.checkTime()
	e.available += n
	e.noteDue()
	if e.Plain || e.observer != nil {
		e.restore()
		for e.available > segmentInstructions {
			e.runSegment(nil)
		}
		return
	}
	for e.available > segmentInstructions {
		if !e.replayed {
			e.state = e.memo.number(e.save())
		}
		e.replayOrRecord()
	}
}

// Drain runs until every instruction has committed.
func (e *Engine) Drain() {
	e.runUntil(func() bool { return e.available == 0 && e.inFlight == 0 })
	if e.controller != nil {
		e.ControllerIdle() // it runs behind, and its writes belong in the counters of this window
	}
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
	e.noteDue()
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

func (e *Engine) restart() {
	e.restore()
	e.pipeline.Restart(e.nextPC)
	e.lost = false
}

// Forget drops everything that was learnt from the code.
func (e *Engine) Forget() {
	e.restore()
	e.forgetSegments()
	e.version++
	e.lost = true
}

func (e *Engine) forgetSegments() {
	e.memo.payAll(&e.program)
	e.memo.clear()
}

// Stall lets n cycles pass with the pipeline frozen.
func (e *Engine) Stall(pc uint64, cause Cause, n event.Cycles) {
	inst := e.At(pc)
	e.pass(int32(inst.id), cause, n)
	e.site(inst).Cycles[cause] += n
	e.catchUp(e.start)
	e.noteDue()
}

// replayOrRecord replays from the present state, and has the pipeline work out the first segment that is new.
func (e *Engine) replayOrRecord() {
	m := &e.memo
	first := m.states[e.state].first
	if first == 0 {
		e.restore()
		m.addTree(e.state)
	} else {
		e.replayed = true
		question, answer := e.replay(first)
		if question == 0 {
			return
		}
		e.state, e.tape.known = m.retrace(question, append(e.tape.known, answer))
		e.restore()
		m.addFork(question, answer)
	}
	e.tape.recording = true
	last := e.runSegment(nil)
	e.tape.recording = false
	if m.full() {
		e.forgetSegments()
		return
	}
	e.state = m.number(e.save())
	m.addSteps(&e.tape, last, e.state)
	// A state that was never left is about to be recorded, and the pipeline is already in it.
	e.replayed = m.states[e.state].first != 0
}

// runSegment ticks the pipeline to the end of a segment, or until done, and returns the step that ends it.
func (e *Engine) runSegment(done func() bool) step {
	t := &e.tape
	t.steps, t.bill, t.issued, t.landmark = t.steps[:0], t.bill[:0], 0, false
	e.waiting = e.waiting[:0]
	for !t.landmark && t.issued <= segmentInstructions-maxIssue && e.elapsed < segmentCycles && (done == nil || !done()) {
		e.tick()
	}
	e.pay(t.bill, 1)
	if e.auditor != nil {
		e.audit(t.bill)
	}
	last := step{kind: end, cycle: e.elapsed, word: int16(e.nextWord - e.firstWord), width: uint8(t.issued)}
	e.start, e.elapsed, e.firstWord = e.Stamp(), 0, e.nextWord
	return last
}

// tick runs one cycle. If the pipeline only waited, and is in the same state as after the cycle before,
// it would go on like that until a signal comes, so time jumps there and that cycle runs too.
func (e *Engine) tick() {
	e.elapsed++
	inst, cause := e.cycle(e.hear())
	if e.tape.progress || !e.tape.polled {
		e.waiting = e.waiting[:0]
	} else if state := e.save(); !bytes.Equal(state, e.waiting) {
		e.waiting = append(e.waiting[:0], state...)
	} else {
		signals := Signals(e.ask(step{kind: doSleep, extra: int32(inst.id), width: uint8(cause)}))
		e.elapsed++
		e.cycle(signals)
	}
}

func (e *Engine) cycle(heard Signals) (*Inst, Cause) {
	t := &e.tape
	t.heard, t.progress, t.polled = heard, heard != 0, false
	t.landmark = t.landmark || heard != 0
	inst, cause := e.pipeline.Tick()
	t.spend(inst, cause)
	if e.observer != nil {
		e.observer.Charge(&inst.Site, cause, 1)
	}
	return inst, cause
}

func (e *Engine) save() []byte {
	e.codec.bytes, e.codec.restoring = e.codec.bytes[:0], false
	e.walk()
	return e.codec.bytes
}

// restore brings the pipeline's fields up to date after a replay.
func (e *Engine) restore() {
	if e.replayed {
		e.codec.bytes = append(e.codec.bytes[:0], e.memo.states[e.state].bytes...)
		e.codec.read, e.codec.restoring = 0, true
		e.nextWord, e.replayed = e.firstWord, false
		e.walk()
	}
}

func (e *Engine) walk() {
	Number(&e.codec, &e.inFlight)
	e.pipeline.Walk(&e.codec)
}
