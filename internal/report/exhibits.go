package report

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/results"
)

// exhibit is one program at one setting, as its median run has it. Of an even number of seeds, that is the mean of two.
type exhibit struct {
	name                    string
	baseline                int // -1 for the workload
	parts                   map[string]float64
	instructions, codeBytes float64
}

// partsOf adds a measure's cycles or instructions to some sums, by part.
type partsOf func(measure *results.Measure, sums map[string]float64)

func addTo[N ~int64 | ~uint64](sums map[string]float64, parts map[string]N) {
	for part, n := range parts {
		sums[part] += float64(n)
	}
}

// middle returns the one or two runs that give a program's median.
func (a *Analysis) middle(means Means, region string) Means {
	r := slices.Index(a.regions, region)
	points := slices.SortedStableFunc(slices.Values(means.points), byKey(func(point int) float64 { return float64(a.totals(point, r).cycles) }))
	return Means{points: points[(len(points)-1)/2 : len(points)/2+1]}
}

// exhibits loads each baseline and the workload at some rows. Programs whose names come out alike are shown once.
func (a *Analysis) exhibits(rows []*Row, axes []int, parts partsOf) ([]exhibit, error) {
	var exhibits []exhibit
	add := func(row *Row, baseline int, name string, means Means) error {
		if !means.measured() {
			return nil
		}
		own := filter(axes, func(axis int) bool {
			return a.uses[means.points[0]].values[axis] != shared && a.Label(a.at(row, axis).Text) != name
		})
		e := exhibit{join(", ", name, a.label(row, own)), baseline, map[string]float64{}, means.Instructions, means.codeBytes}
		if slices.ContainsFunc(exhibits, func(other exhibit) bool { return other.name == e.name }) {
			return nil
		}
		runs, err := a.Runs(a.middle(means, row.Region))
		for _, run := range runs {
			parts(a.measure(run, row.Region), e.parts)
		}
		for part := range e.parts {
			e.parts[part] /= float64(len(runs))
		}
		if len(e.parts) > 0 && e.instructions > 0 {
			exhibits = append(exhibits, e)
		}
		return err
	}
	for b, name := range a.Baselines {
		for _, row := range thin(rows, 2) {
			if err := add(row, b, a.Label(name), row.Comparisons[b].Baseline); err != nil {
				return nil, err
			}
		}
	}
	for _, row := range rows {
		name := a.Label(row.Workload.Program)
		if slices.Contains(a.Baselines, row.Workload.Program) {
			name += " (workload)"
		}
		if err := add(row, -1, name, row.Workload); err != nil {
			return nil, err
		}
	}
	return exhibits, nil
}

// total is exact in any order, since the parts are whole numbers or halves.
func (e exhibit) total() float64 {
	sum := 0.0
	for _, n := range e.parts {
		sum += n
	}
	return sum
}

// groupParts orders the parts by their largest share in any exhibit, and gathers the smallest into a last group.
func groupParts(exhibits []exhibit) [][]string {
	const mostParts, leastShare = 7, 0.005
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
