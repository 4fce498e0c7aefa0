package cva6

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/cva6/controller"
	"github.com/cyclesweep/cyclesweep/isa"
)

const (
	resultRegister = 1 // cycles from the cache's answer to a load's write-back
	storeLatency   = 1 // cycles from the store unit's taking a store to its write-back
)

type loadState uint8

const (
	loadIdle         loadState = iota
	loadBehindStores           // until those that it conflicts with have left the store queue
	loadWantsCache
)

type storeState uint8

const (
	storeIdle    storeState = iota
	storeTaken              // in the last cycle, and enters the queue in this one
	storeWaiting            // for a place in the queue
)

// memory is the load and store units. They take accesses one at a time, in order.
type memory struct {
	memoryBusy bool // an access was not taken at once, so no more may issue
	loadState  loadState
	conflicts  int8 // stores that must still leave
	missTimer  int8 // until the controller is told to proceed with a miss
	storeState storeState

	speculative, committed int8 // stores in the two halves of the queue
	drainWait              int8 // cycles until a store is worth offering again
	storeCommits           bool // in this cycle
}

func (p *Pipeline) stepMemory() {
	if p.missTimer == 1 {
		p.ask.proceed.Ask(none{})
	}
	p.missTimer = max(p.missTimer-1, 0)

	var first *operation
	waiting := 0
	for i := len(p.scoreboard) - 1; i >= 0; i-- {
		if o := &p.scoreboard[i]; o.stage == queued {
			first = o
			waiting++
		}
	}
	tookStore := p.storeState == storeTaken
	if tookStore {
		p.storeState = storeIdle
		p.speculative++
	}
	if p.storeCommits {
		p.speculative--
	}
	if first != nil && (first.inst.Class == isa.Load && p.takeLoad(first) || first.inst.Class != isa.Load && p.takeStore(first, tookStore)) {
		waiting--
	}
	p.memoryBusy = waiting > 0

	p.drainStore()
	if p.storeCommits {
		p.storeCommits = false
		p.committed++
	}
}

// drainStore offers the oldest committed store to the cache, unless it is known that there is no room.
func (p *Pipeline) drainStore() {
	if p.drainWait = max(p.drainWait-1, 0); p.committed == 0 || p.drainWait > 0 || p.awaited.Has(roomSignal) {
		return
	}
	switch wait := controller.Wait(p.ask.store.Ask(none{})); wait {
	case controller.Taken:
		p.committed--
		p.conflicts = max(p.conflicts-1, 0)
	case controller.UntilRoom:
		p.await(roomSignal)
	default:
		p.drainWait = int8(wait)
	}
}

// takeLoad reports whether the cache has started on the load. It does nothing else while one misses.
func (p *Pipeline) takeLoad(o *operation) bool {
	cacheBusy := (p.awaited | p.raised).Has(loadedSignal)
	var verdict controller.Verdict
	switch {
	case p.loadState == loadBehindStores:
		verdict = controller.Verdict(p.conflicts)
	case cacheBusy && p.loadState == loadIdle:
		verdict = controller.Verdict(p.ask.conflicts.Ask(conflicts{o.word}))
	case !cacheBusy:
		if verdict = controller.Verdict(p.ask.load.Ask(load(o.access()))); verdict <= 0 {
			p.startLoad(o, verdict)
			return true
		}
	}
	if p.loadState, p.conflicts = loadWantsCache, int8(verdict); verdict > 0 {
		p.loadState = loadBehindStores
	}
	return false
}

func (p *Pipeline) startLoad(o *operation, verdict controller.Verdict) {
	if p.loadState = loadIdle; verdict == controller.Hit {
		o.finishIn(p.caches.read + resultRegister)
		return
	}
	if verdict == controller.Missed {
		p.world.CountDataMiss(o.inst)
	}
	o.stage, o.signal, p.missTimer = awaiting, loadedSignal, controller.MissDelay
	p.await(loadedSignal)
}

// takeStore reports whether the store unit has taken the store or atomic. Once it has had to wait, it needs a cycle more.
func (p *Pipeline) takeStore(o *operation, tookStore bool) bool {
	held, tookAtomic := p.atomicInStoreUnit()
	switch {
	case o.inst.Class == isa.Atomic && (tookStore || tookAtomic): // it takes one only when idle
	case int(p.speculative) >= p.config.SpeculativeStores && !p.storeCommits || held:
		p.storeState = storeWaiting
	case p.storeState == storeWaiting:
		p.storeState = storeIdle
	case o.inst.Class == isa.Atomic:
		o.finishIn(storeLatency)
		return true
	default:
		p.ask.queueStore.Ask(queueStore(o.access()))
		p.storeState = storeTaken
		o.finishIn(storeLatency)
	}
	return p.storeState == storeTaken
}

// atomicInStoreUnit reports whether one fills its only place there, or was taken in the last cycle and is about to.
func (p *Pipeline) atomicInStoreUnit() (held, taken bool) {
	for i := range p.scoreboard {
		if o := &p.scoreboard[i]; o.inst.Class == isa.Atomic && o.stage != queued {
			return o.left == 0, o.left > 0
		}
	}
	return false, false
}

// memoryIdle reports whether every load has its data, and every store has left the queue.
func (p *Pipeline) memoryIdle() bool {
	for i := range p.scoreboard {
		if o := &p.scoreboard[i]; o.inst.Class == isa.Store || o.inst.Class == isa.Load && !o.hasResult() {
			return false
		}
	}
	return p.committed == 0
}
