package report

import (
	"slices"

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
