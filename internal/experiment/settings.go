package experiment

import (
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/keys"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/internal/yamltree"
)

// A Setting is a choice on each axis.
type Setting []*Choice

// An exclusion matches a setting in which each of its keys has one of the values listed.
type exclusion map[string][]string

// Combinations returns, for each setting that is not excluded, an index into each axis's choices. The last axis varies fastest.
func (e *Experiment) Combinations() ([][]int, error) {
	var all [][]int
	indices := make([]int, len(e.Axes))
	for axis := 0; axis >= 0; {
		if setting := e.Setting(indices); !e.Excluded(setting) {
			all = append(all, slices.Clone(indices))
		}
		for axis = len(indices) - 1; axis >= 0; axis-- {
			if indices[axis]++; indices[axis] < len(e.Axes[axis].Choices) {
				break
			}
			indices[axis] = 0
		}
	}
	if len(all) == 0 {
		return nil, e.Errorf("exclude", "it leaves no setting to run; remove an exclusion")
	}
	return all, nil
}

// Setting returns the choices at those indices.
func (e *Experiment) Setting(indices []int) Setting {
	setting := make(Setting, len(indices))
	for i, index := range indices {
		setting[i] = &e.Axes[i].Choices[index]
	}
	return setting
}

// Describe names a setting, as in "machine=minor, core.width=2". It leaves out an axis whose choice is nil.
func (e *Experiment) Describe(setting Setting) string {
	var parts []string
	for i, choice := range setting {
		if choice != nil {
			parts = append(parts, e.Axes[i].Key+"="+choice.Value.Text)
		}
	}
	return strings.Join(parts, ", ")
}

// Excluded reports whether the experiment leaves a setting out.
func (e *Experiment) Excluded(setting Setting) bool {
	return slices.ContainsFunc(e.exclusions, func(x exclusion) bool {
		for key, values := range x {
			i := e.axisOf(key)
			if !slices.Contains(values, e.Axes[i].valueOf(setting[i], key).Text) {
				return false
			}
		}
		return true
	})
}

func (e *Experiment) readExclusions() error {
	for _, node := range e.file.Exclude {
		if node.Kind != yamltree.Map || len(node.Children) == 0 {
			return node.At.Errorf("exclude", "expected a mapping from axes to values, such as {machine: cva6, core.width: 2}")
		}
		x := exclusion{}
		var err error
		keys.Leaves(node, "", func(key string, values *yamltree.Node) {
			for _, item := range values.Items() {
				if err == nil {
					var value string
					value, err = e.sweptValue(key, item)
					x[key] = append(x[key], value)
				}
			}
		})
		if err != nil {
			return err
		}
		e.exclusions = append(e.exclusions, x)
	}
	return nil
}

// sweptValue returns the canonical text of a value that an axis must have.
func (e *Experiment) sweptValue(key string, node *yamltree.Node) (string, error) {
	i := e.axisOf(key)
	if i < 0 {
		return "", node.At.Errorf(key, "it is not swept; %s", e.axisHint(key))
	}
	text := node.Text
	if value, _, err := check(key, node); err == nil {
		text = value.Text
	}
	var known []string
	for j := range e.Axes[i].Choices {
		if known = append(known, e.Axes[i].valueOf(&e.Axes[i].Choices[j], key).Text); known[j] == text {
			return text, nil
		}
	}
	return "", node.At.Errorf(key, "the axis has no value %q; it has %s", yamltree.Abridge(text), yamltree.Abridge(strings.Join(known, ", ")))
}

func (e *Experiment) axisHint(key string) string {
	var swept []string
	for _, axis := range e.Axes {
		swept = append(swept, axis.keys()...)
	}
	if len(swept) == 0 {
		return "add it under `sweep`"
	}
	return suggest.Hint(key, swept, "the axes are")
}
