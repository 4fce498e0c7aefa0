package report

import (
	"fmt"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// How much a report shows before it refers the reader to the CSV files.
const (
	mostNamed       = 20   // failed points, missing points, warnings
	mostSummaryRows = 100  // of a table in summary.md
	mostDetailRows  = 1000 // of a table in report.html
)

// join puts a separator between the parts that are not empty.
func join(separator string, parts ...string) string {
	return strings.Join(filter(parts, func(part string) bool { return part != "" }), separator)
}

// around puts words on either side of a text, unless it is empty.
func around(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// list gives "a", "a and b" or "a, b and c".
func list(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}

// counted gives "1 point" or "1,200 points".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return doc.Count(float64(n)).Text + " " + noun + "s"
}

// span gives "2.00× to 8.00×", or one figure if both ends read the same.
func (s spread) span(show func(float64) doc.Cell) string {
	least, most := show(s.least).Text, show(s.most).Text
	if least == most {
		return least
	}
	return least + " to " + most
}

// sampled tells the reader of a caption that rows were left out.
func sampled(shown, all int, noun string) string {
	if shown == all {
		return ""
	}
	return fmt.Sprintf(" A sample of %d of the %s.", shown, counted(all, noun))
}

// show gives a metric's value in a row, or a dash.
func show(row *Row, of metric, format func(float64) doc.Cell) doc.Cell {
	if e := of(row); e.Seeds > 0 {
		return format(e.Value)
	}
	return doc.Text(doc.Absent)
}

func (g gauge) format(value float64) doc.Cell {
	if g.isRatio() {
		return doc.Times(value)
	}
	return doc.Number(value)
}
