package report

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// This file cuts the grid of rows along its axes, and names the pieces. An axis is an index into Sweep.Axes.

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

// title is the axis's key, with the unit unless its values show one.
func (a Axis) title() string {
	if a.Unit == "cycles" {
		return a.Key + " (cycles)"
	}
	return a.Key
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

func (a *Analysis) all() []*Row {
	rows := make([]*Row, len(a.Rows))
	for i := range a.Rows {
		rows[i] = &a.Rows[i]
	}
	return rows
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

// naming returns as many of the columns as it takes to tell the axis's values apart. That is nearly always the first alone.
func (a Axis) naming() []Axis {
	columns := a.columns()
	if len(columns) == 1 {
		return columns
	}
	names := make([]string, len(a.Values))
	for c, column := range columns {
		distinct := map[string]bool{}
		for i, value := range column.Values {
			names[i] += "\x00" + value.Text
			distinct[names[i]] = true
		}
		if len(distinct) == len(names) {
			return columns[:c+1]
		}
	}
	return columns
}

// assignments spells out a setting's values on some axes, as in "machine=minor, l1d.size=32KiB".
func (s *Sweep) assignments(values []int, axes []int, name func(Axis, Value) string) string {
	var parts []string
	for _, axis := range axes {
		for _, column := range s.Axes[axis].naming() {
			parts = append(parts, name(column, column.Values[values[axis]]))
		}
	}
	return strings.Join(parts, ", ")
}

func inFull(axis Axis, value Value) string { return axis.Key + "=" + value.Text }

// where names a row's place on some axes, for a sentence.
func (s *Sweep) where(row *Row, axes []int) string {
	return s.assignments(row.Setting.Values, axes, s.inShort)
}

func (s *Sweep) inShort(axis Axis, value Value) string {
	return s.shortKey(axis.Key) + "=" + value.Text
}

// label is a shorter where, for a figure: a value that is a word stands by itself.
func (s *Sweep) label(row *Row, axes []int) string {
	return s.assignments(row.Setting.Values, axes, func(axis Axis, value Value) string {
		if value.Numeric || slices.Contains([]string{"true", "false", "none", ""}, value.Text) {
			return s.inShort(axis, value)
		}
		return value.Text
	})
}

// shortKey returns a key's last two parts, unless another swept key ends in the same way.
func (s *Sweep) shortKey(key string) string {
	parts := strings.Split(strings.TrimPrefix(key, "vars."), ".")
	short := strings.Join(parts[max(0, len(parts)-2):], ".")
	if slices.ContainsFunc(s.Axes, func(other Axis) bool { return other.Key != key && strings.HasSuffix(other.Key, short) }) {
		return key
	}
	return short
}

// regionName is the row's region if there are several to tell apart.
func (s *Sweep) regionName(row *Row) string {
	if len(s.Regions) > 1 {
		return row.Region
	}
	return ""
}

// placeHeader and placeCells begin a table with a column for each of some axes, and one for the region.
func (s *Sweep) placeHeader(axes []int) []string {
	var header []string
	for _, axis := range axes {
		for _, column := range s.Axes[axis].naming() {
			header = append(header, column.Key)
		}
	}
	if len(s.Regions) > 1 {
		header = append(header, "region")
	}
	return header
}

func (s *Sweep) placeCells(row *Row, axes []int) []doc.Cell {
	var cells []doc.Cell
	for _, axis := range axes {
		for _, column := range s.Axes[axis].naming() {
			cells = append(cells, column.Values[row.Setting.Values[axis]].cell())
		}
	}
	if len(s.Regions) > 1 {
		cells = append(cells, doc.Text(row.Region))
	}
	return cells
}

func (v Value) cell() doc.Cell { return doc.Cell{Text: v.Text, Value: v.Number, Numeric: v.Numeric} }
