// Package render writes a report's sections as Markdown, HTML, LaTeX or a terminal chart.
// Whatever a name holds, it stays text in each of them.
package render

import (
	"slices"
	"unicode/utf8"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// Page is a whole report.
type Page struct {
	Title, Description string
	Sections           []doc.Section
	Drawings           map[string]string // an svg element for each figure, by name
}

// numeric reports whether a column holds numbers, which are set to the right.
func numeric(table doc.Table, column int) bool {
	return slices.ContainsFunc(table.Rows, func(row []doc.Cell) bool { return cellAt(row, column).Numeric })
}

// widths returns those of a column's longest text and longest note, in characters.
func widths(table doc.Table, column int) (text, note int) {
	for _, row := range table.Rows {
		cell := cellAt(row, column)
		text, note = max(text, utf8.RuneCountInString(cell.Text)), max(note, utf8.RuneCountInString(cell.Note))
	}
	return text, note
}

// cellAt pads a row that is shorter than its header.
func cellAt(row []doc.Cell, column int) doc.Cell {
	if column < len(row) {
		return row[column]
	}
	return doc.Cell{}
}
