package cyclesweep

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/internal/gem5stats"
	"github.com/cyclesweep/cyclesweep/internal/profile"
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

	stats     *gem5stats.File
	lastReset tally // the whole run, as it stood at the program's last reset of the statistics
	usesM5    bool  // the program resets or dumps them itself
}

func newOutputs(s *system) (*outputs, error) {
	o, want := &outputs{system: s}, &s.job.Outputs
	if want.Profile != nil {
		o.profiler = profile.New(s.calls.isGo)
		s.core.Audit(o.profiler)
	}
	if want.CommitLog != nil {
		o.commitLog = riscv.NewCommitLog(s.hart, want.CommitLog)
	}
	if want.Stats != nil {
		var peakBandwidth float64
		if memory := &s.job.Machine.Memory; memory.Model == dram.DDR3 {
			peakBandwidth = memory.PeakBandwidth()
		}
		machine, err := gem5stats.NewMachine(want.StatsPrefixes, s.clock.Period, peakBandwidth)
		if err != nil {
			return nil, fmt.Errorf("the prefixes of stats.txt: %w", err)
		}
		o.stats = gem5stats.NewFile(want.Stats, machine)
	}
	return o, nil
}

// execute is the hart's Run, taken a step at a time if an output must see each instruction.
func (o *outputs) execute(budget int) riscv.Stop {
	if o.profiler == nil && o.commitLog == nil {
		return o.hart.Run(budget)
	}
	if o.profiler != nil {
		o.profiler.BeginBatch()
	}
	for retired := 0; ; {
		stop := o.step()
		if retired += stop.Retired; retired == budget || stop.Reason != riscv.Budget {
			stop.Retired = retired
			return stop
		}
	}
}

func (o *outputs) step() (stop riscv.Stop) {
	pc := o.hart.PC
	if o.commitLog != nil {
		stop = o.commitLog.Step()
	} else {
		stop = o.hart.Run(1)
	}
	if o.profiler != nil && stop.Retired > 0 {
		var shape isa.Shape
		if onward := o.hart.PC - pc; onward != 2 && onward != 4 { // only a jump's shape matters, and decoding is slow
			shape = o.hart.Shape(pc)
		}
		place := o.calls.place()
		if o.calls.isGo && place.height > 0 { // in the middle of a switch, the goroutine is not the stack's
			place.height = math.MinInt64
		}
		o.profiler.Retire(pc, &shape, o.hart.PC, profile.Place{Owner: place.owner, Height: place.height})
	}
	return stop
}

// timeBatch comes before the core is given what execute retired.
func (o *outputs) timeBatch() {
	if o.profiler != nil {
		o.profiler.TimeBatch()
	}
}

// m5 dumps and resets the statistics as gem5 does, unless the job names its own regions.
func (o *outputs) m5(function riscv.M5Function) {
	dump := function == riscv.M5DumpStats || function == riscv.M5DumpResetStats
	reset := function == riscv.M5ResetStats || function == riscv.M5DumpResetStats
	if o.stats == nil || len(o.job.Regions) > 0 || !dump && !reset {
		return
	}
	o.usesM5 = true
	o.meter.sample()
	if dump {
		o.dumpSinceReset()
	}
	if reset {
		o.lastReset = o.meter.whole.since(&tally{})
	}
}

func (o *outputs) dumpSinceReset() {
	window := o.meter.whole.since(&o.lastReset)
	measure := o.meter.measure(&window)
	o.stats.Dump(&measure, o.now())
}

// since returns the totals that a tally has gained over an earlier copy of itself.
func (t *tally) since(earlier *tally) tally {
	gain := tally{cycles: t.cycles, mix: t.mix, counters: append([]uint64{}, t.counters...)}
	for cause, n := range earlier.cycles {
		gain.cycles[cause] -= n
	}
	for class, n := range earlier.mix {
		gain.mix[class] -= n
	}
	for i, n := range earlier.counters {
		gain.counters[i] -= n
	}
	return gain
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
		o.finishStats()
		note("the statistics", o.stats.Flush())
	}
	return errors.Join(problems...)
}

// finishStats puts the regions first, where gem5's scripts look for them, and ends with gem5's dump on exit.
func (o *outputs) finishStats() {
	for i := range o.record.Regions {
		o.stats.Dump(&o.record.Regions[i].Measure, o.now())
	}
	if len(o.record.Regions) == 0 && o.record.Marked && !o.usesM5 {
		o.stats.Dump(&o.record.Measure, o.now())
	}
	if o.job.fastForward() == FastForwardOff || o.usesM5 {
		o.dumpSinceReset()
	}
}
