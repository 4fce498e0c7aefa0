// Package machinefile reads a machine's file with all that it extends, and lays settings over it.
// Its type parameter M is the struct whose fields are the machine's keys.
package machinefile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/config/keys"
	"github.com/cyclesweep/cyclesweep/internal/config/yamltree"
)

// A Description is a machine that settings can still change. It is never modified, so goroutines may share it.
type Description[M any] struct {
	tree     *yamltree.Node
	layers   int // files and sets of settings that the user has laid over the presets
	onPreset bool
	example  string // a preset, for messages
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
			return nil, fmt.Errorf("--set %s: write KEY=VALUE, as in --set l1d.size=64KiB", yamltree.Abridge(assignment))
		}
		settings[i] = Setting{key, strings.TrimSpace(value), "--set"}
	}
	return settings, nil
}

// With returns the description with the settings laid over it. Of two that name one key, the later wins.
func (d *Description[M]) With(settings ...Setting) (*Description[M], error) {
	next := &Description[M]{d.tree, d.layers + 1, d.onPreset, d.example}
	for _, setting := range settings {
		value, err := yamltree.ParseValue(setting.Origin, setting.Value)
		if err != nil {
			return nil, fmt.Errorf("%w (in the value of %s)", err, yamltree.Abridge(setting.Key))
		}
		change, err := keys.For[M]().Normalize(value.Under(setting.Key), "", next.layers)
		if err != nil {
			return nil, err
		}
		next.tree = keys.Merge(next.tree, change)
	}
	return next, nil
}

// Ignored is a key that the user gave although it does not apply to the machine, as memory.latency does not to DDR3.
// One that was only inherited, and that a later file or setting made pointless, is dropped without a word.
type Ignored struct {
	Key       string
	Origin    string
	Condition string // when it would apply
	fix       string
}

func (i Ignored) String() string {
	return fmt.Sprintf("%s: %s: it applies only when %s; %s, or remove it", i.Origin, i.Key, i.Condition, i.fix)
}

// Resolve checks the description as a whole and returns the machine.
func (d *Description[M]) Resolve() (*M, []Ignored, error) {
	machine, unused, err := keys.Decode[M](d.tree)
	if errors.Is(err, keys.ErrMissing) && !d.onPreset {
		err = fmt.Errorf("%w Or take every key that you leave out from a preset, with `extends: %s`", err, d.example)
	}
	var ignored []Ignored
	for _, key := range unused {
		ignored = append(ignored, Ignored{key.Key, key.At.String(), key.Condition, key.Fix})
	}
	return machine, ignored, err
}

// Given returns what the user, and not a preset, wrote for a dotted key or below it, or nil.
func (d *Description[M]) Given(key string) (given *yamltree.Node) {
	node := d.tree
	for name := range strings.SplitSeq(key, ".") {
		node = node.Get(name)
	}
	if node != nil {
		keys.Leaves(node, key, func(_ string, leaf *yamltree.Node) {
			if leaf.Layer > 0 {
				given = leaf
			}
		})
	}
	return given
}

// Load reads a preset or a file and applies the arguments of --set. A key that does not apply is an error.
func Load[M any](presets Presets, nameOrFile string, set []string) (*M, *Description[M], error) {
	description, err := Open[M](presets, nameOrFile)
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
	if err == nil && len(ignored) > 0 {
		return nil, nil, errors.New(ignored[0].String())
	}
	return machine, description, err
}
