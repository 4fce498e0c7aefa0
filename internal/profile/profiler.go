package profile

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Samples are costs, by call stack and cause.
type Samples map[sampleKey]costs

type sampleKey struct {
	location
	cause cpu.Cause
}

// location is an instruction within a chain of calls.
type location struct {
	pc      uint64
	context context
}

// costs are in the order of sampleTypes.
type costs [len(sampleTypes)]int64

var sampleTypes = [...]string{"instructions", "l1i_misses", "l1d_misses", "cycles"}

const (
	instructions = iota
	fetchMisses
	dataMisses
	cycles
)

// Add adds other samples to these. Either may be nil.
func (s *Samples) Add(other Samples) {
	if *s == nil && len(other) > 0 {
		*s = make(Samples, len(other))
	}
	for key, more := range other {
		sum := (*s)[key]
		for kind, n := range more {
			sum[kind] += n
		}
		(*s)[key] = sum
	}
}

// Profiler is a cpu.Observer that knows the call stack of each instruction.
type Profiler struct {
	stacks
	batch     []location // what the hart has retired, and the core may or may not be given
	timed     []location // the last few that the core has committed, and then all that it has yet to
	committed int        // of timed

	samples Samples
	sites   map[*cpu.Site]*siteState
}

type siteState struct {
	context                 context // of its last commit
	fetchMisses, dataMisses uint64  // those that are in the samples already
}

// New returns a profiler for a program that has not started.
func New() *Profiler {
	return &Profiler{stacks: newStacks(), samples: Samples{}, sites: map[*cpu.Site]*siteState{}}
}

// BeginBatch comes before the hart steps through a batch.
func (p *Profiler) BeginBatch() { p.batch = p.batch[:0] }

// Retire follows an instruction that the hart has just executed, leaving the pc and the stack pointer as given.
func (p *Profiler) Retire(pc uint64, shape *isa.Shape, nextPC uint64, stack Place) {
	p.switchTo(stack.Owner)
	p.batch = append(p.batch, location{pc, p.current()})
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

// Leave implements cpu.Observer.
func (p *Profiler) Leave(passage cpu.Passage) {
	if passage.Committed {
		at := p.timed[p.committed]
		p.committed++
		p.add(sampleKey{at, cpu.Base}, instructions, 1)
		state := p.state(passage.Site)
		state.context = at.context
		p.addMisses(passage.Site, state)
	}
}

// Charge implements cpu.Observer.
func (p *Profiler) Charge(site *cpu.Site, cause cpu.Cause, n event.Cycles) {
	p.add(sampleKey{p.locate(site.PC), cause}, cycles, int64(n))
}

// locate finds the execution of pc that is nearest to the point of commit. A pc with none is on a wrong path,
// or is where the hart stands.
func (p *Profiler) locate(pc uint64) location {
	for distance := range reach {
		for _, i := range [...]int{p.committed - 1 - distance, p.committed + distance} {
			if i >= 0 && i < len(p.timed) && p.timed[i].pc == pc {
				return p.timed[i]
			}
		}
	}
	if p.committed < len(p.timed) {
		return location{pc, p.timed[p.committed].context}
	}
	return location{pc, p.current()}
}

func (p *Profiler) add(key sampleKey, kind int, n int64) {
	if n != 0 {
		sum := p.samples[key]
		sum[kind] += n
		p.samples[key] = sum
	}
}

// addMisses charges the misses that the core has counted at a site since the last look.
func (p *Profiler) addMisses(site *cpu.Site, state *siteState) {
	key := sampleKey{location{site.PC, state.context}, cpu.Base}
	p.add(key, fetchMisses, int64(site.FetchMisses-state.fetchMisses))
	p.add(key, dataMisses, int64(site.DataMisses-state.dataMisses))
	state.fetchMisses, state.dataMisses = site.FetchMisses, site.DataMisses
}

func (p *Profiler) state(site *cpu.Site) *siteState {
	state := p.sites[site]
	if state == nil {
		state = new(siteState)
		p.sites[site] = state
	}
	return state
}

// Collect must see each site that the core's Collect visits and clears. It takes in the misses that came after
// the site's last commit, as those of a buffered store or a wrong path do.
func (p *Profiler) Collect(site *cpu.Site) {
	state := p.state(site)
	p.addMisses(site, state)
	state.fetchMisses, state.dataMisses = 0, 0
}

// Take returns the samples since the last call. It comes after the core's Collect.
func (p *Profiler) Take() Samples {
	samples := p.samples
	p.samples = Samples{}
	return samples
}
