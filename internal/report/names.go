package report

import (
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// This file names a row's place in the grid, for sentences, figures and tables.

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
func (a *Analysis) assignments(values []int, axes []int, name func(Axis, Value) string) string {
	var parts []string
	for _, axis := range axes {
		for _, column := range a.naming[axis] {
			parts = append(parts, name(column, column.Values[values[axis]]))
		}
	}
	return strings.Join(parts, ", ")
}

func inFull(axis Axis, value Value) string { return axis.Key + "=" + value.Text }

// where names a row's place on some axes, for a sentence.
func (a *Analysis) where(row *Row, axes []int) string {
	return a.assignments(row.Setting.Values, axes, a.inShort)
}

func (a *Analysis) inShort(axis Axis, value Value) string {
	return a.shortKey(axis.Key) + "=" + value.Text
}

// label is a shorter where, for a figure: a value that is a word stands by itself.
func (a *Analysis) label(row *Row, axes []int) string {
	return a.assignments(row.Setting.Values, axes, func(axis Axis, value Value) string {
		if value.Numeric || slices.Contains([]string{"true", "false", "none", ""}, value.Text) {
			return a.inShort(axis, value)
		}
		return value.Text
	})
}

// shortKey returns a key's last two parts, unless another swept key ends in the same way.
func (a *Analysis) shortKey(key string) string {
	parts := strings.Split(strings.TrimPrefix(key, "vars."), ".")
	short := strings.Join(parts[max(0, len(parts)-2):], ".")
	if slices.ContainsFunc(a.Axes, func(other Axis) bool { return other.Key != key && strings.HasSuffix(other.Key, short) }) {
		return key
	}
	return short
}

// regionName is the row's region if there are several to tell apart.
func (a *Analysis) regionName(row *Row) string {
	if len(a.Regions) > 1 {
		return row.Region
	}
	return ""
}

// placeHeader and placeCells begin a table with a column for each of some axes, and one for the region.
func (a *Analysis) placeHeader(axes []int) []string {
	var header []string
	for _, axis := range axes {
		for _, column := range a.naming[axis] {
			header = append(header, column.Key)
		}
	}
	if len(a.Regions) > 1 {
		header = append(header, "region")
	}
	return header
}

func (a *Analysis) placeCells(row *Row, axes []int) []doc.Cell {
	var cells []doc.Cell
	for _, axis := range axes {
		for _, column := range a.naming[axis] {
			cells = append(cells, column.Values[row.Setting.Values[axis]].cell())
		}
	}
	if len(a.Regions) > 1 {
		cells = append(cells, doc.Text(row.Region))
	}
	return cells
}

func (v Value) cell() doc.Cell { return doc.Cell{Text: v.Text, Value: v.Number, Numeric: v.Numeric} }

const anyWorkload = "the workload"

// subject names the workload in a sentence.
func (a *Analysis) subject() string {
	rows := having(a.all(), cyclesOf)
	first := rows[0].Workload
	offloads := func(row *Row) bool { return row.Workload.offloadCalls > 0 }
	switch {
	case slices.ContainsFunc(rows, func(row *Row) bool { return row.Workload.Program != first.Program }):
		return anyWorkload
	case slices.ContainsFunc(rows, offloads):
		return first.Program + " with offload"
	}
	return first.Program
}
