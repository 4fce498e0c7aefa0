package view

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// Prune drops the tables and curves that a pinned axis has left empty, and any section that then has only text.
func Prune(sections []doc.Section) []doc.Section {
	for i := range sections {
		sections[i].Blocks = slices.DeleteFunc(sections[i].Blocks, func(block doc.Block) bool {
			switch block := block.(type) {
			case doc.Table:
				return len(block.Rows) == 0
			case doc.Figure:
				curves, isCurves := block.Chart.(doc.Curves)
				return isCurves && len(curves.Series) == 0
			}
			return false
		})
	}
	return slices.DeleteFunc(sections, func(section doc.Section) bool {
		return !slices.ContainsFunc(section.Blocks, func(block doc.Block) bool {
			_, isText := block.(doc.Paragraph)
			return !isText
		})
	})
}
