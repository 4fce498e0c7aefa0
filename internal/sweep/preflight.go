package sweep

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

// checkWorkloadStarts refuses a sweep in which the workload's file, or a symbol that it lacks, stops it at every
// point. Its baselines alone would show nothing. If any point starts, the others fail in their turn and are recorded.
func (s *Sweep) checkWorkloadStarts(ctx context.Context) error {
	var first error
	role := s.experiment.Roles[0]
	for _, planned := range s.plan.Settings {
		setting := s.experiment.Setting(planned.Values)
		resolver := s.at(setting)
		var tried *point
		for seed := range s.experiment.Seeds {
			p, err := resolver.point(role, seed)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if tried != nil && p.elf == tried.elf && slices.Equal(p.Regions, tried.Regions) {
				continue
			}
			unfit := p.tryStart(ctx)
			if unfit != nil {
				err = s.blame(unfit, p, setting)
			} else if err = p.tryStartCheck(ctx); err == nil {
				return nil
			}
			tried, first = p, cmp.Or(first, err)
		}
	}
	return first
}

// tryStart loads the point as its run will, and stops before the first instruction.
func (p *point) tryStart(ctx context.Context) *elffile.UnfitError {
	stopped, stop := context.WithCancel(ctx)
	stop()
	_, err := sim.Run(stopped, p.job())
	unfit, _ := errors.AsType[*elffile.UnfitError](err)
	return unfit
}

// blame names the line that asks for what the workload's program cannot give.
func (s *Sweep) blame(unfit *elffile.UnfitError, p *point, setting experiment.Setting) error {
	e, role := s.experiment, s.experiment.Roles[0]
	key, at := "workload", p.Workload.At
	for _, name := range slices.Sorted(maps.Keys(p.machine.Offload)) {
		if unfit.Symbol != "" && p.machine.Offload[name].Symbol == unfit.Symbol {
			key = "offload." + name + ".symbol"
			at = e.MachineKeyPlace(setting, role, sim.DefaultMachine(p.elf.data), key)
		}
	}
	for _, region := range p.Regions {
		if region.At == unfit.Symbol {
			key, at = "regions."+region.Name, e.RegionPlace(role, region.Name)
		}
	}
	return at.Errorf(key, "%s: %w", p.Workload.Written, unfit)
}
