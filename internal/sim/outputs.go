package sim

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/cyclesweep/cyclesweep/internal/sim/profile"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// Outputs are files for other tools, from a RISC-V run. A nil one is not written. None changes a result.
type Outputs struct {
	Profile   io.Writer // for go tool pprof, with call stacks; it covers what the record's Measure covers
	CommitLog io.Writer // as from Spike's --log-commits; it covers the whole run
	Stats     io.Writer // as gem5's stats.txt
	// StatsPrefixes replaces gem5's usual names for the parts core, l1i, l1d, l2, memory and other.
	StatsPrefixes map[string]string
}

func (o *Outputs) wanted() bool { return o.Profile != nil || o.CommitLog != nil || o.Stats != nil }

// outputs writes the job's Outputs. Each of its parts is nil unless it was asked for.
type outputs struct {
	*system
	profiler  *profile.Profiler
	commitLog *riscv.CommitLog
	stats     *statsFile
	stepped   int // instructions of the batch that the commit log has taken
}

func newOutputs(s *system) (o *outputs, err error) {
	o = &outputs{system: s}
	want := &s.job.Outputs
	if want.Profile != nil {
		o.profiler = profile.New(s.hart, s.hart.Trace(), s.calls.isGo)
		var stackOwner isa.Reg
		if s.calls.isGo {
			stackOwner = goroutineRegister
		}
		s.hart.Follow(stackOwner, o.turn)
		s.core.Audit(o.profiler)
	}
	if want.CommitLog != nil {
		o.commitLog = riscv.NewCommitLog(s.hart, want.CommitLog)
	}
	if want.Stats != nil {
		o.stats, err = newStatsFile(s)
	}
	return o, err
}

// execute is the hart's Run, with the outputs looking on.
func (o *outputs) execute(budget int) riscv.Stop {
	if o.profiler == nil {
		return o.runAndLog(budget)
	}
	o.profiler.BeginBatch(o.hart.PC&^1, o.stack())
	stop := o.runAndLog(budget)
	if stop.Reason == riscv.CodeChanged {
		o.profiler.CodeChanged()
	}
	return stop
}

// runAndLog takes a step at a time if there is a commit log.
func (o *outputs) runAndLog(budget int) riscv.Stop {
	if o.commitLog == nil {
		return o.hart.Run(budget)
	}
	for o.stepped = 0; ; {
		stop := o.commitLog.Step()
		if o.stepped += stop.Retired; o.stepped == budget || stop.Reason != riscv.Budget {
			stop.Retired = o.stepped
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

// finish writes what is left, once the record is complete.
func (o *outputs) finish() error {
	var problems []error
	note := func(what string, err error) {
		if err != nil {
			problems = append(problems, fmt.Errorf("writing %s: %w", what, err))
		}
	}
	if o.profiler != nil {
		note("the profile", o.profiler.Write(o.job.Outputs.Profile, o.meter.reported.samples, o.record.Program, o.program.Symbols))
	}
	if o.commitLog != nil {
		note("the commit log", o.commitLog.Flush())
	}
	if o.stats != nil {
		note("the statistics", o.stats.finish())
	}
	return errors.Join(problems...)
}
