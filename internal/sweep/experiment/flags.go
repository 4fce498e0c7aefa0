package experiment

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/config"
)

// Flags are the changes that a command line makes to an experiment.
type Flags struct {
	Set    []string // KEY=VALUE
	Axes   []string // KEY=A,B,C
	Search []string // KEY, or KEY=SPEEDUP
	Seeds  *int
}

// Words returns the flags as a command line has them.
func (f Flags) Words() []string {
	var words []string
	for _, flag := range []struct {
		name   string
		values []string
	}{{"--set", f.Set}, {"--axis", f.Axes}, {"--search", f.Search}} {
		for _, value := range flag.values {
			words = append(words, flag.name, value)
		}
	}
	if f.Seeds != nil {
		words = append(words, "--seeds", strconv.Itoa(*f.Seeds))
	}
	return words
}

// Narrow reports whether the flags may have taken away points that the file speaks of.
func (f Flags) Narrow() bool { return len(f.Set)+len(f.Axes) > 0 }

// fromFlag reports whether a value was given on the command line, so that a path in it starts at the working folder.
func fromFlag(node *config.Node) bool { return node.At.Line == 0 }

// splitSet merges into the file's tree the flags that name keys of its own, such as max_instructions.
// It returns the others, each under its key.
func (f Flags) splitSet(tree *config.Node) (pins []*config.Node, merged *config.Node, err error) {
	settings, err := config.ParseSettings(f.Set)
	if err != nil {
		return nil, nil, err
	}
	if f.Seeds != nil {
		settings = append(settings, config.Setting{Key: "seeds", Value: strconv.Itoa(*f.Seeds), Origin: "--seeds"})
	}
	for _, setting := range settings {
		value, err := config.ParseValue(setting.Origin, setting.Value)
		if err != nil {
			return nil, nil, err
		}
		head, _, _ := strings.Cut(setting.Key, ".")
		_, unknown := config.For[File]().Lookup(head)
		if unknown != nil || head == "offload" || head == "vars" || !isMachineKey(head) || tree.Get("sweep").Get(setting.Key) != nil {
			pins = append(pins, value.Under(setting.Key).Children[0])
			continue
		}
		change, err := config.For[File]().Normalize(value.Under(setting.Key), "", 2)
		if err != nil {
			return nil, nil, err
		}
		change.At = tree.At
		tree = config.Merge(tree, change)
	}
	return pins, tree, nil
}

func (e *Experiment) applyFlags(flags Flags, pins []*config.Node) error {
	for _, flag := range flags.Axes {
		if err := e.applyAxis(flag); err != nil {
			return err
		}
	}
	for _, pin := range pins {
		if err := e.applySet(pin.Key, pin); err != nil {
			return err
		}
	}
	for _, flag := range flags.Search {
		key, target, given := strings.Cut(flag, "=")
		if !given {
			target = "1"
		}
		at := config.Place{Source: "--search"}
		speedup, err := config.Number(false).Parse(target)
		if err != nil || speedup.Number <= 0 {
			return at.Errorf(key, "write KEY for its break-even value, or KEY=SPEEDUP with a speed-up above 0")
		}
		e.file.Search = append(e.file.Search, searchFile{Axis: key, Speedup: []float64{speedup.Number}, Source: &config.Node{At: at}})
	}
	return nil
}

func (e *Experiment) applyAxis(flag string) error {
	key, list, ok := strings.Cut(flag, "=")
	if key, list = strings.TrimSpace(key), strings.TrimSpace(list); !ok || key == "" {
		return fmt.Errorf("--axis %s: write KEY=A,B,C, as in --axis l1d.size=16KiB,32KiB", config.Abridge(flag))
	}
	values, err := config.ParseValue("--axis", "["+list+"]")
	if err != nil {
		return err
	}
	if len(values.Children) == 1 && (isRange(values.Children[0]) || values.Children[0].Kind == config.List && key != "args") {
		values = values.Children[0]
	}
	i, settings := e.axisOf(key), countValues(key, values)
	for j, axis := range e.Axes {
		if j != i {
			settings *= float64(len(axis.Choices))
		}
	}
	if err := e.checkSize(settings, values.At); err != nil {
		return err
	}
	if i >= 0 {
		return e.replaceValues(i, key, values)
	}
	return e.readAxis(key, values)
}

// replaceValues gives an axis other values. Of a group's, it can only pick some.
func (e *Experiment) replaceValues(i int, key string, values *config.Node) (err error) {
	axis := e.Axes[i]
	if !axis.group {
		e.Axes[i], err = plainAxis(key, values)
		return err
	}
	items, err := valuesOf(key, values)
	if err != nil {
		return err
	}
	wanted := make([]string, len(items))
	for j, item := range items {
		if wanted[j], err = e.sweptValue(key, item); err != nil {
			return fmt.Errorf("%w (it moves together with other keys, so only those can be picked)", err)
		}
	}
	axis.Choices = slices.DeleteFunc(axis.Choices, func(c Choice) bool { return !slices.Contains(wanted, axis.valueOf(&c, key).Text) })
	return nil
}

// applySet pins the axis that sweeps a key, and otherwise fixes the key for every point.
func (e *Experiment) applySet(key string, value *config.Node) error {
	if i := e.axisOf(key); i >= 0 && e.Axes[i].Key == key {
		err := e.replaceValues(i, key, &config.Node{Kind: config.List, Children: []*config.Node{value}, At: value.At})
		if err == nil {
			e.Axes[i].pinned = true
		}
		return err
	}
	if value.Kind == config.Map && len(value.Children) > 0 {
		for _, child := range value.Children {
			if err := e.applySet(key+"."+child.Key, child); err != nil {
				return err
			}
		}
		return nil
	}
	shown, normal, err := check(key, value)
	if err != nil {
		return err
	}
	e.flagged = append(e.flagged, assignment{key, normal})
	for _, axis := range e.Axes {
		for _, choice := range axis.Choices {
			for i, change := range choice.changes {
				switch {
				case strings.HasPrefix(change.key, key+".") && normal.Kind != config.Map:
					return value.At.Errorf(key, "the axis %s would bring it back; remove that axis from the file", axis.Key)
				case change.key == key && !axis.group:
					return value.At.Errorf(key, "the axis %s sets it; pin that axis instead", axis.Key)
				case change.key == key:
					choice.changes[i].value = normal
				}
			}
			if slices.Contains(axis.With, key) {
				choice.with[key] = shown
			}
		}
	}
	return nil
}
