package profile

import "runtime"

// A recursive parser or an interpreter has millions of distinct stacks, nearly all of them rare. When there are too many
// locations, each rare chain of calls is cut short at its last common call. Every instruction keeps its own costs,
// and every common call those of all that it leads to.

// mostLocations take about 100 MB, and make a file that pprof can still read.
const mostLocations = 1 << 20

// pruneInterval is how many instructions pass between two looks at their number. The looks and the weights go by the
// hart's count alone, so the profile does not depend on how long the batches are.
const pruneInterval = 1 << 16

// cutShort is added to a function's entry, for the pc of the call that stands for the rare ones that it made.
const cutShort = 1 << 63

// pruning is the state of that.
type pruning struct {
	room      int // for locations and contexts
	untilLook int
	common    uint64     // the least weight of a context that is kept
	holders   []*Samples // all that have places
}

// Limit cuts a batch's budget short at the next look.
func (p *Profiler) Limit(budget int) int {
	if p.untilLook == 0 {
		if p.untilLook = pruneInterval; p.retraced+len(p.calls) > p.room {
			p.prune()
			runtime.GC() // or the old trees would pile up until the whole heap had doubled
		}
	}
	return min(budget, p.untilLook)
}

// Ran is told how much of it was used.
func (p *Profiler) Ran(instructions int) { p.untilLook -= instructions }

func (p *Profiler) prune() {
	inclusive, open := p.inclusiveWeights(), p.openContexts()
	for {
		kept, contexts := p.keep(func(c context) bool { return open[c] || inclusive[c] >= p.common })
		if size := p.countMerged(contexts) + len(kept.calls); size <= p.room*2/3 || p.common > inclusive[0] {
			p.contextTree, p.room = kept, max(p.room, size*3/2)
			p.renumber(contexts, p.merge(contexts))
			return
		}
		p.common *= 2
	}
}

// inclusiveWeights adds each context's weight to its callers', which have lower numbers.
func (t *contextTree) inclusiveWeights() []uint64 {
	weights := make([]uint64, len(t.calls))
	for c := len(t.calls) - 1; c > 0; c-- {
		weights[c] += t.weights[c]
		weights[t.calls[c].caller] += weights[c]
	}
	weights[0] += t.weights[0]
	return weights
}

func (s *stacks) eachFrame(visit func(*frame)) {
	for i := range s.frames {
		visit(&s.frames[i])
	}
	for _, frames := range s.others {
		for i := range frames {
			visit(&frames[i])
		}
	}
}

// openContexts are those that a stack is in, or will return to.
func (s *stacks) openContexts() []bool {
	open := make([]bool, len(s.calls))
	s.eachFrame(func(f *frame) {
		for c := f.callee; !open[c]; c = s.calls[c].caller {
			open[c] = true
		}
	})
	return open
}

// keep returns a smaller tree, and where each context has gone in it.
func (t *contextTree) keep(common func(context) bool) (kept contextTree, to []context) {
	kept, to = newContextTree(), make([]context, len(t.calls))
	kept.weights[0] = t.weights[0]
	for c := context(1); int(c) < len(t.calls); c++ {
		switch caller, pc := to[t.calls[c].caller], t.calls[c].pc; {
		case kept.calls[caller].pc >= cutShort:
			to[c] = caller
		case pc < cutShort && common(c):
			to[c] = kept.add(call{caller, pc}, t.entries[c])
		default:
			rare := call{caller, cutShort + kept.entries[caller]}
			if to[c] = kept.contexts[rare]; to[c] == 0 {
				to[c] = kept.add(rare, 0)
			}
		}
		kept.weights[to[c]] += t.weights[c]
	}
	return kept, to
}

// countMerged returns what retraced would be after merge. It spoils the index.
func (p *path) countMerged(contexts []context) (count int) {
	l := &p.locations
	clear(l.index)
	merged := func(at place) call { return call{contexts[l.get(at).caller], l.get(at).pc} }
	for at := place(1); at < place(l.length); at++ {
		if l.get(at).step == 0 {
			continue
		}
		key := merged(at)
		i := l.home(key)
		for l.index[i] != 0 && merged(l.index[i]) != key {
			i = (i + 1) % len(l.index)
		}
		if l.index[i] == 0 {
			l.index[i] = at
			count++
		}
	}
	return count
}

// merge moves the locations into those contexts, and returns where each has gone. That is never a later place,
// so it needs no second table.
func (p *path) merge(contexts []context) (to []place) {
	l, to := &p.locations, make([]place, p.locations.length)
	clear(l.index)
	l.length, p.retraced = 1, 0
	for at := place(1); int(at) < len(to); at++ {
		old := *l.get(at)
		to[at] = l.find(call{contexts[old.caller], old.pc})
		if merged := l.get(to[at]); merged.step == 0 && old.step != 0 {
			merged.step = old.step
			p.retraced++
		}
	}
	return to
}

func (p *Profiler) renumber(contexts []context, places []place) {
	p.eachFrame(func(f *frame) { f.callee = contexts[f.callee] })
	for i, at := range p.timed {
		p.timed[i] = places[at]
	}
	for i := range p.steps {
		p.steps[i].committedAt = places[p.steps[i].committedAt]
	}
	for _, samples := range p.holders {
		samples.move(places)
	}
}
