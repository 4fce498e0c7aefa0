package config

import (
	"errors"
	"fmt"
	"strings"
	"sync"
)

// A Description is a machine that settings can still change. It is never modified, so goroutines may share it.
type Description[M any] struct {
	tree     *Node
	layers   int // files and sets of settings that the user has laid over the presets
	onPreset bool
	example  string // a preset, for messages
	undone   []undoneKey
	// models holds what tools have made of units' sources, for all that derive from one Open.
	models *sync.Map
}

// A Setting gives a value to one dotted key.
type Setting struct {
	Key    string
	Value  string // in YAML: 32KiB, none or {model: fixed, latency: 20}
	Origin string // where it was written, for messages
}

// ParseSettings reads the arguments of --set.
func ParseSettings(assignments []string) ([]Setting, error) {
	settings := make([]Setting, len(assignments))
	for i, assignment := range assignments {
		key, value, ok := strings.Cut(assignment, "=")
		if key = strings.TrimSpace(key); !ok || key == "" {
			return nil, fmt.Errorf("--set %s: write KEY=VALUE, as in --set l1d.size=64KiB", Abridge(assignment))
		}
		settings[i] = Setting{key, strings.TrimSpace(value), "--set"}
	}
	return settings, nil
}

// With returns the description with the settings laid over it. Of two that name one key, the later wins.
func (d *Description[M]) With(settings ...Setting) (*Description[M], error) {
	next := new(*d)
	next.layers++
	for _, setting := range settings {
		value, err := ParseValue(setting.Origin, setting.Value)
		if err != nil {
			return nil, fmt.Errorf("%w (in the value of %s)", err, Abridge(setting.Key))
		}
		change, err := For[M]().Normalize(value.Under(setting.Key), "", next.layers)
		if err != nil {
			return nil, err
		}
		next.tree = Merge(next.tree, change)
	}
	return next, nil
}

// Resolve checks the description as a whole and returns the machine.
func (d *Description[M]) Resolve() (*M, []Ignored, error) {
	machine, ignored, err := decodeAll[M](d.tree, d.models)
	if errors.Is(err, ErrMissing) && !d.onPreset {
		err = fmt.Errorf("%w Or take every key that you leave out from a preset, with `extends: %s`", err, d.example)
	}
	return machine, ignored, err
}

// Given returns what the user, and not a preset, wrote for a dotted key or below it, or nil.
func (d *Description[M]) Given(key string) (given *Node) {
	node := d.tree
	for name := range strings.SplitSeq(key, ".") {
		node = node.Get(name)
	}
	if node != nil {
		Leaves(node, key, func(_ string, leaf *Node) {
			if leaf.Layer > 0 {
				given = leaf
			}
		})
	}
	return given
}

// Load reads a preset or a file and applies the arguments of --set. A key that does not apply is an error,
// and one that applies to no effect gets a warning.
func (p Presets[M]) Load(nameOrFile string, set []string) (machine *M, warnings []string, err error) {
	description, err := p.Open(nameOrFile)
	if err != nil {
		return nil, nil, err
	}
	settings, err := ParseSettings(set)
	if err != nil {
		return nil, nil, err
	}
	if description, err = description.With(settings...); err != nil {
		return nil, nil, err
	}
	machine, ignored, err := description.Resolve()
	if err != nil {
		return nil, nil, err
	}
	if len(ignored) > 0 {
		return nil, nil, errors.New(ignored[0].String())
	}
	for _, key := range description.Dependents() {
		if key.Inert {
			warnings = append(warnings, key.Origin+": "+key.Warning())
		}
	}
	return machine, warnings, nil
}
