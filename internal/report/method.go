package report

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// method defines each statistic that the report uses, and gives the command that reproduces it.
func (a *Analysis) method() doc.Section {
	definitions := doc.List{
		fmt.Sprintf("The sweep has %s and %s. A point is one run of one program at one seed.", counted(len(a.Settings), "setting"), counted(len(a.Points), "point")),
	}
	if pinned := a.pinned(); pinned != "" {
		definitions = append(definitions, "Every setting has "+pinned+".")
	}
	definitions = append(definitions, "Cycles and time are medians over the seeds, and instructions are means"+a.window()+". "+seedsChange)
	if len(a.Baselines) > 0 {
		definitions = append(definitions, "Speed-up is the baseline's time over the workload's at the same seed, so a slower clock counts against it. "+
			"Its range is that of the seeds, not the error of the model. summary.csv also has means and their 95% intervals.")
	}
	if len(a.varied()) > 0 {
		definitions = append(definitions,
			"Over n settings or workloads, the geometric mean is the nth root of the product, and the arithmetic mean is the sum over n.",
			"A curve's knee is its point furthest from the straight line between its ends, on linear scales.")
	}
	if len(a.amdahlFindings()) > 0 {
		definitions = append(definitions, "The Amdahl limit is the baseline's time over the workload's time outside its offloaded calls.")
	}
	section := doc.Section{Title: "Method", Blocks: []doc.Block{definitions}}
	for _, axis := range a.varied() {
		if len(a.Axes[axis].With) > 0 {
			section.Blocks = append(section.Blocks, a.Axes[axis].companions())
		}
	}
	if len(a.Command) > 0 {
		section.Blocks = append(section.Blocks, doc.Paragraph("To reproduce this report:"), doc.Code(ShellLine(a.Command...)))
	}
	return section
}

// companions lists the keys that move with an axis, which the other tables leave out.
func (a Axis) companions() doc.Table {
	table := doc.Table{Header: []string{a.Key, "sets"}}
	for i, value := range a.Values {
		var parts []string
		for _, column := range a.With {
			if column.Values[i].Text != "" {
				parts = append(parts, inFull(column, column.Values[i]))
			}
		}
		table.Rows = append(table.Rows, []doc.Cell{value.cell(), doc.Text(join(", ", parts...))})
	}
	table.Rows = thin(table.Rows, mostNamed)
	table.Caption = "The keys that move with " + a.Key + "." + sampled(len(table.Rows), len(a.Values), "row")
	return table
}

func (a *Analysis) pinned() string {
	var parts []string
	for _, axis := range a.Axes {
		for _, column := range axis.columns() {
			if len(column.Values) == 1 && column.Values[0].Text != "" {
				parts = append(parts, inFull(column, column.Values[0]))
			}
		}
	}
	return list(parts)
}

// window says which part of each run was measured.
func (a *Analysis) window() string {
	if len(a.Regions) > 0 {
		return ", within " + list(a.Regions)
	}
	rows := having(a.all(), cyclesOf)
	switch marked := filter(rows, func(row *Row) bool { return a.digests[row.Workload.points[0]].marked }); len(marked) {
	case 0:
		return ", from start to exit"
	case len(rows):
		return ", within the region of interest"
	}
	return ", within the region of interest where a program marks one"
}

// ShellLine quotes the words that a POSIX shell would otherwise split or expand.
func ShellLine(words ...string) string {
	plain := regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plain.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
