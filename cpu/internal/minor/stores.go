package minor

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

func (s bufferedStore) isFence() bool { return s.inst.Class != isa.Store }

func (s bufferedStore) traced() traced { return traced{s.word, s.inst.Width} }

// lastFence returns the index of the youngest fence in flight, or -1.
func (p *Pipeline) lastFence() int {
	i := len(p.inFlight) - 1
	for i >= 0 && p.inFlight[i].inst.Class != isa.Fence {
		i--
	}
	return i
}

// fenced reports whether an access whose older fences have committed must wait for the stores before them.
func (p *Pipeline) fenced() bool { return p.barrier && p.lastFence() < 0 }

func (p *Pipeline) storesUnsent() bool {
	return slices.ContainsFunc(p.stores, func(s bufferedStore) bool { return s.access.unsent() })
}

// drainStores sends buffered stores to the cache, in order and up to the first fence. Stores never merge.
func (p *Pipeline) drainStores() {
	for len(p.stores) > 0 && p.stores[0].isFence() {
		p.stores = remove(p.stores, 0)
		if p.lastFence() < 0 && !slices.ContainsFunc(p.stores, bufferedStore.isFence) {
			p.barrier = false
		}
	}
	sent := 0
	for i := 0; i < len(p.stores) && sent < p.config.StoresDrained && p.maySend(); i++ {
		s := &p.stores[i]
		if !s.access.unsent() {
			continue
		}
		if s.isFence() || !p.send(s.inst, s.word, &s.access) {
			return
		}
		sent++
	}
}

// coverage compares a load with the youngest buffered store that it overlaps.
func (p *Pipeline) coverage(o *operation) coverage {
	load := traced{o.word, o.inst.Width}
	if len(p.stores) > 1 && p.farFromStores(load) {
		return disjoint
	}
	for i := len(p.stores) - 1; i >= 0; i-- {
		if s := &p.stores[i]; !s.isFence() {
			if c := coverage(p.ask.compare.Ask(compare{load, s.traced()})); c != disjoint {
				return c
			}
		}
	}
	return disjoint
}

func (p *Pipeline) farFromStores(load traced) bool {
	q := nearStores{load: load}
	for _, s := range p.stores {
		if !s.isFence() {
			age := load.word - s.word
			if age >= 64 {
				return false
			}
			q.ages, q.widest = q.ages|1<<age, max(q.widest, s.inst.Width)
		}
	}
	return p.ask.nearStores.Ask(q) == 0
}

// oldestStoreExpires reports whether a buffered store's address is about to leave the trace. Issue then waits
// for it, which takes a miss of thousands of cycles.
func (p *Pipeline) oldestStoreExpires() bool {
	return len(p.stores) > 0 && !p.stores[0].isFence() && p.world.Age(p.stores[0].word) >= engine.MaxAge
}
