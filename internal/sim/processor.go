package sim

import (
	"errors"
	"fmt"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/internal/sim/leaks"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
)

// processor is the hardware that every RISC-V platform shares. A platform embeds it, loads the program, and adds
// an Advance that calls execute, deals with the stop, and returns progress.
type processor struct {
	bench *bench

	// Behaviour.
	extensions   riscv.Extensions
	program      *elffile.File
	memory       *riscv.Memory
	untranslated bool // as on bare metal, where every address is memory
	hart         *riscv.Hart
	retired      uint64           // instructions, timed or not
	ending       *platform.Ending // if one of gem5's operations has ended the program

	// Time.
	code       timedCode
	core       *cpu.Core
	caches     *cache.Hierarchy
	dram       dram.Memory
	units      *attach.Set
	alarm      alarm
	delayed    []delayedOperation
	clockReads clockReads

	counters counters
	calls    *calls
	offloads []*offload
	outputs  *outputs
	probed   *leaks.RISCV // or nil
}

// newProcessor wires the job's machine, with nothing in its memory.
func newProcessor(b *bench, program *elffile.File, memory riscv.MemoryOptions) (p *processor, err error) {
	job, machine, trace := b.job, &b.job.Machine, new(isa.Trace)
	p = &processor{bench: b, program: program, untranslated: memory.Untranslated}
	if p.extensions, err = riscv.ParseExtensions(machine.Core.ISA); err != nil {
		return nil, fmt.Errorf("core.isa: %w", err)
	}
	if p.units, err = attach.NewOfWidth(machine.Units, p.extensions.XLEN()); err != nil {
		return nil, err
	}
	memory.Physical, memory.Limit, memory.Seed = machine.Memory.Size, machine.OS.MemoryLimit, job.Seed
	p.memory = riscv.NewMemory(memory)
	p.hart = riscv.NewHart(p.memory, p.extensions, p.units, trace)
	p.hart.SetBuiltFor(builtFor(program))
	p.hart.UseNative(!job.NoNative && !job.NoShortcuts)

	p.dram = dram.New(machine.Memory, b.queue, b.clock, job.Seed)
	p.caches = cache.New(machine.Config, b.queue, b.clock, p.dram)
	for _, region := range machine.Map {
		p.caches.Map(region)
		p.memory.Pin(uint64(region.Base), uint64(region.Size))
	}
	p.units.Connect(attach.Wiring{Queue: b.queue, Clock: b.clock, L1D: p.caches.L1D, DMA: p.caches.DMA, PC: &p.hart.PC})
	p.connectBus()
	p.code = timedCode{p.hart, map[uint64]bool{}}
	p.core, err = cpu.New(machine.Core, cpu.Wiring{
		Queue: b.queue, Code: p.code, Trace: trace, L1I: p.caches.L1I, L1D: p.caches.L1D, Units: p.units, Plain: job.NoShortcuts,
		NoNative: job.NoNative,
	}, program.Entry)
	if err == nil {
		err = p.watch()
	}
	if err != nil {
		p.Close()
	}
	return p, err
}

// builtFor is empty if the program does not say.
func builtFor(program *elffile.File) riscv.Extensions {
	extensions, _ := riscv.ParseExtensions(program.ISA)
	return extensions
}

// watch follows the regions' functions before the offloads', so that a region includes the charge for an offload
// of the same function.
func (p *processor) watch() (err error) {
	p.calls = newCalls(p.hart, p.memory, p.program)
	if p.outputs, err = newOutputs(p.bench, p.core, p.calls); err != nil {
		return err
	}
	for _, f := range p.bench.regions.Functions() {
		if err := p.calls.watch(f, nil); err != nil {
			return err
		}
	}
	return p.watchOffloads()
}

func (p *processor) predicts() bool { return p.bench.job.Machine.Core.Predictor.Kind != "" }

// learns reports whether the machine has anything to warm.
func (p *processor) learns() bool {
	return p.predicts() || !p.caches.L1I.Absent() || !p.caches.L1D.Absent() || p.caches.L2 != nil
}

func (p *processor) Settle() {
	p.core.Drain()
	p.units.Drain(p.core, p.hart.PC)
}

func (p *processor) Where() string { return p.program.Symbols.Place(p.hart.PC) }

func (p *processor) Close() {
	if p.core != nil {
		p.core.Close()
	}
	p.hart.UseNative(false)
	p.memory.Release()
}

func (p *processor) Finish(record *results.Run) error {
	record.UnitsUsed, record.Caveats = p.units.Used(), p.units.Caveats()
	p.checkCoherence()
	for _, name := range record.UnitsUsed {
		if inputs := p.bench.job.Machine.Units[name].PhysicalInputs(); inputs != nil {
			record.Hardware = append(record.Hardware, results.Hardware{
				Unit: name, Area: stated(inputs.Area), AreaUnit: inputs.AreaUnit, Delay: stated(inputs.Delay),
				PowerMilliwatts: stated(inputs.Power), Source: inputs.Source, MissesTiming: p.missesTiming(name, stated(inputs.Delay)),
			})
		}
	}
	return errors.Join(p.checkOffloads(record), p.outputs.finish(p.bench, p.Now()))
}

// missesTiming warns of a unit whose critical path is longer than the machine allows for.
func (p *processor) missesTiming(unit string, delay event.Picoseconds) bool {
	if delay == 0 {
		return false
	}
	given, clock := p.units.PathTime(unit)
	needed := clock.Cycle(delay)
	if needed > given {
		nanoseconds := func(t event.Picoseconds) float64 { return float64(t) / float64(event.Nanosecond) }
		fix := "raise its latency"
		if circuit, ok := p.bench.job.Machine.Units[unit].(interface{ Clocked() bool }); ok && circuit.Clocked() {
			fix = "cut its longest path with a register"
		}
		p.bench.warn(fmt.Sprintf("units.%s does not meet timing: its delay of %g ns needs %d cycles of %g ns, and it is given %d; %s, or slow its clock",
			unit, nanoseconds(delay), needed, nanoseconds(clock.Period), given, fix))
	}
	return needed > given
}

// stated returns an optional input, or zero.
func stated[T any](input *T) (value T) {
	if input != nil {
		value = *input
	}
	return value
}
