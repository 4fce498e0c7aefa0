package profile

import (
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Profiler is a cpu.Auditor that knows the call stack of each instruction.
type Profiler struct {
	stacks
	path
	timed     []*location // the last few that the core has committed, and then all that it has yet to
	committed int         // of timed
	standing  context     // of the hart, as far as the core has been told

	samples Samples
	sites   map[*cpu.Site]*siteState
}

// FastForwarded stands for all code that was not timed. Its cycles come a batch at a time, so they are no function's.
var FastForwarded = elffile.Symbol{Name: "(fast-forwarded)", Address: math.MaxUint64}

// siteState follows one store.
type siteState struct {
	site        *cpu.Site
	committedAt *location // most recently
}

// New returns a profiler for a program that has not started. framed says that every function which makes a call
// has a stack frame, as in Go, whose scheduler abandons calls without unwinding them.
func New(code isa.Code, trace *isa.Trace, framed bool) *Profiler {
	return &Profiler{
		stacks: newStacks(framed), path: path{code: code, trace: trace, version: 1}, samples: Samples{}, sites: map[*cpu.Site]*siteState{},
	}
}

// BeginBatch comes before the hart runs a batch from pc.
func (p *Profiler) BeginBatch(pc uint64, stack Place) {
	p.switchTo(stack.Owner)
	p.standing = p.current()
	p.begin(call{p.standing, pc})
}

// EndBatch comes once the core has been given the batch, or has passed over it.
func (p *Profiler) EndBatch() { p.standing = p.current() }

// Turn follows a turn in the batch, which has left the pc and the stack pointer as given.
func (p *Profiler) Turn(turn isa.Turn, pc uint64, stack Place) {
	if p.switchTo(stack.Owner); turn.Size != 0 {
		p.jump(turn, pc, stack.Height)
	}
	p.changes = append(p.changes, change{turn.Retired, p.current()})
}

// reach is how far from the point of commit an instruction can be, and yet be charged.
const reach = 16

// TimeBatch says that the core is about to be given the batch, of so many instructions.
func (p *Profiler) TimeBatch(instructions int) {
	forgotten := max(0, p.committed-reach)
	p.timed, p.committed = p.retrace(slices.Delete(p.timed, 0, forgotten), instructions), p.committed-forgotten
}

// Commit implements cpu.Auditor.
func (p *Profiler) Commit(site *cpu.Site) {
	at := p.timed[p.committed]
	p.committed++
	p.costs(at).instructions++
	if site.Class == isa.Store {
		if at.site == nil || at.site.site != site {
			at.site = p.state(site)
		}
		at.site.committedAt = at
	}
}

// Miss implements cpu.Auditor.
func (p *Profiler) Miss(site *cpu.Site, fetches, data uint64) {
	var at *location
	if site.Class == isa.Store && data != 0 { // it may have waited in a buffer since long before
		at = p.state(site).committedAt
	}
	if at == nil {
		at = p.nearest(site.PC)
	}
	sum := p.costs(at)
	sum.fetchMisses += fetches
	sum.dataMisses += data
}

// Charge implements cpu.Auditor.
func (p *Profiler) Charge(site *cpu.Site, cause cpu.Cause, n event.Cycles) {
	if cause == cpu.FastForward {
		p.costs(p.location(call{pc: FastForwarded.Address})).cycles[cause] += n
	} else {
		p.costs(p.nearest(site.PC)).cycles[cause] += n
	}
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
	return p.location(call{p.standing, pc})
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

// Take returns the samples since the last call.
func (p *Profiler) Take() Samples {
	samples := p.samples
	for at := range samples {
		at.costs = nil
	}
	p.samples = Samples{}
	return samples
}
