package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// column is a heading and how to fill the cells under it.
type column struct {
	header string
	cell   func(*Row) doc.Cell
}

func measuredColumn(header string, of metric, format func(float64) doc.Cell) column {
	return column{header, func(row *Row) doc.Cell { return show(row, of, format) }}
}

// tabulate gives each row its place on some axes, and then the columns.
func (a *Analysis) tabulate(rows []*Row, axes []int, columns []column) doc.Table {
	table := doc.Table{Header: a.placeHeader(axes)}
	for _, c := range columns {
		table.Header = append(table.Header, c.header)
	}
	for _, row := range rows {
		cells := a.placeCells(row, axes)
		for _, c := range columns {
			cells = append(cells, c.cell(row))
		}
		table.Rows = append(table.Rows, cells)
	}
	return table
}

// withoutEmptyColumns drops the columns that have nothing to show in any row.
func withoutEmptyColumns(table doc.Table) doc.Table {
	for c := len(table.Header) - 1; c >= 0; c-- {
		if slices.ContainsFunc(table.Rows, func(row []doc.Cell) bool { return row[c].Text != "" && row[c].Text != doc.Absent }) {
			continue
		}
		table.Header = slices.Delete(table.Header, c, c+1)
		for r, row := range table.Rows {
			table.Rows[r] = slices.Delete(row, c, c+1)
		}
	}
	return table
}

// optional returns a column, or none if no row has a value for it.
func optional(rows []*Row, header string, of metric, format func(float64) doc.Cell) []column {
	if len(having(rows, of)) == 0 {
		return nil
	}
	return []column{measuredColumn(header, of, format)}
}

// sizeColumns are those for which there is room beside one baseline. The instruction mix has them for all.
func (a *Analysis) sizeColumns(rows []*Row, name string, program func(*Row) Means) []column {
	if len(a.Baselines) > 1 || a.caches == doc.Warm {
		return nil
	}
	return slices.Concat(optional(rows, name+"instructions", instructionsOf(program), doc.Count), optional(rows, name+"code (bytes)", codeBytesOf(program), doc.Count))
}

func (a *Analysis) workloadColumns(rows []*Row) []column {
	columns := []column{{"cycles", func(row *Row) doc.Cell {
		cell := row.Workload.Cycles.count()
		if row.late {
			return cell.Noted(lateMark)
		}
		return cell
	}}}
	if a.clocked {
		unit, name := a.timeUnit()
		columns = append(columns, measuredColumn("time ("+name+")", timeIn(unit), doc.Number))
	}
	columns = slices.Concat(columns, optional(rows, "cycles per byte", perByte(theWorkload), doc.Number), a.sizeColumns(rows, "", theWorkload))
	if slices.ContainsFunc(rows, func(row *Row) bool { return row.Workload.offloadCalls > 0 }) {
		columns = append(columns, column{"offloaded calls", func(row *Row) doc.Cell { return doc.Count(row.Workload.offloadCalls) }})
	}
	return columns
}

func (a *Analysis) baselineColumns(rows []*Row) (columns []column) {
	for b, name := range a.Baselines {
		name = a.Label(name)
		columns = append(columns, measuredColumn(name+" cycles", func(row *Row) Median { return row.Comparisons[b].Baseline.Cycles }, doc.Count))
		if len(a.Baselines) == 1 {
			columns = append(columns, optional(rows, name+" cycles per byte", perByte(theBaseline(b)), doc.Number)...)
		}
		columns = append(columns, a.sizeColumns(rows, name+" ", theBaseline(b))...)
		columns = append(columns, column{"over " + name, func(row *Row) doc.Cell { return comparisonCell(row, b) }})
		if a.caches == doc.Cold {
			columns = append(columns, optional(rows, "Amdahl limit over "+name, amdahlLimit(b), doc.Times)...)
		}
	}
	return columns
}

func comparisonCell(row *Row, baseline int) doc.Cell {
	speedup, seeds := row.Comparisons[baseline].Speedup, len(row.Setting.Workload)
	if row.Comparisons[baseline].late {
		return speedup.times().Noted(lateMark)
	}
	if 0 < speedup.Seeds && speedup.Seeds < seeds {
		return speedup.times().Noted(fmt.Sprintf("(%d of %d seeds)", speedup.Seeds, seeds))
	}
	return speedup.times()
}

// collectedColumns show what the workload printed: the median of numbers, or else the first seed's text.
// It is printed once, by the cold run.
func (a *Analysis) collectedColumns() (columns []column) {
	if a.caches == doc.Warm {
		return nil
	}
	for c, name := range a.Collected {
		columns = append(columns, column{a.Label(name), func(row *Row) doc.Cell {
			var texts []string
			var numbers []float64
			for _, point := range row.Workload.points {
				if found := a.Points[point].Collected; found != nil && found[c] != "" {
					texts = append(texts, found[c])
					if number, err := strconv.ParseFloat(found[c], 64); err == nil && math.Abs(number) < 1e15 {
						numbers = append(numbers, number)
					}
				}
			}
			switch m := medianOf(numbers); {
			case len(texts) == 0:
				return doc.Text(doc.Absent)
			case len(numbers) < len(texts):
				return doc.Text(texts[0])
			case m.varies():
				return m.number()
			}
			return doc.Cell{Text: texts[0], Value: numbers[0], Numeric: true}
		}})
	}
	return columns
}
