package experiment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// A Setting is a choice on each axis.
type Setting []*Choice

// A Filter picks settings by the values of some swept keys.
type Filter map[string][]string

// Combinations returns, for each setting that is not excluded, an index into each axis's choices. The last axis varies fastest.
func (e *Experiment) Combinations() ([][]int, error) {
	var all [][]int
	indices := make([]int, len(e.Axes))
	for axis := 0; axis >= 0; {
		if setting := e.Setting(indices); !e.Excluded(setting) {
			if err := checkSweptOnce(setting); err != nil {
				return nil, err
			}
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
	return slices.ContainsFunc(e.exclusions, func(f Filter) bool { return e.Matches(f, setting) })
}

// Matches reports whether each of a filter's keys has one of its values. An empty filter matches every setting.
func (e *Experiment) Matches(filter Filter, setting Setting) bool {
	for key, values := range filter {
		i := e.axisOf(key)
		if !slices.Contains(values, e.Axes[i].valueOf(setting[i], key).Text) {
			return false
		}
	}
	return true
}

// readFilters goes before the flags, which may take away values that the file's filters name.
func (e *Experiment) readFilters() error {
	for _, node := range e.file.Exclude {
		filter, err := e.readFilter("exclude", node)
		if err != nil {
			return err
		}
		e.exclusions = append(e.exclusions, filter)
	}
	for i, search := range e.file.Search {
		var err error
		if e.file.Search[i].filter, err = e.readFilter("search.where", search.Where); err != nil {
			return err
		}
	}
	return e.readPublished()
}

func (e *Experiment) readFilter(key string, node *config.Node) (filter Filter, err error) {
	if node == nil {
		return nil, nil
	}
	if node.Kind != config.Map || len(node.Children) == 0 {
		return nil, node.At.Errorf(key, "expected a mapping from axes to values, such as {machine: cva6, core.width: 2}")
	}
	filter = Filter{}
	var add func(key string, values *config.Node)
	add = func(key string, values *config.Node) {
		if values.Kind == config.Map && e.axisOf(key) < 0 && len(values.Children) > 0 {
			for _, child := range values.Children {
				add(key+"."+child.Key, child)
			}
			return
		}
		if len(values.Items()) == 0 {
			err = cmp.Or(err, values.At.Errorf(key, "the list is empty; name a value, or remove the key"))
		}
		for _, item := range values.Items() {
			value, problem := e.sweptValue(key, item)
			filter[key], err = append(filter[key], value), cmp.Or(err, problem)
		}
	}
	for _, child := range node.Children {
		add(child.Key, child)
	}
	return filter, err
}

// sweptValue returns the canonical text of a value that an axis must have.
func (e *Experiment) sweptValue(key string, node *config.Node) (string, error) {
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
	return "", node.At.Errorf(key, "the axis has no value %q; it has %s", config.Abridge(text), config.Abridge(strings.Join(known, ", ")))
}

func (e *Experiment) sweptKeys() (swept []string) {
	for _, axis := range e.Axes {
		swept = append(swept, axis.keys()...)
	}
	return swept
}

func (e *Experiment) axisHint(key string) string {
	swept := e.sweptKeys()
	if len(swept) == 0 {
		return "add it under `sweep`"
	}
	return suggest.Hint(key, swept, "the axes are")
}
