package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/experiment"
	"github.com/cyclesweep/cyclesweep/internal/parallel"
	"github.com/cyclesweep/cyclesweep/internal/report"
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
	Regions                  []string
	Published                []report.Published
	Notes, Warnings          []string
	Settings                 []plannedSetting
	Searches                 []report.Search // without what they found
}

type plannedSetting struct {
	Values []int       // an index into each axis
	Runs   [][]request // by role, the workload first, and then by seed
}

// expand makes the plan.
func (s *Sweep) expand(ctx context.Context, command []string) error {
	e := s.experiment
	combinations, err := e.Combinations()
	if err != nil {
		return err
	}
	s.plan = &plan{
		Name: e.Name, Title: e.Title, Description: e.Description, Study: e.Study, Command: command, Baselines: e.Baselines(),
		Regions: e.Regions, Published: e.Published, Notes: e.Notes, Settings: make([]plannedSetting, len(combinations)),
	}
	for _, axis := range e.Axes {
		s.plan.Axes = append(s.plan.Axes, axis.Report())
	}
	for _, role := range e.Roles[1:] {
		s.plan.Checks = append(s.plan.Checks, role.Check)
	}

	var usage usage
	err = parallel.Each(len(combinations), func(i int) (err error) {
		s.plan.Settings[i], err = s.planSetting(combinations[i], &usage)
		return cmp.Or(err, ctx.Err())
	})
	if err != nil {
		return err
	}
	if s.plan.Warnings, err = usage.review(); err != nil {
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
	return planned, nil
}

// located adds to an error the point that met it.
func (s *Sweep) located(err error, setting experiment.Setting, role *experiment.Role) error {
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

// usage follows, over all points, the keys that do not apply to some.
type usage struct {
	sync.Mutex
	applied map[string]bool // whatever the origin, since each value of an axis may have a line of its own
	ignored map[givenKey]*configs.Ignored
}

type givenKey struct{ key, origin string }

func (u *usage) add(uses []experiment.Use) {
	u.Lock()
	defer u.Unlock()
	if u.applied == nil {
		u.applied, u.ignored = map[string]bool{}, map[givenKey]*configs.Ignored{}
	}
	for _, use := range uses {
		given := givenKey{use.Key, use.Origin}
		if use.Ignored == nil {
			u.applied[use.Key] = true
		} else if other := u.ignored[given]; other == nil || use.Ignored.Condition < other.Condition {
			u.ignored[given] = use.Ignored
		}
	}
}

// review returns a warning for each key that applies to some points only, and an error for one that applies to none.
func (u *usage) review() (warnings []string, err error) {
	inOrder := func(a, b givenKey) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.origin, b.origin)) }
	for _, given := range slices.SortedFunc(maps.Keys(u.ignored), inOrder) {
		ignored := u.ignored[given]
		if !u.applied[given.key] {
			return nil, fmt.Errorf("%s", ignored)
		}
		warnings = append(warnings, fmt.Sprintf("%s applies only when %s. Elsewhere it is ignored, and its values give the same run.", given.key, ignored.Condition))
	}
	return slices.Compact(warnings), nil
}
