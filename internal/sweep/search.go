package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/parallel"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/results"
)

// A searchTask is a search at one setting of the other axes.
type searchTask struct {
	experiment.Search
	setting experiment.Setting // its choice on the searched axis is nil
	listed  []config.Value     // the values that the sweep has there
	warm    bool
}

// searchKey is where what a search found is stored. Its runs are stored like any other.
func searchKey(plan string, index int) store.Key {
	return store.Hash(fmt.Append(nil, "search ", plan, index))
}

func (s *Sweep) planSearches(combinations [][]int) {
	e := s.experiment
	for _, search := range e.Searches {
		lines := map[string]int{}
		for _, indices := range combinations {
			setting := e.Setting(indices)
			if !e.Matches(search.Where, setting) {
				continue
			}
			value := setting[search.Axis].Value
			setting[search.Axis] = nil
			where := e.Describe(setting)
			if _, begun := lines[where]; !begun {
				lines[where] = len(s.searches)
				s.searches = append(s.searches, searchTask{Search: search, setting: setting})
				s.plan.Searches = append(s.plan.Searches, report.Search{
					Key: e.Axes[search.Axis].Key, Unit: search.Numbers.Unit(), Where: where, Target: search.Target,
					Baseline: e.Roles[search.Role].Name, Region: cmp.Or(search.Region, report.DefaultRegion),
				})
			}
			if line := &s.searches[lines[where]]; value.Numeric {
				line.listed = append(line.listed, value)
			}
		}
	}
}

func (r *runner) runSearch(ctx context.Context, index int, key store.Key) error {
	task := r.searches[index]
	found, err := r.search(ctx, task, r.plan.Searches[index])
	if task.warm = r.experiment.Warm; task.warm && err == nil {
		found.Warm = new(report.Search)
		*found.Warm, err = r.search(ctx, task, r.plan.Searches[index])
	}
	if err != nil {
		return err
	}
	data, err := json.Marshal(found)
	if err != nil {
		return err
	}
	return r.store.Put(key, data)
}

func (r *runner) search(ctx context.Context, task searchTask, found report.Search) (report.Search, error) {
	c := crossing{numbers: task.Numbers, target: task.Target, low: task.Low, high: task.High}
	late := map[string]bool{} // by value
	c.measure = func(value config.Value) (float64, error) {
		runs, err := r.runsAt(ctx, task, value)
		if err != nil {
			return 0, err
		}
		late[value.Text] = runs[0][0].Late || runs[0][1].Late
		return r.speedupOf(runs, task, value)
	}
	err := c.find(task.listed)
	found.Reached, found.Missed = c.reached.report(late), c.missed.report(late)
	if errors.Is(err, errRunFailed) || errors.Is(err, errNoSuchMachine) {
		found.Problem, err = err.Error(), nil
	}
	return found, err
}

// The ways in which one value of an axis can have no speed-up.
var (
	errNoSuchMachine = errors.New("not a valid setting")
	errRunFailed     = errors.New("a run failed")
)

// runsAt simulates the workload and the search's baseline, with every seed, at one value of its axis.
func (r *runner) runsAt(ctx context.Context, task searchTask, value config.Value) ([][2]*brief, error) {
	e := r.experiment
	invalid := fmt.Errorf("%s is %w", value.Text, errNoSuchMachine)
	choice, err := e.Axes[task.Axis].Try(value)
	if err != nil {
		return nil, invalid
	}
	setting := slices.Clone(task.setting)
	if setting[task.Axis] = choice; e.Excluded(setting) {
		return nil, invalid
	}
	roles := [2]*experiment.Role{e.Roles[0], e.Roles[task.Role]}
	var requests [2][]request
	resolver := r.at(setting)
	for i, role := range roles {
		if requests[i], err = resolver.requests(role); err != nil {
			return nil, invalid
		}
	}

	runs := make([][2]*brief, e.Seeds)
	err = parallel.Limited(r.Jobs, len(roles)*e.Seeds, func(n int) (err error) {
		i, seed := n/e.Seeds, n%e.Seeds
		runs[seed][i], err = r.obtain(ctx, requests[i][seed], setting, roles[i], seed)
		return err
	})
	return runs, err
}

// speedupOf takes, for each seed, the workload's run and the baseline's.
func (r *runner) speedupOf(runs [][2]*brief, task searchTask, value config.Value) (float64, error) {
	baseline := r.experiment.Roles[task.Role]
	check, err := newChecker(r.store, baseline.Name, baseline.Check)
	if err != nil {
		return 0, err
	}
	region := max(0, slices.Index(r.experiment.Regions, task.Region))
	var times [2][]event.Picoseconds
	for _, pair := range runs {
		problem, err := check.mismatch(pair[0], pair[1])
		if err != nil {
			return 0, err
		}
		for i, run := range pair {
			time := run.Times[region]
			if task.warm {
				time = run.WarmTimes[region]
			}
			if run.Status != results.OK {
				problem = cmp.Or(run.Reason, string(run.Status))
			} else if time == 0 {
				problem = "it never entered the region"
			}
			times[i] = append(times[i], time)
		}
		if problem != "" {
			return 0, fmt.Errorf("%w at %s: %s", errRunFailed, value.Text, problem)
		}
	}
	return results.Speedup(times[1], times[0]).Value, nil
}
