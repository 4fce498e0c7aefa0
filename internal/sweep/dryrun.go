package sweep

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/cyclesweep/cyclesweep/internal/report"
)

// List writes a line for each point to out, and returns a sentence that counts them. It changes nothing.
func (s *Sweep) List(out io.Writer) (string, error) {
	l, err := s.plan.layOut(s.store)
	if err != nil {
		return "", err
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	heading := []string{"point", "role", "workload", "seed"}
	for _, axis := range s.plan.Axes {
		heading = append(heading, axis.Key)
		for _, with := range axis.With {
			heading = append(heading, with.Key)
		}
	}
	fmt.Fprintln(table, strings.Join(append(heading, "state"), "\t"))
	stored := 0
	for i, point := range l.points {
		detail, role, state := l.details[i], "workload", "to run"
		if detail.role > 0 {
			role = "baseline"
		}
		if detail.result != nil && detail.result.reusable() && !s.Fresh {
			state = "stored"
			stored++
		}
		row := slices.Concat([]string{point.ID, role, point.Workload, fmt.Sprint(point.Seed)}, s.plan.commonValues(detail.settings), []string{state})
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	count := fmt.Sprintf("%d settings, %d points, %d of them stored in %s", len(l.settings), len(l.points), stored, s.Folder)
	if len(s.searches) > 0 {
		count += fmt.Sprintf("; %d searches will add runs of their own", len(s.searches))
	}
	return strings.Join(append([]string{count}, s.plan.Warnings...), "\n"), table.Flush()
}

// commonValues returns the value that some settings have for each swept key, or "any" where they differ.
func (p *plan) commonValues(settings []int) []string {
	var values []string
	for a, axis := range p.Axes {
		index := p.Settings[settings[0]].Values[a]
		for _, column := range append([]report.Axis{axis}, axis.With...) {
			text := column.Values[index].Text
			if slices.ContainsFunc(settings, func(i int) bool { return column.Values[p.Settings[i].Values[a]].Text != text }) {
				text = "any"
			}
			values = append(values, text)
		}
	}
	return values
}
