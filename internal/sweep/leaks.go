package sweep

import (
	"bytes"
	"context"
	"errors"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/internal/sim/leaks"
	"github.com/cyclesweep/cyclesweep/results"
)

func (p *point) leakOptions() (options leaks.Options, err error) {
	if p.Leaks == nil {
		return options, nil
	}
	if options, err = leaks.NewOptions(p.Leaks.Secrets, p.Leaks.Trials); err == nil {
		err = sim.CheckSecrets(p.checked(p.job()), options)
	}
	if err != nil {
		return options, p.Leaks.At.Errorf("leaks", "%w", err)
	}
	return options, nil
}

// checked returns the job that the check runs in place of the point's own.
func (p *point) checked(job sim.Job) sim.Job {
	if job.Stdout, job.Stderr = nil, nil; p.stdin != nil {
		job.Stdin = bytes.NewReader(p.stdin.data)
	}
	if p.Leaks.Region != "" {
		job.Regions = []sim.Region{{Name: p.Leaks.Region, At: p.Leaks.Region}}
	}
	return job
}

// checkLeaks returns nil and no error for a point that does not ask for it.
func (p *point) checkLeaks(ctx context.Context, job sim.Job) (*results.LeakCheck, error) {
	options, err := p.leakOptions()
	if p.Leaks == nil || err != nil {
		return nil, err
	}
	return sim.CheckLeaks(ctx, p.checked(job), options)
}

// tryStartCheck is tryStart for the names in the point's check.
func (p *point) tryStartCheck(ctx context.Context) error {
	stopped, stop := context.WithCancel(ctx)
	stop()
	_, err := p.checkLeaks(stopped, p.job())
	if _, unfit := errors.AsType[*elffile.UnfitError](err); unfit {
		return p.Leaks.At.Errorf("leaks", "%s: %w", p.Workload.Written, err)
	}
	return nil
}
