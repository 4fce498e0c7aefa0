package experiment

import (
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/config"
)

// This file decides what happens when a key is given twice. Between layers the later wins, and within one it is refused.

// layers returns what is assigned to a point over its machine's file, from the first to the last word.
func (e *Experiment) layers(setting Setting, role *Role) [][]assignment {
	var swept []assignment
	for _, choice := range setting {
		swept = append(swept, choice.changes...)
	}
	// With l2 on one axis and l2.ways on another, "none" is meant to stand whatever their order.
	slices.SortStableFunc(swept, func(a, b assignment) int { return a.removals() - b.removals() })
	layers := [][]assignment{e.fixed, e.flagged, swept}
	if role != e.Roles[0] {
		layers = append(layers, []assignment{withoutOffloads}, role.changes)
	}
	return layers
}

// none is the value that removes a section.
const none = "none"

var withoutOffloads = assignment{"offload", &config.Node{Text: none}}

func (a assignment) removals() int {
	if a.value.Text == none {
		return 1
	}
	return 0
}

// holds reports whether an assignment gives a whole section one value, such as none, and the other a key within it.
func (a assignment) holds(other assignment) bool {
	return a.value.Kind != config.Map && strings.HasPrefix(other.key, a.key+".")
}

// checkOnce refuses an assignment that says again what one beside it has said.
func (a assignment) checkOnce(beside []assignment) error {
	for _, other := range beside {
		switch {
		case a.key == other.key:
			return a.value.At.Errorf(a.key, "also given at %s; keep one of the two", other.value.At)
		case a.holds(other) || other.holds(a):
			return a.value.At.Errorf(a.key, "%s is given too, at %s; keep one of the two", other.key, other.value.At)
		}
	}
	return nil
}

// checkSweptOnce refuses a setting at which two axes give one key, as a section's axis and that of a key within it can.
func checkSweptOnce(setting Setting) error {
	for i, choice := range setting {
		for _, earlier := range setting[:i] {
			for _, a := range choice.changes {
				for _, other := range earlier.changes {
					if a.key == other.key && a.value.Kind != config.Map && other.value.Kind != config.Map {
						return a.value.At.Errorf(a.key, alsoSwept, other.value.At)
					}
				}
			}
		}
	}
	return nil
}

const alsoSwept = "also swept at %s; a key can be on one axis only"

// ownAssignments returns what an experiment or a baseline says of the things that can be swept.
// Wherever its `set` is written, that comes last.
func ownAssignments(written *config.Node) (all []assignment, err error) {
	for _, key := range slices.Concat(programKeys, []string{"vars", "offload", "set"}) {
		node := written.Get(key)
		switch {
		case node == nil:
			continue
		case key == "args" && node.Kind == config.Empty:
			node = &config.Node{Kind: config.List, At: node.At}
		case key == "set" && node.Kind != config.Map:
			return nil, node.At.Errorf(key, "expected a mapping, such as {core.clock: 900MHz}, but found %s", node.Kind)
		case node.Kind == config.Empty, (key == "set" || key == "vars") && len(node.Children) == 0:
			continue
		case key == "set":
			key = ""
		}
		more, err := assignmentsOf(key, node)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

// Overrides returns the swept keys on which a baseline has the last word, so that it does not run with their values.
func (e *Experiment) Overrides(baseline *Role) []string {
	own := append([]assignment{withoutOffloads}, baseline.changes...)
	return slices.DeleteFunc(e.sweptKeys(), func(key string) bool {
		return !slices.ContainsFunc(own, func(a assignment) bool { return a.key == key || a.holds(assignment{key: key}) })
	})
}
