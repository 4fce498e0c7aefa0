package report

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/results"
)

// exhibit is one program at one setting, with the sum of its records over the seeds.
type exhibit struct {
	name         string
	parts        map[string]float64
	instructions float64
	seeds        float64
}

// partsOf adds a measure's cycles or instructions to some sums, by part.
type partsOf func(measure *results.Measure, sums map[string]float64)

func addTo[N ~int64 | ~uint64](sums map[string]float64, parts map[string]N) {
	for part, n := range parts {
		sums[part] += float64(n)
	}
}

// exhibits loads each baseline and the workload at some rows. Programs whose names come out alike are shown once.
func (a *Analysis) exhibits(rows []*Row, axes []int, parts partsOf) ([]exhibit, error) {
	var exhibits []exhibit
	add := func(row *Row, name string, means Means) error {
		if !means.measured() {
			return nil
		}
		own := filter(axes, func(axis int) bool {
			return a.uses[means.points[0]].values[axis] != shared && a.at(row, axis).Text != name
		})
		e := exhibit{name: join(", ", name, a.label(row, own)), parts: map[string]float64{}}
		if slices.ContainsFunc(exhibits, func(other exhibit) bool { return other.name == e.name }) {
			return nil
		}
		runs, err := a.Runs(means)
		for _, run := range runs {
			measure := a.measure(run, row.Region)
			parts(measure, e.parts)
			e.instructions, e.seeds = e.instructions+float64(measure.Instructions), e.seeds+1
		}
		if len(e.parts) > 0 && e.instructions > 0 {
			exhibits = append(exhibits, e)
		}
		return err
	}
	for b, name := range a.Baselines {
		for _, row := range thin(rows, 2) {
			if err := add(row, name, row.Comparisons[b].Baseline); err != nil {
				return nil, err
			}
		}
	}
	for _, row := range rows {
		name := row.Workload.Program
		if slices.Contains(a.Baselines, name) {
			name += " (workload)"
		}
		if err := add(row, name, row.Workload); err != nil {
			return nil, err
		}
	}
	return exhibits, nil
}

// total is exact in any order, since the parts are whole numbers.
func (e exhibit) total() float64 {
	sum := 0.0
	for _, n := range e.parts {
		sum += n
	}
	return sum
}

// groupParts orders the parts by their largest share in any exhibit, and gathers the smallest into a last group.
func groupParts(exhibits []exhibit) [][]string {
	const mostParts, leastShare = 9, 0.005
	shares := map[string]float64{}
	for _, e := range exhibits {
		for part, n := range e.parts {
			shares[part] = max(shares[part], n/e.total())
		}
	}
	parts := filter(sortedKeys(shares), func(part string) bool { return shares[part] > 0 })
	slices.SortStableFunc(parts, byKey(func(part string) float64 { return -shares[part] }))
	named := filter(parts[:min(len(parts), mostParts)], func(part string) bool { return shares[part] >= leastShare })
	groups := slices.Collect(slices.Chunk(named, 1))
	if rest := parts[len(named):]; len(rest) > 0 {
		groups = append(groups, rest)
	}
	return groups
}
