package report

import "slices"

// sample returns at most so many rows that still form a grid, so that each can be compared with its neighbours.
// Axes are given values in turns, from the one that matters most, for as long as the rows fit.
func (a *Analysis) sample(rows []*Row, most int) []*Row {
	if len(rows) <= most {
		return rows
	}
	regions := len(groupBy(rows, nil))
	values := make([][]int, len(a.Axes))
	counts := slices.Repeat([]int{1}, len(a.Axes))
	for axis := range a.Axes {
		present := make([]int, len(rows))
		for i, row := range rows {
			present[i] = row.Setting.Values[axis]
		}
		slices.Sort(present)
		values[axis] = slices.Compact(present)
	}
	size := regions
	for grown := true; grown; {
		grown = false
		for _, i := range a.ranked {
			n := counts[i.axis]
			if n < len(values[i.axis]) && size/n*(n+1) <= most {
				size, counts[i.axis], grown = size/n*(n+1), n+1, true
			}
		}
	}
	for axis, all := range values {
		values[axis] = thin(all, counts[axis])
		if counts[axis] == 1 && a.Axes[axis].Workloads && a.Axes[axis].numeric() {
			values[axis] = all[len(all)/2:][:1] // the smallest input is seldom typical
		}
	}
	kept := filter(rows, func(row *Row) bool {
		for axis, value := range row.Setting.Values {
			if !slices.Contains(values[axis], value) {
				return false
			}
		}
		return true
	})
	if len(kept) < size/2 || len(kept) > most || len(kept) == 0 {
		return thin(rows, most) // exclusions have left no such grid
	}
	return kept
}

// sampleGroups samples groups of rows by their first.
func (a *Analysis) sampleGroups(groups [][]*Row, most int) [][]*Row {
	kept := a.sample(firsts(groups), most)
	return filter(groups, func(group []*Row) bool { return slices.Contains(kept, group[0]) })
}

func firsts(groups [][]*Row) []*Row {
	rows := make([]*Row, len(groups))
	for i, group := range groups {
		rows[i] = group[0]
	}
	return rows
}

// thin returns at most so many items, evenly spaced from the first to the last.
func thin[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	kept := make([]T, most)
	for i := range kept {
		kept[i] = items[i*(len(items)-1)/max(most-1, 1)]
	}
	return kept
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
