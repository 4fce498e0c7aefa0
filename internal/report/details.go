package report

import (
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/results"
)

// This file shows single runs in full: their functions, counters and machine.

// namedRun is the record of the workload or of a baseline.
type namedRun struct {
	name string
	*results.Run
}

// firstRuns loads the first good run of the workload, which must have one, and of each baseline in a row.
func (a *Analysis) firstRuns(row *Row) ([]namedRun, error) {
	names, programs := slices.Concat([]string{row.Workload.Program}, a.Baselines), []Means{row.Workload}
	for _, c := range row.Comparisons {
		programs = append(programs, c.Baseline)
	}
	var named []namedRun
	for i, means := range programs {
		if !means.measured() {
			continue
		}
		runs, err := a.Runs(Means{points: means.points[:1]})
		if err != nil {
			return nil, err
		}
		named = append(named, namedRun{names[i], runs[0]})
	}
	return named, nil
}

func (a *Analysis) counters() (doc.Section, error) {
	section := doc.Section{Title: "Counters", Detail: true}
	rows := having(a.all(), cyclesOf)
	if len(rows) == 0 {
		return section, nil
	}
	runs, err := a.firstRuns(rows[0])
	if err != nil {
		return section, err
	}
	place := "the first seed" + a.placePhrase(rows[0], a.varied())
	counters := doc.Table{Caption: "Counters for " + place + ". stats.csv has those of every point.", Header: []string{"counter"}}
	functions := doc.Table{
		Caption: "The busiest functions for " + place + ".",
		Header:  []string{"program", "function", "cycles", "share", "instructions", "L1I misses", "L1D misses", "main stall"},
	}
	cells := map[string][]doc.Cell{}
	for i, run := range runs {
		measure := a.measure(run.Run, rows[0].Region)
		counters.Header = append(counters.Header, run.name)
		for name, value := range measure.Counters {
			if cells[name] == nil {
				cells[name] = slices.Concat([]doc.Cell{doc.Text(name)}, slices.Repeat([]doc.Cell{doc.Text(doc.Absent)}, len(runs)))
			}
			cells[name][1+i] = doc.Count(float64(value))
		}
		functions.Rows = append(functions.Rows, functionRows(run.name, measure)...)
	}
	for _, name := range sortedKeys(cells) {
		counters.Rows = append(counters.Rows, cells[name])
	}
	for _, table := range []doc.Table{functions, counters} {
		if len(table.Rows) > 0 {
			section.Blocks = append(section.Blocks, table)
		}
	}
	return section, nil
}

func functionRows(program string, measure *results.Measure) [][]doc.Cell {
	const mostFunctions = 8
	var rows [][]doc.Cell
	for _, f := range measure.Functions[:min(len(measure.Functions), mostFunctions)] {
		rows = append(rows, []doc.Cell{
			doc.Text(program), doc.Text(f.Name), doc.Count(float64(f.Cycles)), doc.Percent(float64(f.Cycles) / float64(measure.Cycles)),
			doc.Count(float64(f.Instructions)), doc.Count(float64(f.InstructionMisses)), doc.Count(float64(f.DataMisses)), doc.Text(f.MainStall),
		})
	}
	return rows
}

// machines shows the resolved machine at the first setting of each preset, and how its baselines' machines differ.
func (a *Analysis) machines() (doc.Section, error) {
	section := doc.Section{Title: "Resolved machine", Detail: true}
	presets := filter(a.varied(), func(axis int) bool { return a.Axes[axis].Key == "machine" })
	for _, group := range thin(groupBy(having(a.inRegion(a.regions[0]), cyclesOf), presets), mostFindings) {
		runs, err := a.firstRuns(group[0])
		if err != nil {
			return section, err
		}
		if len(runs[0].Machine) == 0 {
			continue
		}
		text, keys, err := describeMachine(runs[0].Machine)
		if err != nil {
			return section, err
		}
		intro := fmt.Sprintf("%s ran on this machine%s.", runs[0].name, around(" at ", a.where(group[0], a.varied()), ""))
		for _, baseline := range runs[1:] {
			_, its, err := describeMachine(baseline.Machine)
			if err != nil {
				return section, err
			}
			intro += around(" "+baseline.name+" differs in ", list(differences(keys, its)), ".")
		}
		section.Blocks = append(section.Blocks, doc.Paragraph(intro), doc.Code(text))
	}
	return section, nil
}

// describeMachine turns a record's JSON into YAML in the same order, and into values by dotted key.
func describeMachine(machine []byte) (text string, keys map[string]string, err error) {
	var root yaml.Node
	if err := yaml.Unmarshal(machine, &root); err != nil {
		return "", nil, fmt.Errorf("reading a record's machine: %w", err)
	}
	keys = map[string]string{}
	var walk func(node *yaml.Node, key string)
	walk = func(node *yaml.Node, key string) {
		if node.Kind != yaml.SequenceNode {
			node.Style = 0
		}
		if node.Kind == yaml.ScalarNode {
			keys[key] = join(" ", keys[key], node.Value)
		}
		for i, child := range node.Content {
			switch {
			case node.Kind != yaml.MappingNode:
				walk(child, key)
			case i%2 == 0:
				child.Style = 0
			default:
				walk(child, join(".", key, node.Content[i-1].Value))
			}
		}
	}
	walk(&root, "")
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = encoder.Encode(&root)
	return strings.TrimSpace(out.String()), keys, err
}

// differences lists the keys that both machines have, with the second's value where it is another.
func differences(ours, theirs map[string]string) []string {
	var differing []string
	for _, key := range sortedKeys(theirs) {
		if value, both := ours[key]; both && value != theirs[key] {
			differing = append(differing, key+"="+theirs[key])
		}
	}
	return thin(differing, mostNamed)
}
