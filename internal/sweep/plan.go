package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/parallel"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

const planName = "plan"

// A plan is all that a report needs besides the stored results.
type plan struct {
	Name, Title, Description string
	Study                    string
	Command                  []string
	Axes                     []report.Axis
	Baselines                []string
	Checks                   []experiment.Check // for each baseline
	Overrides                [][]string         // likewise: the swept keys that it does not follow
	Regions                  []string
	Collect                  []experiment.Collected
	Leaks                    bool `json:",omitempty"`
	Labels                   map[string]string
	Series                   []string
	Published                []report.Published
	Notes, Warnings          []string
	Settings                 []plannedSetting
	Searches                 []report.Search // without what they found
}

type plannedSetting struct {
	Values []int       // an index into each axis
	Runs   [][]request // by role, the workload first, and then by seed
	Bytes  float64     `json:",omitempty"`
}

// expand makes the plan.
func (s *Sweep) expand(ctx context.Context, nameOrFile string, flags experiment.Flags) error {
	e := s.experiment
	combinations, err := e.Combinations()
	if err != nil {
		return err
	}
	command := append([]string{"cyclesweep", "sweep", nameOrFile}, flags.Words()...)
	s.plan = &plan{
		Name: e.Name, Title: e.Title, Description: e.Description, Study: e.Study, Command: command, Baselines: e.Baselines(),
		Regions: e.Regions, Notes: e.Notes, Series: e.Series, Leaks: e.ChecksLeaks(), Settings: make([]plannedSetting, len(combinations)),
	}
	for _, axis := range e.Axes {
		if axis.Named && report.BarsAxis(axis.Key) {
			return axis.Errorf("the tables already have a column of that name; call the axis something else, such as design")
		}
		s.plan.Axes = append(s.plan.Axes, reportAxis(axis.Columns()))
	}
	for _, figure := range e.Published {
		s.plan.Published = append(s.plan.Published, report.Published(figure))
	}
	for _, role := range e.Roles[1:] {
		s.plan.Checks = append(s.plan.Checks, role.Check)
		s.plan.Overrides = append(s.plan.Overrides, e.Overrides(role))
	}
	if s.plan.Collect, err = e.Collect(report.HasColumn); err != nil {
		return err
	}

	usage := newUsage()
	err = parallel.Each(len(combinations), func(i int) (err error) {
		s.plan.Settings[i], err = s.planSetting(combinations[i], usage)
		return cmp.Or(err, ctx.Err())
	})
	if err != nil {
		return err
	}
	if s.plan.Warnings, err = usage.review(flags); err != nil {
		return err
	}
	unused, err := e.Unused()
	if err != nil {
		return err
	}
	s.plan.Warnings = append(s.plan.Warnings, unused...)
	for _, indices := range combinations {
		if warning := e.BytesWarning(e.Setting(indices)); warning != "" {
			s.plan.Warnings = append(s.plan.Warnings, warning)
			break
		}
	}
	var idleLabels []string
	if s.plan.Labels, idleLabels = e.Labels(s.plan.programs()); !flags.Narrow() {
		s.plan.Warnings = append(s.plan.Warnings, idleLabels...)
	}
	if err := s.checkWorkloadStarts(ctx); err != nil {
		return err
	}
	s.planSearches(combinations)
	s.planData, err = json.Marshal(s.plan)
	return err
}

func (s *Sweep) planSetting(indices []int, usage *usage) (plannedSetting, error) {
	planned, setting := plannedSetting{Values: indices}, s.experiment.Setting(indices)
	resolver := s.at(setting)
	for _, role := range s.experiment.Roles {
		requests, err := resolver.requests(role)
		if err != nil {
			return planned, s.located(err, setting, role)
		}
		planned.Runs = append(planned.Runs, requests)
	}
	for _, machine := range resolver.machines {
		usage.add(machine.uses)
	}
	var err error
	planned.Bytes, err = s.experiment.Bytes(setting)
	return planned, s.located(err, setting, s.experiment.Roles[0])
}

// programs returns what tables call each program.
func (p *plan) programs() []string {
	names := map[string]bool{}
	for _, setting := range p.Settings {
		for _, r := range slices.Concat(setting.Runs...) {
			names[r.Workload] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// located adds to an error the point that met it.
func (s *Sweep) located(err error, setting experiment.Setting, role *experiment.Role) error {
	if err == nil {
		return nil
	}
	var where []string
	if role.Name != "" {
		where = append(where, "for the baseline "+role.Name)
	}
	if len(setting) > 0 {
		where = append(where, "at "+s.experiment.Describe(setting))
	}
	if where == nil {
		return err
	}
	return fmt.Errorf("%w (%s)", err, strings.Join(where, " "))
}
