package render

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// Terminal draws the first series of a bar chart in text, with its totals, within so many columns.
func Terminal(chart doc.Bars, columns int) string {
	const fewestColumns, longestBar = 40, 50
	if len(chart.Categories) == 0 {
		return ""
	}
	columns = max(columns, fewestColumns)
	nameWidth, totalWidth := min(widest(chart.Categories), columns*3/5), widest(chart.Totals)
	barWidth := max(1, min(columns-nameWidth-totalWidth-3, longestBar))
	values := chart.Series[0].Values
	largest := slices.Max(values)

	var out strings.Builder
	out.WriteString(doc.Shorten(doc.Printable(chart.Value.Label), columns) + "\n")
	for i, name := range chart.Categories {
		fmt.Fprintf(&out, "%-*s %*s %s\n", nameWidth, doc.Shorten(doc.Printable(name), nameWidth),
			totalWidth, chart.Totals[i], bar(values[i]/largest*float64(barWidth)))
	}
	return out.String()
}

// bar is so many characters long, to the nearest eighth, and never invisible.
func bar(length float64) string {
	eighths := max(1, int(math.Round(8*length)))
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

func widest(texts []string) int {
	width := 0
	for _, text := range texts {
		width = max(width, utf8.RuneCountInString(text))
	}
	return width
}
