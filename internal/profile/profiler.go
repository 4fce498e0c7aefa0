package profile

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Profiler is a cpu.Auditor that knows the call stack of each instruction.
type Profiler struct {
	stacks
	locations map[call]*location
	latest    *location   // of the last instruction that the hart retired
	batch     []*location // what the hart has retired, and the core may or may not be given
	timed     []*location // the last few that the core has committed, and then all that it has yet to
	committed int         // of timed

	samples Samples
	sites   map[*cpu.Site]*siteState
}

type siteState struct {
	site                    *cpu.Site
	committedAt             *location // most recently
	fetchMisses, dataMisses uint64    // those that are in the samples already
}

// New returns a profiler for a program that has not started. framed says that every function which makes a call
// has a stack frame, as in Go, whose scheduler abandons calls without unwinding them.
func New(framed bool) *Profiler {
	return &Profiler{
		stacks: newStacks(framed), locations: map[call]*location{}, latest: new(location),
		samples: Samples{}, sites: map[*cpu.Site]*siteState{},
	}
}

func (p *Profiler) location(key call) *location {
	at := p.locations[key]
	if at == nil {
		at = &location{call: key}
		p.locations[key] = at
	}
	return at
}

// BeginBatch comes before the hart steps through a batch.
func (p *Profiler) BeginBatch() { p.batch = p.batch[:0] }

// Retire follows an instruction that the hart has just executed, leaving the pc and the stack pointer as given.
func (p *Profiler) Retire(pc uint64, shape *isa.Shape, nextPC uint64, stack Place) {
	p.switchTo(stack.Owner)
	if key := (call{p.current(), pc}); p.latest.next == nil || p.latest.next.call != key {
		p.latest.next = p.location(key)
	}
	p.latest = p.latest.next
	p.batch = append(p.batch, p.latest)
	if shape.Class == isa.Jump || shape.Class == isa.JumpIndirect {
		p.jump(pc, shape, nextPC, stack.Height)
	}
}

// reach is how far from the point of commit an instruction can be, and yet be charged.
const reach = 16

// TimeBatch says that the core is about to be given the batch.
func (p *Profiler) TimeBatch() {
	forgotten := max(0, p.committed-reach)
	p.timed, p.committed = append(slices.Delete(p.timed, 0, forgotten), p.batch...), p.committed-forgotten
}

// Commit implements cpu.Auditor.
func (p *Profiler) Commit(site *cpu.Site) {
	at := p.timed[p.committed]
	p.committed++
	p.costs(at).instructions++
	if at.site == nil || at.site.site != site {
		at.site = p.state(site)
	}
	at.site.committedAt = at
	p.addMisses(at.site)
}

// Charge implements cpu.Auditor.
func (p *Profiler) Charge(site *cpu.Site, cause cpu.Cause, n event.Cycles) {
	p.costs(p.nearest(site.PC)).cycles[cause] += n
}

// nearest finds the execution of pc that is nearest to the point of commit. A pc with none is on a wrong path,
// or is where the hart stands.
func (p *Profiler) nearest(pc uint64) *location {
	for distance := range reach {
		if i := p.committed - 1 - distance; i >= 0 && p.timed[i].pc == pc {
			return p.timed[i]
		}
		if i := p.committed + distance; i < len(p.timed) && p.timed[i].pc == pc {
			return p.timed[i]
		}
	}
	if p.committed < len(p.timed) {
		return p.location(call{p.timed[p.committed].caller, pc})
	}
	return p.location(call{p.current(), pc})
}

func (p *Profiler) costs(at *location) *costs {
	if at.costs == nil {
		at.costs = new(costs)
		p.samples[at] = at.costs
	}
	return at.costs
}

func (p *Profiler) state(site *cpu.Site) *siteState {
	state := p.sites[site]
	if state == nil {
		state = &siteState{site: site}
		p.sites[site] = state
	}
	return state
}

// addMisses charges the misses that the core has counted at a site since the last look.
func (p *Profiler) addMisses(state *siteState) {
	site, sum := state.site, p.costs(state.committedAt)
	sum.fetchMisses += site.FetchMisses - state.fetchMisses
	sum.dataMisses += site.DataMisses - state.dataMisses
	state.fetchMisses, state.dataMisses = site.FetchMisses, site.DataMisses
}

// Collect must see each site that the core's Collect visits and clears. It takes in the misses that came after
// the site's last commit, as those of a buffered store or a wrong path do.
func (p *Profiler) Collect(site *cpu.Site) {
	state := p.state(site)
	if state.committedAt == nil {
		state.committedAt = p.location(call{0, site.PC})
	}
	p.addMisses(state)
	state.fetchMisses, state.dataMisses = 0, 0
}

// Take returns the samples since the last call. It comes after the core's Collect.
func (p *Profiler) Take() Samples {
	samples := p.samples
	for at := range samples {
		at.costs = nil
	}
	p.samples = Samples{}
	return samples
}
