package sweep

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/parallel"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
	"github.com/cyclesweep/cyclesweep/results"
)

// Report rebuilds the report of the last sweep in a folder. It needs neither the experiment nor its programs.
func Report(folder string) (*report.Outcome, error) {
	in := store.In(folder)
	defer in.Lock()()
	data, err := in.Read(planName)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s holds no sweep; name the folder that `cyclesweep sweep` wrote, such as out/shatr-latency", folder)
	} else if err != nil {
		return nil, fmt.Errorf("%w; run the sweep again, which reuses every sound record", err)
	}
	var p plan
	if err := json.Unmarshal(data, &p); err != nil {
		return nil, fmt.Errorf("reading the plan in %s: %w", folder, err)
	}
	return p.writeReport(folder, store.Hash(data).String())
}

func (p *plan) writeReport(folder, digest string) (*report.Outcome, error) {
	in := store.In(folder)
	defer in.Tidy()
	l, err := p.layOut(in)
	if err != nil {
		return nil, err
	}
	sweep := &report.Sweep{
		Name: p.Name, Title: p.Title, Description: p.Description, Command: p.Command, Axes: p.Axes, Baselines: p.Baselines, Regions: p.Regions,
		Settings: l.settings, Points: l.points, Published: p.Published, Notes: p.Notes, Warnings: slices.Clone(p.Warnings),
		Labels: p.Labels, Series: p.Series, Overrides: p.Overrides, ChecksLeaks: p.Leaks,
	}
	for _, column := range p.Collect {
		sweep.Collected = append(sweep.Collected, column.Name)
	}
	if err := p.collect(in, l, sweep); err != nil {
		return nil, err
	}
	if l.damaged > 0 {
		sweep.Warnings = append(sweep.Warnings, fmt.Sprintf("Damaged records count as missing, and the store has %d. Run the sweep again to replace them.", l.damaged))
	}
	if sweep.Study, err = studyCalled(p.Study); err != nil {
		return nil, err
	}
	mismatches, err := p.checkOutputs(in, l, sweep)
	if err != nil {
		return nil, err
	}
	unsearched, err := p.loadSearches(in, digest, sweep)
	if err != nil {
		return nil, err
	}
	sweep.Load = func(i int) (*results.Run, error) { return loadRun(in, l.details[i].result, mismatches[i]) }

	outcome, err := report.Write(folder, sweep)
	if err != nil {
		return nil, err
	}
	outcome.Missing += unsearched
	return outcome, l.writeFileIndex(folder)
}

// reportAxis describes the first column, with the others as those that move with it.
func reportAxis(columns []experiment.Column) report.Axis {
	axis := report.Axis{Key: columns[0].Key, Unit: columns[0].Unit, Workloads: columns[0].Workloads}
	for _, value := range columns[0].Values {
		axis.Values = append(axis.Values, reportValue(value))
	}
	for with := range slices.Chunk(columns[1:], 1) {
		axis.With = append(axis.With, reportAxis(with))
	}
	return axis
}

func reportValue(v config.Value) report.Value {
	return report.Value{Text: v.Text, Number: v.Number, Numeric: v.Numeric}
}

func loadRun(in store.Store, stored *brief, mismatch string) (*results.Run, error) {
	if stored == nil {
		return nil, nil
	}
	found, err := loadResult(in, stored.Key)
	if found == nil {
		return nil, err
	}
	run, err := results.ParseRun(found.record)
	if err == nil && mismatch != "" {
		run.Status, run.Reason = results.Mismatch, mismatch
	}
	return run, err
}

// checkOutputs returns, by point, why a workload did not print what a baseline did. It lists silent programs in the sweep.
func (p *plan) checkOutputs(in store.Store, l *layout, sweep *report.Sweep) ([]string, error) {
	mismatches := make([]string, len(l.points))
	for b, check := range p.Checks {
		c, err := newChecker(in, p.Baselines[b], check)
		if err != nil {
			return nil, err
		}
		silent := make([][]string, len(l.settings))
		err = parallel.Each(len(l.settings), func(i int) (err error) {
			for seed, point := range l.settings[i].Workload {
				other := l.settings[i].Baselines[b][seed]
				workload, baseline := l.details[point].result, l.details[other].result
				if workload == nil || baseline == nil || mismatches[point] != "" {
					continue
				}
				if mismatches[point], err = c.mismatch(workload, baseline); err != nil {
					return err
				}
				if isSilent, err := c.silent(workload); err != nil {
					return err
				} else if isSilent && mismatches[point] == "" && baseline.Status == results.OK {
					silent[i] = []string{l.points[point].Workload, l.points[other].Workload}
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		sweep.Silent = append(sweep.Silent, slices.Concat(silent...)...)
	}
	slices.Sort(sweep.Silent)
	sweep.Silent = slices.Compact(sweep.Silent)
	return mismatches, nil
}

// loadSearches gives the sweep what its searches found, and returns how many have not been made.
func (p *plan) loadSearches(in store.Store, digest string, sweep *report.Sweep) (missing int, err error) {
	for i, search := range p.Searches {
		data, err := in.Get(searchKey(digest, i))
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, store.ErrDamaged) {
			search.Problem, err = "it has not been run", nil
			missing++
		} else if err == nil {
			err = json.Unmarshal(data, &search)
		}
		if err != nil {
			return 0, err
		}
		sweep.Searches = append(sweep.Searches, search)
	}
	return missing, nil
}

// writeFileIndex says which folder holds the files that each point wrote, if any did.
func (l *layout) writeFileIndex(folder string) error {
	var rows bytes.Buffer
	for i, detail := range l.details {
		if detail.result != nil && detail.result.KeptFiles {
			fmt.Fprintf(&rows, "%s,%s\n", l.points[i].ID, filepath.ToSlash(keptFolder("", detail.result.Files)))
		}
	}
	index := filepath.Join(folder, "files.csv")
	if rows.Len() == 0 {
		return os.RemoveAll(index)
	}
	return os.WriteFile(index, append([]byte("point,folder\n"), rows.Bytes()...), 0o666)
}
