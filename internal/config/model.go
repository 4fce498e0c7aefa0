package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/model"
)

// A modelUnit is made from C or Verilog. Any name under `units` that is not registered is one.
type modelUnit interface {
	units.Unit
	Load(memo *sync.Map, core event.Clock) error
	Inert() map[string]string
}

// A fileName is a struct that a single value fills with the name of a file.
type fileName interface {
	SetPaths(written, host string)
	Paths() (written, host string)
}

func isFileName(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[fileName]())
}

// setFileName starts a relative path at the folder of the file that wrote it, or for a flag at the current one.
func setFileName(out fileName, node *Node) error {
	host := filepath.FromSlash(node.Text)
	if !filepath.IsAbs(host) {
		host = filepath.Join(filepath.Dir(node.At.Source), host)
	}
	host, err := filepath.Abs(host)
	out.SetPaths(node.Text, host)
	return err
}

func describeModel() *Field {
	f := describe("NAME", reflect.TypeOf(model.New()), "")
	f.model, f.help = true, "A unit made from C or Verilog, under a name of your choice."
	return f
}

var modelName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]*$`)

// unknownUnit is the error for a name under `units` that has no model.
func unknownUnit(path string) error {
	parent, name, _ := strings.Cut(path, ".")
	if nearest := suggest.Nearest(name, units.Names()); len(nearest) > 0 {
		return fmt.Errorf("unknown key; did you mean %s?", join(parent, nearest[0]))
	}
	return fmt.Errorf("unknown unit; this build has %s, and any other needs a `model` (docs/units.md shows how to add one)", strings.Join(units.Names(), ", "))
}

// misspellsUnit reports whether a key that a model lacks was more likely meant for a unit in Go with a near name.
func misspellsUnit(root *Field, path, key string, nearAModelsKey bool) bool {
	parent, name, _ := strings.Cut(path, ".")
	return slices.ContainsFunc(suggest.Nearest(name, units.Names()), func(unit string) bool {
		section, err := root.Lookup(join(parent, unit))
		return !nearAModelsKey || err == nil && section.child(key) != nil
	})
}

// unknownInModel is for a key that a model does not have, which may be one of a Go unit that this build lacks.
func (f *Field) unknownInModel(path, name string, keys []string) error {
	if f.child("instructions").Element.child(name) != nil {
		return fmt.Errorf("unknown key here; did you mean %s.instructions.NAME.%s?", path, name)
	}
	return fmt.Errorf("%w; with one, the keys are %s", unknownUnit(path), strings.Join(keys, ", "))
}

// decodeModel fills in a model's keys, and has its tools read it.
func (d *decoder) decodeModel(f *Field, node *Node, path string) (modelUnit, error) {
	if node.Get("model") == nil {
		return nil, newest(node).At.Errorf(path, "%w", unknownUnit(path))
	}
	if !modelName.MatchString(node.Key) {
		return nil, node.At.Errorf(path, "a unit's name is letters, digits and underscores, and begins with a letter")
	}
	unit := model.New().(modelUnit)
	if err := d.decode(f, node, node, reflect.ValueOf(unit), path); err != nil {
		return nil, err
	}
	clock, err := coreClock(d.root)
	if err == nil {
		err = unit.Load(d.models, clock)
	}
	if err == nil && unit.Settings().Enabled {
		err = checkEncodings(unit)
	}
	if err != nil {
		return nil, locate(err, f, node, path)
	}
	if _, err := attach.New(map[string]units.Unit{node.Key: unit}); err != nil {
		return nil, node.At.Errorf("", "%w", err)
	}
	return unit, nil
}

func coreClock(machine *Node) (event.Clock, error) {
	clock := machine.Get("core").Get("clock")
	if clock == nil {
		return event.Clock{}, errors.New("a time needs core.clock; give that too")
	}
	hertz, err := frequency.parse(clock.Text)
	return event.Hertz(hertz.whole).Clock(), err
}

func checkEncodings(unit units.Unit) error {
	var hardware units.Hardware
	unit.Build(&hardware)
	for _, in := range hardware.Instructions {
		if _, err := attach.ParseEncoding(&in, unit.Settings().Opcode); err != nil {
			return fmt.Errorf("instructions.%s.encoding: %w", in.Name, err)
		}
	}
	return nil
}

// modelDependents returns the keys that a machine's models give no effect.
func (d *Description[M]) modelDependents() (found []Dependent) {
	listed := d.tree.Get("units")
	if listed == nil {
		return nil
	}
	for _, node := range listed.Children {
		if node.Get("model") == nil {
			continue
		}
		path := join("units", node.Key)
		unit, err := (&decoder{root: d.tree, models: d.models}).decodeModel(describeModel(), node, path)
		if err != nil {
			continue
		}
		for _, key := range slices.Sorted(maps.Keys(unit.Inert())) {
			if given := d.Given(join(path, key)); given != nil {
				found = append(found, Dependent{join(path, key), given.At.String(), unit.Inert()[key], true})
			}
		}
	}
	return found
}
