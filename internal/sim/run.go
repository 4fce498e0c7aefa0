package sim

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/sim/leaks"
	"github.com/cyclesweep/cyclesweep/results"
)

// Run runs a job to its end. It may be called from many goroutines, which may share a Machine and an ELF.
//
// There is always a record, and its status says how the guest fared. The error is set exactly when that status is
// results.Error: the job was wrong, or the context ended.
func Run(ctx context.Context, job Job) (*results.Run, error) { return runInSeries(ctx, job, nil) }

func runInSeries(ctx context.Context, job Job, series *Series) (*results.Run, error) {
	record, err := run(ctx, job, series, nil)
	if err != nil {
		err = fmt.Errorf("%s: %w", job.Program, err)
	}
	return record, err
}

func run(ctx context.Context, job Job, series *Series, probe *leaks.Probe) (record *results.Run, err error) {
	record = &results.Run{Format: results.Format, Program: filepath.Base(job.Program), Args: job.Args, Seed: job.Seed, Status: results.OK}
	var b *bench
	defer func() {
		switch problem := recover(); problem {
		case nil:
		case cpu.ErrOutOfTime:
			record.Status, record.Reason = results.Error, cpu.ErrOutOfTime.Error()
			err = cpu.ErrOutOfTime
		default: // a mistake in a plug-in unit costs one point of a sweep, not all of them
			record.Status, record.Reason = results.Error, fmt.Sprint(b.culprit(), ": ", problem)
			err = fmt.Errorf("%s\n%s", record.Reason, debug.Stack())
		}
	}()
	if err = job.check(); err == nil {
		record.Machine = job.Machine.JSON()
		b = newBench(&job, record, series)
		b.probe = probe
		err = b.run(ctx)
	}
	if err != nil {
		record.Status, record.Reason = results.Error, err.Error()
	}
	return record, err
}

// bench is the test bench of one run: all that is the same whatever the platform.
type bench struct {
	job       *Job
	record    *results.Run
	queue     *event.Queue
	clock     event.Clock // the core's
	endOfTime event.Cycles
	regions   *regions
	series    *Series      // or nil
	probe     *leaks.Probe // or nil
	trouble   error        // a failure of the host that reached the guest, which voids the run

	leaveLesson func() // to the series, after a run with no error

	platform platform.Platform
	retired  uint64
	ending   *platform.Ending // nil while the program runs
}

func newBench(job *Job, record *results.Run, series *Series) *bench {
	b := &bench{job: job, record: record, series: series, queue: &event.Queue{Plain: job.NoShortcuts}, clock: job.Machine.Core.Clock.Clock()}
	job.Stdin = hostStream{name: "input", reader: cmp.Or[io.Reader](job.Stdin, strings.NewReader("")), trouble: &b.trouble}
	job.Stdout = hostStream{name: "output", writer: cmp.Or(job.Stdout, io.Discard), trouble: &b.trouble}
	job.Stderr = hostStream{name: "error", writer: cmp.Or(job.Stderr, io.Discard), trouble: &b.trouble}
	b.leaveLesson = func() {}
	b.endOfTime = event.Cycles(event.Never / 2 / b.clock.Period)
	b.regions = newRegions(job.Regions, newMeter(b.clock), b.warn)
	return b
}

func (b *bench) run(ctx context.Context) (err error) {
	var warm *warmRuns
	if b.job.Warm {
		warm, err = newWarmRuns(ctx, b)
		defer warm.close()
	}
	if err != nil {
		return err
	}
	if err := b.open(); err != nil {
		return err
	}
	defer func() {
		b.platform.Close() // which writes to the host too
		err = cmp.Or(err, b.trouble)
	}()
	for b.ending == nil {
		if err := b.step(ctx); err != nil {
			return err
		}
	}
	b.record.Status, b.record.ExitStatus, b.record.Reason = b.ending.Status, b.ending.ExitStatus, b.ending.Reason
	if err = b.regions.report(b.record, b.job.fastForward()); err == nil && warm != nil {
		err = warm.report()
	}
	if err = cmp.Or(err, b.platform.Finish(b.record)); err == nil {
		b.leaveLesson()
	}
	return err
}

func (b *bench) open() error {
	p, err := openPlatform(b)
	if err != nil {
		return err
	}
	b.platform, b.regions.meter.platform = p, p
	if l, ok := p.(learner); ok && b.series != nil {
		l.hardware().takeLesson(b.series)
	}
	if b.probe != nil {
		b.attachProbe()
	}
	return nil
}

// step runs one batch, and sets ending if the program ends or reaches a limit.
func (b *bench) step(ctx context.Context) error {
	limit := cmp.Or(b.job.InstructionLimit, math.MaxUint64)
	batch := limit - b.retired
	if b.job.NoShortcuts {
		batch = 1
	}
	progress, err := b.platform.Advance(batch, b.endOfTime)
	switch b.retired += progress.Retired; {
	case progress.Ending != nil:
		b.ending = progress.Ending
	case progress.Due:
		b.ending = limited("reached the end of simulated time, after 53 days, at pc " + b.platform.Where())
	case b.retired >= limit:
		b.ending = limited(fmt.Sprintf("reached the limit of %d instructions at pc %s", limit, b.platform.Where()))
	case b.probe != nil && b.probe.Done():
		b.ending = limited("was stopped by the check for leaks")
	}
	return cmp.Or(err, ctx.Err(), b.trouble)
}

// culprit says where the guest was when a panic came.
func (b *bench) culprit() string {
	if b == nil || b.platform == nil {
		return "the simulator or one of its units failed"
	}
	if l, ok := b.platform.(learner); ok {
		if instruction, pc, ok := l.hardware().units.Running(); ok {
			return fmt.Sprintf("at pc %s, the instruction %s panicked", l.hardware().program.Symbols.Place(pc), instruction)
		}
	}
	return "near pc " + b.platform.Where() + ", the simulator or one of its units failed"
}

func limited(reason string) *platform.Ending {
	const status = 124 // as from timeout(1)
	return &platform.Ending{Status: results.Limit, ExitStatus: status, Reason: reason}
}

// warn adds a warning to the record, once.
func (b *bench) warn(text string) {
	const most = 50
	if len(b.record.Warnings) < most && !slices.Contains(b.record.Warnings, text) {
		b.record.Warnings = append(b.record.Warnings, text)
	}
}
