package report

import (
	"encoding/binary"
	"slices"
)

// This file cuts the grid of rows along its axes. An axis is an index into Sweep.Axes.

// columns returns the axis and the keys that move with it.
func (a Axis) columns() []Axis { return append([]Axis{a}, a.With...) }

// numeric reports whether the axis can be drawn as a scale: its values are numbers, and no two are the same.
func (a Axis) numeric() bool {
	seen := map[float64]bool{}
	for _, value := range a.Values {
		if !value.Numeric || seen[value.Number] {
			return false
		}
		seen[value.Number] = true
	}
	return true
}

// varied returns the axes that have more than one value.
func (s *Sweep) varied() []int {
	var axes []int
	for i, axis := range s.Axes {
		if len(axis.Values) > 1 {
			axes = append(axes, i)
		}
	}
	return axes
}

// variedBut returns the varied axes other than those given.
func (s *Sweep) variedBut(axes ...int) []int {
	return filter(s.varied(), func(axis int) bool { return !slices.Contains(axes, axis) })
}

func (s *Sweep) workloadAxes() []int {
	return filter(s.varied(), func(axis int) bool { return s.Axes[axis].Workloads })
}

func (s *Sweep) at(row *Row, axis int) Value { return s.Axes[axis].Values[row.Setting.Values[axis]] }

func (a *Analysis) every() []*Row {
	rows := make([]*Row, len(a.Rows))
	for i := range a.Rows {
		rows[i] = &a.Rows[i]
	}
	return rows
}

// all returns the rows that count. Hardware that does not meet timing counts only where there is no other.
func (a *Analysis) all() []*Row {
	return slices.DeleteFunc(a.every(), func(row *Row) bool { return row.late && a.onTime })
}

func (a *Analysis) inRegion(region string) []*Row {
	return filter(a.all(), func(row *Row) bool { return row.Region == region })
}

// having returns the rows in which a metric has a value.
func having(rows []*Row, of metric) []*Row {
	return filter(rows, func(row *Row) bool { return of(row).Seeds > 0 })
}

// groupBy gathers the rows that share a region and their values on some axes, in order of first appearance.
func groupBy(rows []*Row, axes []int) [][]*Row {
	var groups [][]*Row
	index := map[string]int{}
	var key []byte
	for _, row := range rows {
		key = key[:0]
		for _, axis := range axes {
			key = binary.AppendUvarint(key, uint64(row.Setting.Values[axis]))
		}
		key = append(key, row.Region...)
		g, known := index[string(key)]
		if !known {
			g, groups = len(groups), append(groups, nil)
			index[string(key)] = g
		}
		groups[g] = append(groups[g], row)
	}
	return groups
}

// differing splits axes into those along which some rows differ, and the rest.
func differing(rows []*Row, axes []int) (varying, fixed []int) {
	for _, axis := range axes {
		if slices.ContainsFunc(rows, func(row *Row) bool { return row.Setting.Values[axis] != rows[0].Setting.Values[axis] }) {
			varying = append(varying, axis)
		} else {
			fixed = append(fixed, axis)
		}
	}
	return varying, fixed
}

// lines returns the groups of rows that differ only along one axis, each in ascending order if that is numeric.
func (s *Sweep) lines(rows []*Row, axis int) [][]*Row {
	lines := groupBy(rows, s.variedBut(axis))
	if s.Axes[axis].numeric() {
		for _, line := range lines {
			slices.SortFunc(line, byKey(func(row *Row) float64 { return s.at(row, axis).Number }))
		}
	}
	return lines
}
