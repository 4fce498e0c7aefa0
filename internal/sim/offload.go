package sim

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/units"
)

// offload is a function that is priced as hardware. The hart still runs it, and timing never sees that.
type offload struct {
	configs.Offload
	name, prefix string
	function     platform.Function
	sizes
	stream attach.Stream
	called bool

	everywhere, inRegions variation
	offloadStats
}

type offloadStats struct {
	Calls        uint64 `stat:"calls" help:"calls that were charged"`
	Instructions uint64 `stat:"instructions" help:"instructions that ran untimed in those calls"`
	Blocks       uint64 `stat:"blocks" help:"blocks that per_block was charged for"`
	Bytes        uint64 `stat:"bytes" help:"bytes of reads and writes"`
	Cycles       uint64 `stat:"cycles" help:"all that the calls were charged"`
}

// variation is how far an offload's calls differ.
type variation struct{ hidden, blocks, bytes extremes }

type extremes struct {
	least, most uint64
	any         bool
}

func (e *extremes) include(n uint64) {
	if !e.any {
		*e = extremes{n, n, true}
	}
	e.least, e.most = min(e.least, n), max(e.most, n)
}

// timedCode is the program as the core sees it. An offloaded function starts with a jump to itself, so that
// the front end, running ahead of a call, does not follow the branches and calls of the body.
type timedCode struct {
	isa.Code
	offloaded map[uint64]bool // by entry
}

func (c timedCode) Shape(pc uint64) isa.Shape {
	if c.offloaded[pc] {
		return isa.Shape{Class: isa.Jump, Target: pc, Size: 4}
	}
	return c.Code.Shape(pc)
}

func (p *processor) watchOffloads() (err error) {
	for _, name := range slices.Sorted(maps.Keys(p.bench.job.Machine.Offload)) {
		o := &offload{Offload: p.bench.job.Machine.Offload[name], name: name, prefix: "offload." + name}
		if o.sizes, err = parseSizes(&o.Offload); err != nil {
			return fmt.Errorf("%s.%w", o.prefix, err)
		}
		o.stream = attach.Stream{Queue: p.bench.queue, Port: p.caches.L1D, Window: 1}
		if o.Placement != nil && *o.Placement != units.InCore {
			o.stream.Port, o.stream.Window = p.caches.DMA, max(o.DMALines, 1)
		}
		o.function = platform.Function{
			Symbol: o.Symbol, Purpose: o.prefix + ".symbol", Enter: func() bool { return p.enterOffload(o) }, Leave: func() { p.leaveOffload(o) },
		}
		if err := p.calls.watch(&o.function, func(entry uint64) { p.code.offloaded[entry] = true }); err != nil {
			return err
		}
		p.counters.include(o.prefix, &o.offloadStats)
		p.offloads = append(p.offloads, o)
	}
	return nil
}

// offloading returns the offload that the running thread is inside, or nil.
func (p *processor) offloading() *offload {
	for _, o := range p.offloads {
		if p.calls.current(&o.function) != nil {
			return o
		}
	}
	return nil
}

// hide counts instructions that an offload stands in for.
func (p *processor) hide(o *offload, instructions uint64) {
	o.Instructions += instructions
	p.calls.current(&o.function).hidden += instructions
}

// enterOffload prices a call, unless it is made by another offload, whose hardware includes it.
func (p *processor) enterOffload(o *offload) bool {
	if o.called = true; p.offloading() != nil {
		return false
	}
	p.core.Settle()
	p.units.Drain(p.core, p.hart.PC)
	if err := o.measure(p); err != nil {
		p.stopAtWildCall(o, err)
		return false
	}
	began := p.core.Now()
	p.charge(o)
	o.Calls, o.Blocks, o.Bytes, o.Cycles = o.Calls+1, o.Blocks+o.blocks, o.Bytes+uint64(o.bytes), o.Cycles+uint64(p.core.Now()-began)
	p.vary(o, func(v *variation) { v.blocks.include(o.blocks); v.bytes.include(uint64(o.bytes)) })
	return true
}

func (p *processor) charge(o *offload) {
	transfer, compute := o.cycles()
	if p.probed != nil {
		p.probeOffload(o, transfer+compute)
	}
	p.moveLines(&o.stream, o.read)
	p.core.Stall(p.hart.PC, cpu.UnitTransfer, transfer)
	p.core.Stall(p.hart.PC, cpu.UnitCompute, compute)
	p.moveLines(&o.stream, o.written)
}

// cycles are those of the latest call, but for its lines.
func (o *offload) cycles() (transfer, compute event.Cycles) {
	width, compute := isa.Bytes(o.Transfer.BytesPerCycle), o.Latency
	if o.PerBlock != nil {
		compute += event.Cycles(o.blocks) * o.PerBlock.Latency
	}
	return o.Transfer.Latency + event.Cycles((o.Transfer.Bytes+o.bytes+width-1)/width), compute
}

// moveLines holds a settled core until every line of the spans has been answered. It uses them up.
func (p *processor) moveLines(s *attach.Stream, spans []attach.Span) {
	if len(spans) == 0 || p.bench.job.fastForward() == FastForwardCold && !p.bench.regions.Measuring() {
		return
	}
	pc, misses := p.hart.PC, p.caches.L1D.Stats().Misses
	p.core.Stall(pc, cpu.UnitTransfer, 0) // brings the memory system up to the core's time
	for s.Begin(spans, p.Now()); s.Busy(); {
		p.core.Stall(pc, cpu.UnitTransfer, max(p.bench.clock.Cycle(s.Queue.Next())-p.core.Now(), 0))
	}
	if misses = p.caches.L1D.Stats().Misses - misses; misses > 0 {
		p.counters.addMisses(pc, misses)
		if profiler := p.outputs.profiler; profiler != nil {
			profiler.Miss(&cpu.Site{PC: pc}, 0, misses)
		}
	}
}

func (p *processor) leaveOffload(o *offload) {
	p.core.Returned(p.hart.PC)
	p.vary(o, func(v *variation) { v.hidden.include(p.calls.ended.hidden) })
	if p.untranslated {
		p.checkOperandsWereUsed(o)
	}
}

func (p *processor) vary(o *offload, include func(*variation)) {
	if include(&o.everywhere); p.bench.regions.Measuring() {
		include(&o.inRegions)
	}
}

func (p *processor) describeOffloads(measure *results.Measure) {
	if len(p.offloads) > 0 {
		measure.Offloads = map[string]results.Offload{}
	}
	for _, o := range p.offloads {
		measure.Offloads[o.name] = results.Offload{Calls: measure.Counters[o.prefix+".calls"], Cycles: event.Cycles(measure.Counters[o.prefix+".cycles"])}
		delete(measure.Counters, o.prefix+".cycles") // or stats.csv would have it twice
	}
}

// checkOffloads finds one that was never called, and warns of one whose price ignores how much work it hides.
func (p *processor) checkOffloads(record *results.Run) error {
	for _, o := range p.offloads {
		if !o.called && record.Status == results.OK {
			return fmt.Errorf("%s.symbol: %w", o.prefix, neverCalled(o.Symbol))
		}
		v := &o.everywhere
		if record.Marked {
			v = &o.inRegions
		}
		if v.hidden.most > 2*v.hidden.least && v.blocks.least == v.blocks.most && v.bytes.least == v.bytes.most {
			p.bench.warn(fmt.Sprintf("%s costs the same at every call, but hides from %d to %d instructions: "+
				"give %[1]s.per_block the argument that holds the length", o.prefix, v.hidden.least, v.hidden.most))
		}
	}
	return nil
}
