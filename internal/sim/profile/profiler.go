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
	pruning
	timed     []place // the last few that the core has committed, and then all that it has yet to
	committed int     // of timed
	standing  context // of the hart, as far as the core has been told

	samples *Samples
}

// FastForwarded stands for all code that was not timed. Its cycles come a batch at a time, so they are no function's.
var FastForwarded = elffile.Symbol{Name: "(fast-forwarded)", Address: math.MaxUint64}

// New returns a profiler for a program that has not started. framed says that every function which makes a call
// has a stack frame, as in Go, whose scheduler abandons calls without unwinding them. all is every Samples that may get costs.
func New(code isa.Code, trace *isa.Trace, framed bool, all ...*Samples) *Profiler {
	return &Profiler{
		pruning: pruning{room: mostLocations, common: 256, holders: all},
		stacks:  newStacks(framed),
		path:    path{code: code, trace: trace, version: 1, locations: newLocations(), steps: make([]step, 1), stepAt: map[uint64]int32{}},
	}
}

// ChargeTo says where costs go from now on. It must come before the first.
func (p *Profiler) ChargeTo(samples *Samples) { p.samples = samples }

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
	within, done := p.start.caller, 0
	for _, c := range p.changes {
		p.weights[within] += uint64(c.after - done)
		within, done = c.context, c.after
	}
	p.weights[within] += uint64(instructions - done)
}

// Commit implements cpu.Auditor.
func (p *Profiler) Commit(site *cpu.Site) {
	at := p.timed[p.committed]
	p.committed++
	p.samples.add(at, instructions, 1)
	if site.Class == isa.Store {
		p.steps[p.locations.get(at).step].committedAt = at
	}
}

// Miss implements cpu.Auditor.
func (p *Profiler) Miss(site *cpu.Site, fetches, data uint64) {
	var at place
	if site.Class == isa.Store && data != 0 { // it may have waited in a buffer since long before
		at = p.steps[p.stepAt[site.PC]].committedAt
	}
	if at == 0 {
		at = p.nearest(site.PC)
	}
	p.samples.add(at, fetchMisses, fetches)
	p.samples.add(at, dataMisses, data)
}

// Charge implements cpu.Auditor.
func (p *Profiler) Charge(site *cpu.Site, cause cpu.Cause, n event.Cycles) {
	if cause == cpu.FastForward {
		p.samples.add(p.locations.find(call{pc: FastForwarded.Address}), kind(cause), uint64(n))
	} else {
		p.samples.add(p.nearest(site.PC), kind(cause), uint64(n))
	}
}

// nearest finds the execution of pc that is nearest to the point of commit. A pc with none is on a wrong path,
// or is where the hart stands.
func (p *Profiler) nearest(pc uint64) place {
	for distance := range reach {
		if i := p.committed - 1 - distance; i >= 0 && p.locations.get(p.timed[i]).pc == pc {
			return p.timed[i]
		}
		if i := p.committed + distance; i < len(p.timed) && p.locations.get(p.timed[i]).pc == pc {
			return p.timed[i]
		}
	}
	if p.committed < len(p.timed) {
		return p.locations.find(call{p.locations.get(p.timed[p.committed]).caller, pc})
	}
	return p.locations.find(call{p.standing, pc})
}
