package report

import (
	"cmp"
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

// Label returns what figures and tables call an axis, a value, a program, a baseline or a region.
func (s *Sweep) Label(name string) string { return cmp.Or(s.Labels[name], name) }

// ValueLabel is Label for a value of one key.
func (s *Sweep) ValueLabel(key, text string) string {
	return cmp.Or(s.Labels[key+"="+text], s.Label(text))
}

// unlabelled returns the analysis with the names that users type, for findings and for the names of files.
func (a *Analysis) unlabelled() *Analysis {
	plain, sweep := *a, *a.Sweep
	plain.Sweep, sweep.Labels = &sweep, nil
	return &plain
}

// title names an axis along a scale, with the unit unless its values or its label show one.
func (s *Sweep) title(axis Axis) string {
	title := cmp.Or(s.Labels[axis.Key], strings.TrimPrefix(axis.Key, "vars."))
	if axis.Unit == "cycles" && !strings.Contains(title, "cycles") {
		return title + " (cycles)"
	}
	return title
}

// columnHead names a swept key at the head of a table.
func (s *Sweep) columnHead(key string) string {
	for _, axis := range s.Axes {
		for _, column := range axis.columns() {
			if column.Key == key && s.Labels[key] != "" {
				return s.title(column)
			}
		}
	}
	return s.Label(key)
}

// where names a row's place on some axes, for a sentence.
func (a *Analysis) where(row *Row, axes []int) string {
	return a.assignments(row.Setting.Values, axes, a.inShort)
}

func (a *Analysis) inShort(axis Axis, value Value) string {
	if label := a.Labels[axis.Key]; label != "" {
		return label + " = " + a.ValueLabel(axis.Key, value.Text)
	}
	return a.shortKey(axis.Key) + "=" + a.ValueLabel(axis.Key, value.Text)
}

// label is a shorter where, for a figure: a value that is a word stands by itself.
func (a *Analysis) label(row *Row, axes []int) string {
	return a.assignments(row.Setting.Values, axes, func(axis Axis, value Value) string { return a.Describe(axis.Key, value) })
}

// Describe names one value of a key in a figure.
func (a *Analysis) Describe(key string, value Value) string {
	name := a.ValueLabel(key, value.Text)
	if name == value.Text && (value.Numeric || slices.Contains([]string{"true", "false", "none", ""}, name)) {
		return a.inShort(Axis{Key: key}, value)
	}
	return name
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
		return a.Label(row.Region)
	}
	return ""
}

// placeHeader and placeCells begin a table with a column for each of some axes, and one for the region.
func (a *Analysis) placeHeader(axes []int) []string {
	var header []string
	for _, axis := range axes {
		for _, column := range a.naming[axis] {
			header = append(header, a.columnHead(column.Key))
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
			cells = append(cells, a.valueCell(column.Key, column.Values[row.Setting.Values[axis]]))
		}
	}
	if len(a.Regions) > 1 {
		cells = append(cells, doc.Text(a.regionName(row)))
	}
	return cells
}

func (v Value) cell() doc.Cell { return doc.Cell{Text: v.Text, Value: v.Number, Numeric: v.Numeric} }

func (s *Sweep) valueCell(key string, v Value) doc.Cell {
	v.Text = s.ValueLabel(key, v.Text)
	return v.cell()
}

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
		return a.Label(first.Program) + " with offload"
	}
	return a.Label(first.Program)
}

// labelHeads gives a study's tables the labels of the keys that head their columns.
func (s *Sweep) labelHeads(sections []doc.Section) {
	for _, section := range sections {
		for _, block := range section.Blocks {
			table, _ := block.(doc.Table)
			for c, head := range table.Header {
				if baseline, isSpeedup := strings.CutPrefix(head, "over "); isSpeedup {
					table.Header[c] = "over " + s.Label(baseline)
				} else {
					table.Header[c] = s.columnHead(head)
				}
			}
		}
	}
}
