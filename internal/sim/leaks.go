package sim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/avr"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/sim/leaks"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/results"
)

// CheckLeaks runs a job once for each of many secrets, and says what depends on them inside its regions.
// Only the first run's standard error appears. If the job has a scratch folder, each run writes to copies of its folders.
func CheckLeaks(ctx context.Context, job Job, options leaks.Options) (check *results.LeakCheck, err error) {
	if err := CheckSecrets(job, options); err != nil {
		return nil, err
	}
	folders := new(folderCopies)
	if job.Scratch != "" {
		folders, err = newFolderCopies(&job)
	}
	defer folders.remove()
	if err != nil {
		return nil, err
	}
	job.Warm, job.Lines, job.Kanata, job.Outputs = false, false, nil, Outputs{}
	input, first, series := &inputLog{source: job.Stdin}, true, new(Series)
	simulate := func(probe *leaks.Probe) (*results.Run, error) {
		trial := job
		if trial.Stdout = probe.Output(); !first {
			trial.Stdin, trial.Stderr = input.replay(), io.Discard
		} else if job.Stdin != nil {
			trial.Stdin = input
		}
		first = false
		defer folders.takeBack()
		if err := folders.grant(&trial); err != nil {
			return nil, fmt.Errorf("copying the writable folders: %w", err)
		}
		return run(ctx, trial, series, probe)
	}
	if check, err = leaks.Check(options, simulate); errors.Is(err, ErrRunAgain) {
		return leaks.Check(options, simulate)
	}
	return check, err
}

// CheckSecrets refuses an argument as a secret unless every region is a function.
func CheckSecrets(job Job, options leaks.Options) error {
	marked := func(r Region) bool { _, byMarker := r.workID(); return byMarker }
	if slices.ContainsFunc(options.Secrets, leaks.Secret.IsArgument) && (len(job.Regions) == 0 || slices.ContainsFunc(job.Regions, marked)) {
		return errors.New("only a function has arguments: name one as the region, or name a global variable as the secret")
	}
	return nil
}

// attachProbe comes once the platform is open.
func (b *bench) attachProbe() {
	m, region := b.regions.meter, &b.regions.chosen
	m.opening = func(t *tally) {
		if t == region {
			b.probe.Enter()
		}
	}
	m.closed = func(t *tally) {
		if t == region {
			b.probe.Leave()
		}
	}
	switch p := b.platform.(type) {
	case learner:
		p.hardware().attachProbe(b.probe)
	case *avr.Board:
		program, _ := elffile.Parse(b.job.ELF) // the board has read it
		b.platform = &probedBoard{p, b.probe, b.probe.AttachAVR(p.Hart(), program)}
	}
}

func (p *processor) attachProbe(probe *leaks.Probe) {
	p.probed = probe.AttachRISCV(p.hart, p.memory, &p.bench.job.Machine.Core, p.program)
	p.probed.WatchUnits(p.units)
	p.watchMarkers(p.program)
}

// watchMarkers lets the hart run at full speed until it meets the first secret.
func (p *processor) watchMarkers(file *elffile.File) {
	if p.probed == nil {
		return
	}
	marker := &platform.Function{Enter: func() bool { p.bench.probe.Follow(); return false }}
	for _, pc := range leaks.SecretMarkers(file) {
		p.calls.stopAt(pc, watched{Function: marker})
	}
}

// beginProbedBatch has the hart go through the probe while there is a secret to follow.
func (p *processor) beginProbedBatch() {
	if p.outputs.step = nil; p.bench.probe.Following() {
		p.hart.UseNative(false)
		p.outputs.step = p.probed.Step
		p.probed.BeginBatch(uint64(p.calls.thread), p.offloading() != nil)
	}
}

// probeOffload tells the probe what a call costs and touches.
func (p *processor) probeOffload(o *offload, cycles event.Cycles) {
	var lengths []config.Argument
	if o.blockSize > 0 {
		lengths = append(lengths, o.count)
	}
	for _, operand := range o.operands {
		p.probed.OffloadTouches(operand.address, operand.bytes, &o.arguments)
		lengths = append(lengths, operand.bytes)
	}
	p.probed.OffloadTakes(cycles, lengths)
}

// probedBoard is an AVR that goes through a probe.
type probedBoard struct {
	*avr.Board
	probe   *leaks.Probe
	stepper *leaks.AVR
}

func (b *probedBoard) Advance(instructions uint64, deadline event.Cycles) (progress platform.Progress, err error) {
	if !b.probe.Following() {
		return b.Board.Advance(instructions, deadline)
	}
	var retired uint64
	step := func() { progress, err = b.Board.Advance(1, deadline) }
	for retired < min(instructions, isa.MaxBatch) && err == nil && progress.Ending == nil && !progress.Due && !b.probe.Done() {
		b.stepper.Step(step)
		retired += progress.Retired
	}
	progress.Retired = retired
	return progress, err
}
