package sim

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim/profile"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// Outputs are files for other tools, from a RISC-V run. A nil one is not written. None changes a result.
type Outputs struct {
	Profile   io.Writer // for go tool pprof, with call stacks; it covers what the record's Measure covers
	CommitLog io.Writer // as from Spike's --log-commits; it covers the whole run
	Stats     io.Writer // as gem5's stats.txt
	// Listing gets the instructions of the function Annotate, with what each cost in the record's Measure.
	Listing  io.Writer
	Annotate string
	// StatsPrefixes replaces gem5's usual names for the parts core, l1i, l1d, l2, memory and other.
	StatsPrefixes map[string]string
}

func (o *Outputs) wanted() bool {
	return o.Profile != nil || o.CommitLog != nil || o.Stats != nil || o.Listing != nil
}

// outputs writes the job's Outputs. Each of its parts is nil unless it was asked for.
type outputs struct {
	hart      *riscv.Hart
	calls     *calls
	kanata    func(io.Writer) error
	profiler  *profile.Profiler
	commitLog *riscv.CommitLog
	stats     *statsFile
	step      func(budget int) riscv.Stop // stands in for the hart's Run, for whoever must see every instruction
	stepped   int                         // instructions of the batch that it has taken
}

func newOutputs(b *bench, core *cpu.Core, calls *calls) (o *outputs, err error) {
	o = &outputs{hart: calls.hart, calls: calls}
	if log := b.job.Kanata; log != nil {
		o.kanata = core.Kanata(log.Skip, log.Count, o.hart.Disassemble)
	}
	want := &b.job.Outputs
	if want.Profile != nil {
		r := b.regions
		o.profiler = profile.New(o.hart, o.hart.Trace(), calls.isGo, &r.chosen.samples, &r.window.samples, &r.dumped.samples, &r.meter.whole.samples)
		var stackOwner isa.Reg
		if calls.isGo {
			stackOwner = goroutineRegister
		}
		o.hart.Follow(stackOwner, o.turn)
		core.Audit(o.profiler)
		r.meter.profiler, r.meter.profiled = o.profiler, []*tally{&r.chosen, &r.window, &r.meter.whole}
		r.meter.directSamples()
	}
	b.countInstructions(calls.program, calls.program)
	if want.Listing != nil && !calls.program.LoadsLibraries() {
		if _, err := calls.program.Symbols.Entries(want.Annotate); err != nil {
			return nil, fmt.Errorf("the function to annotate: %w", err)
		}
	}
	if want.CommitLog != nil {
		o.commitLog = riscv.NewCommitLog(o.hart, want.CommitLog)
		o.step = func(int) riscv.Stop { return o.commitLog.Step() }
	}
	if want.Stats != nil {
		o.stats, err = newStatsFile(b.job, b.regions.meter)
	}
	return o, err
}

// execute is the hart's Run, with the outputs looking on.
func (o *outputs) execute(budget int) riscv.Stop {
	if o.profiler == nil {
		return o.runAndLog(budget)
	}
	budget = o.profiler.Limit(budget)
	o.profiler.BeginBatch(o.hart.PC&^1, o.stack())
	stop := o.runAndLog(budget)
	if o.profiler.Ran(stop.Retired); stop.Reason == riscv.CodeChanged {
		o.profiler.CodeChanged()
	}
	return stop
}

// runAndLog takes a step at a time if there is a commit log or a probe.
func (o *outputs) runAndLog(budget int) riscv.Stop {
	if o.step == nil {
		return o.hart.Run(budget)
	}
	steps := 0
	for o.stepped = 0; ; {
		stop := o.step(budget - o.stepped)
		o.stepped, steps = o.stepped+stop.Retired, steps+stop.Steps
		if o.stepped == budget || stop.Reason != riscv.Budget || steps > 0 && o.stepped+steps > isa.MaxBatch/2 {
			stop.Retired, stop.Steps = o.stepped, steps
			return stop
		}
		if o.profiler != nil { // the step may have changed the stack's owner
			o.turn(isa.Turn{})
		}
	}
}

func (o *outputs) turn(turn isa.Turn) {
	turn.Retired += o.stepped
	o.profiler.Turn(turn, o.hart.PC, o.stack())
}

func (o *outputs) stack() profile.Place {
	place := o.calls.place()
	if o.calls.isGo && place.height > 0 { // in the middle of a switch, the goroutine is not the stack's
		place.height = math.MinInt64
	}
	return profile.Place{Owner: place.owner, Height: place.height}
}

// timeBatch comes before the core is given what execute retired.
func (o *outputs) timeBatch(instructions int) {
	if o.profiler != nil {
		o.profiler.TimeBatch(instructions)
	}
}

func (o *outputs) endBatch() {
	if o.profiler != nil {
		o.profiler.EndBatch()
	}
}

// finish writes what is left, once the record is complete.
func (o *outputs) finish(b *bench, now event.Picoseconds) error {
	var problems []error
	if o.kanata != nil {
		problems = append(problems, o.kanata(b.job.Kanata.Output))
	}
	note := func(what string, err error) {
		if err != nil {
			problems = append(problems, fmt.Errorf("writing %s: %w", what, err))
		}
	}
	if o.profiler != nil {
		note("the profile", o.profiler.Write(b.job.Outputs.Profile, &b.regions.reported.samples, b.record.Program, o.calls.program))
	}
	if want := &b.job.Outputs; want.Listing != nil {
		note("the listing", annotate(want.Listing, want.Annotate, b.regions.reported.instructions, o.calls.program, o.hart))
	}
	if o.commitLog != nil {
		note("the commit log", o.commitLog.Flush())
	}
	if o.stats != nil {
		note("the statistics", o.stats.finish(b, now))
	}
	return errors.Join(problems...)
}
