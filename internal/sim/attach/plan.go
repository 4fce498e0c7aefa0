package attach

import (
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units"
)

type claimKind uint8

const (
	use     claimKind = iota // wait for the resource, and keep it for the claim's cycles
	hold                     // wait for it, and keep it until the finish
	await                    // wait until it is within the claim's cycles of being ready
	produce                  // have it ready after the claim's cycles
)

// A claim is what an instruction does with one resource.
type claim struct {
	kind     claimKind
	resource units.Resource
	cycles   event.Cycles
	clock    event.Clock // zero for the unit's own
	copy     int         // which of the pool's copies it took
}

// plan is the cost of an instruction, as its Time states it. It is a units.Plan.
type plan struct {
	imm     uint32
	work    int
	cause   cpu.Cause // Base until the plan is made
	latency event.Cycles
	claims  []claim
}

// planFor returns the instruction's cost. Time depends on Imm and Work alone, so the last answer usually holds.
func (d *decoded) planFor(work int) *plan {
	p := &d.plan
	if p.cause == cpu.Base || p.work != work {
		*p = plan{imm: d.imm, work: work, cause: cpu.UnitTransfer, claims: p.claims[:0]}
		if d.Kind == units.Compute {
			p.cause = cpu.UnitCompute
		}
		d.Time(p)
	}
	return p
}

func (p *plan) Imm() uint32 { return p.imm }
func (p *plan) Work() int   { return p.work }

func (p *plan) Use(r units.Resource, cost units.Operation) { p.UseFor(r, cost.Latency, cost.Gap()) }

func (p *plan) UseFor(r units.Resource, latency, interval event.Cycles) {
	p.latency = max(p.latency, latency)
	p.claims = append(p.claims, claim{kind: use, resource: r, cycles: interval})
}

func (p *plan) Move(r units.Resource, cost units.Transfer, size isa.Bytes) {
	beats := cost.Beats(size)
	p.UseFor(r, cost.Latency+beats, cost.Gap()+beats)
}

func (p *plan) Hold(r units.Resource) { p.claims = append(p.claims, claim{kind: hold, resource: r}) }

func (p *plan) Await(r units.Resource, within event.Cycles) {
	p.claims = append(p.claims, claim{kind: await, resource: r, cycles: within})
}

func (p *plan) Produce(r units.Resource, after event.Cycles) { p.ProduceOn(event.Clock{}, r, after) }

func (p *plan) ProduceOn(clock event.Clock, r units.Resource, after event.Cycles) {
	p.claims = append(p.claims, claim{kind: produce, resource: r, cycles: after, clock: clock})
}
