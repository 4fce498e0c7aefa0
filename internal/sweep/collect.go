package sweep

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/parallel"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
)

// collect fills the sweep's columns that come from what each point printed. It warns of one that stays empty.
func (p *plan) collect(in store.Store, l *layout, sweep *report.Sweep) error {
	var outputs []store.Key
	printers := map[store.Key][]int{} // the points that printed each
	for i, detail := range l.details {
		if run := detail.result; run != nil {
			if printers[run.Output] = append(printers[run.Output], i); len(printers[run.Output]) == 1 {
				outputs = append(outputs, run.Output)
			}
		}
	}
	if len(p.Collect) == 0 || len(outputs) == 0 {
		return nil
	}
	patterns := make([]*regexp.Regexp, len(p.Collect))
	for i, column := range p.Collect {
		var err error
		if patterns[i], err = regexp.Compile("(?m)" + column.Pattern); err != nil {
			return err
		}
	}
	err := parallel.Each(len(outputs), func(i int) error {
		output, err := in.Output(outputs[i])
		cells := make([]string, len(patterns))
		for column, pattern := range patterns {
			cells[column] = firstMatch(pattern, output)
		}
		for _, point := range printers[outputs[i]] {
			sweep.Points[point].Collected = cells
		}
		return err
	})
	for i, column := range p.Collect {
		if !slices.ContainsFunc(sweep.Points, func(point report.Point) bool { return point.Collected != nil && point.Collected[i] != "" }) {
			sweep.Warnings = append(sweep.Warnings, fmt.Sprintf("collect.%s matches nothing in any run's standard output, so its column is empty.", column.Name))
		}
	}
	return err
}

// firstMatch returns the first group that takes part in the first match, or the whole match if there are no groups.
func firstMatch(pattern *regexp.Regexp, output []byte) string {
	match := pattern.FindSubmatch(output)
	if len(match) > 1 {
		match = match[1:]
	}
	for _, group := range match {
		if group != nil {
			return strings.ToValidUTF8(strings.TrimSpace(string(group)), "?")
		}
	}
	return ""
}
