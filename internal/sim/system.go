package sim

import (
	"context"
	"errors"
	"fmt"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
)

// system is a RISC-V machine with a program in it.
type system struct {
	job    *Job
	record *results.Run

	// Behaviour.
	extensions riscv.Extensions
	program    *elffile.File
	memory     *riscv.Memory
	hart       *riscv.Hart
	process    *linux.Process
	retired    uint64 // instructions, timed or not

	// Time.
	clock  event.Clock
	code   timedCode
	core   *cpu.Core
	caches *cache.Hierarchy
	dram   dram.Memory
	units  *attach.Set

	kernel   *kernel
	meter    *meter
	markers  *markers
	regions  []tally // one for each of the job's
	calls    *calls
	offloads []*offload
	outputs  *outputs
}

func runRISCV(ctx context.Context, job *Job, record *results.Run) error {
	s := &system{job: job, record: record}
	if err := s.build(); err != nil {
		return err
	}
	defer s.memory.Release()
	if err := s.watch(); err != nil {
		return err
	}
	if err := s.start(); err != nil {
		return err
	}
	defer s.process.Close()
	writeKanata := s.startKanata()
	if err := s.run(ctx); err != nil {
		return err
	}
	return errors.Join(s.finish(), writeKanata(), s.outputs.finish())
}

// build wires the machine.
func (s *system) build() (err error) {
	machine := &s.job.Machine
	if s.program, err = linux.Check(s.job.ELF); err != nil {
		return &elffile.UnfitError{Err: err}
	}
	if s.units, err = attach.New(machine.Units); err != nil {
		return err
	}
	extensions, err := riscv.ParseExtensions(machine.Core.ISA)
	if err != nil {
		return fmt.Errorf("core.isa: %w", err)
	}
	trace, queue := new(isa.Trace), new(event.Queue)
	s.extensions = extensions
	s.memory = riscv.NewMemory(riscv.MemoryOptions{Physical: machine.Memory.Size, Limit: machine.OS.MemoryLimit, Seed: s.job.Seed})
	s.hart = riscv.NewHart(s.memory, extensions, s.units, trace)

	s.clock = machine.Core.Clock.Clock()
	s.dram = dram.New(machine.Memory, queue, s.clock, s.job.Seed)
	s.caches = cache.New(machine.Config, queue, s.clock, s.dram)
	s.units.Connect(attach.Wiring{Queue: queue, Clock: s.clock, L1D: s.caches.L1D, DMA: s.caches.DMA})
	s.kernel = newKernel(s)
	s.code = timedCode{s.hart, map[uint64]bool{}}
	s.core, err = cpu.New(machine.Core, cpu.Wiring{
		Queue: queue, Code: s.code, Trace: trace, L1I: s.caches.L1I, L1D: s.caches.L1D, Units: s.units, Plain: s.job.NoShortcuts,
	}, s.program.Entry)
	return err
}

// watch sets up the regions and offloads. Regions come first, so that one includes the charge for an offload
// of the same function.
func (s *system) watch() (err error) {
	s.meter = newMeter(s)
	s.markers = newMarkers(s)
	s.calls = newCalls(s)
	if s.outputs, err = newOutputs(s); err != nil {
		return err
	}
	if err := s.watchRegions(); err != nil {
		return err
	}
	return s.watchOffloads()
}

// start loads the program.
func (s *system) start() (err error) {
	job := s.job
	var grants []sandbox.Grant
	if job.Scratch != "" {
		grants = []sandbox.Grant{{Host: job.Scratch, Guest: "/tmp", Writable: true}, {Host: job.Scratch, Guest: ".", Writable: true}}
	}
	for _, folder := range job.Folders {
		grants = append(grants, sandbox.Grant(folder))
	}
	s.process, err = linux.Start(s.program, s.hart, s.memory, s.kernel, linux.Options{
		Config: job.Machine.OS, Args: append([]string{s.record.Program}, job.Args...), Env: job.Env, Grants: grants,
		Stdin: job.Stdin, Stdout: job.Stdout, Stderr: job.Stderr, Seed: job.Seed, Capabilities: s.extensions.Letters(),
	})
	return err
}

// startKanata starts the pipeline log, if the job asks for one, and returns what writes it.
func (s *system) startKanata() func() error {
	log := s.job.Kanata
	if log == nil {
		return func() error { return nil }
	}
	write := s.core.Kanata(log.Skip, log.Count, s.hart.Disassemble)
	return func() error { return write(log.Output) }
}
