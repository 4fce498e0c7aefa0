package experiment

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// This file reads the keys that change only how results are shown. No run depends on them.

// Collected is a column that is taken from what each run prints.
type Collected struct{ Name, Pattern string }

// Collect returns those columns, in the order written. None may be called what a table already has.
func (e *Experiment) Collect(taken func(column string) bool) (columns []Collected, err error) {
	for _, node := range children(e.file.Source.Get("collect")) {
		key := "collect." + node.Key
		if _, err := regexp.Compile(node.Text); err != nil {
			return nil, node.At.Errorf(key, "%w; the syntax is RE2's", err)
		}
		switch {
		case node.Text == "":
			return nil, node.At.Errorf(key, `it is empty; give a regular expression, such as 'score=(\S+)'`)
		case taken(node.Key) || e.axisOf(node.Key) >= 0:
			return nil, node.At.Errorf(key, "the tables already have a column of that name; call this one something else, such as printed_%s", node.Key)
		}
		columns = append(columns, Collected{node.Key, node.Text})
	}
	return columns, nil
}

// Bytes returns how many bytes a region works on at a setting, or zero if the experiment does not say.
func (e *Experiment) Bytes(setting Setting) (float64, error) {
	if e.file.Bytes == nil {
		return 0, nil
	}
	node, s := e.file.Source.Get("bytes"), e.scope(e.layers(setting, e.Roles[0]))
	if strings.Contains(node.Text, "{seed}") {
		return 0, node.At.Errorf("bytes", "a setting has one size for all its seeds; use a var in place of {seed}")
	}
	size, err := config.Size().Parse(s.fill("bytes", node))
	if s.err != nil || err == nil {
		return size.Number, s.err
	}
	return 0, node.At.Errorf("bytes", "%w", err)
}

// BytesWarning is for a var that gives bytes in a spelling, such as 1e3 or 4KiB, that a program may read otherwise.
func (e *Experiment) BytesWarning(setting Setting) string {
	node := e.file.Source.Get("bytes")
	if e.file.Bytes == nil || !strings.HasPrefix(node.Text, "{") || strings.Index(node.Text, "}") < len(node.Text)-1 {
		return ""
	}
	text := e.scope(e.layers(setting, e.Roles[0])).fill("bytes", node)
	size, err := config.Size().Parse(text)
	if digits := fmt.Sprintf("%.0f", size.Number); err == nil && text != digits {
		return fmt.Sprintf("bytes reads %s as %s, but a program is given the var as it is written. Write %[2]s, unless it reads that spelling too.", text, digits)
	}
	return ""
}

// readSeries checks that each name is a baseline, but for one swept key at most.
func (e *Experiment) readSeries() error {
	axis := ""
	for _, node := range children(e.file.Source.Get("series")) {
		switch name := node.Text; {
		case slices.Contains(e.Series, name):
			continue
		case slices.Contains(e.Baselines(), name):
		case e.axisOf(name) < 0:
			return node.At.Errorf("series", "%s is neither a baseline nor swept; %s", config.Abridge(name), suggest.Hint(name, append(e.Baselines(), e.sweptKeys()...), "choose from"))
		case axis != "":
			return node.At.Errorf("series", "%s and %s are both swept, and a figure's lines follow one axis; keep one of the two", axis, name)
		default:
			axis = name
		}
		e.Series = append(e.Series, node.Text)
	}
	return nil
}

// Labels returns the labels under the names that the tables use, so that 32k finds the value 32KiB.
// There is a warning for each that names nothing. The programs are those that the points run.
func (e *Experiment) Labels(programs []string) (labels map[string]string, warnings []string) {
	written := children(e.file.Source.Get("labels"))
	if len(written) == 0 {
		return nil, nil
	}
	names := slices.Concat(e.sweptKeys(), programs, e.Baselines(), e.Regions)
	known := map[string]bool{}
	for _, name := range names {
		known[name] = true
	}
	for _, axis := range e.Axes {
		for _, column := range axis.Columns() {
			for _, value := range column.Values {
				known[value.Text], known[column.Key+"="+value.Text] = true, true
			}
		}
	}
	labels = map[string]string{}
	for _, label := range written {
		meant := []string{label.Key}
		if !known[label.Key] {
			meant = slices.DeleteFunc(e.respellings(label.Key), func(name string) bool { return !known[name] })
		}
		for _, name := range meant {
			labels[name] = label.Text
		}
		if len(meant) == 0 {
			hint := ""
			if nearest := suggest.Nearest(label.Key, names); len(nearest) > 0 {
				hint = " Did you mean " + nearest[0] + "?"
			}
			warnings = append(warnings, fmt.Sprintf("The label for %s has no effect, since no axis, value, program or region is called that.%s", config.Abridge(label.Key), hint))
		}
	}
	return labels, warnings
}

// respellings returns KEY=VALUE for each swept key that can read a name, itself VALUE or KEY=VALUE, as one of its values.
func (e *Experiment) respellings(name string) (all []string) {
	for _, key := range e.sweptKeys() {
		if value, _, err := check(key, &config.Node{Text: strings.TrimPrefix(name, key+"=")}); err == nil {
			all = append(all, key+"="+value.Text)
		}
	}
	return all
}

func children(node *config.Node) []*config.Node {
	if node == nil {
		return nil
	}
	return node.Children
}
