package experiment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/config"
)

// An Axis is a swept key, or a group of keys that move together.
type Axis struct {
	Key     string   // the key; for a group, its name if its rows have names, and otherwise its first key
	With    []string // a group's other keys
	Choices []Choice
	Named   bool // Key is the name of a group

	group  bool
	pinned bool // by --set
	at     config.Place
}

// A Choice is one value of an axis.
type Choice struct {
	Value config.Value

	with    map[string]config.Value
	changes []assignment
}

// valueOf returns what the choice gives to the axis's key or to one that moves with it.
func (a *Axis) valueOf(choice *Choice, key string) config.Value {
	if key == a.Key {
		return choice.Value
	}
	return choice.with[key]
}

func (a *Axis) keys() []string { return append([]string{a.Key}, a.With...) }

// axisOf returns the index of the axis that sweeps the key, or -1.
func (e *Experiment) axisOf(key string) int {
	return slices.IndexFunc(e.Axes, func(a *Axis) bool { return slices.Contains(a.keys(), key) })
}

func (e *Experiment) readAxes() error {
	sweep := e.file.Sweep
	if sweep == nil {
		return nil
	}
	if sweep.Kind != config.Map {
		return sweep.At.Errorf("sweep", "expected a mapping, such as {l1d.size: [16KiB, 32KiB]}, but found %s", sweep.Kind)
	}
	settings := 1.0
	for _, node := range sweep.Children {
		settings *= countValues(node.Key, node)
	}
	if err := e.checkSize(settings, sweep.At); err != nil {
		return err
	}
	for _, node := range sweep.Children {
		if err := e.readAxis(node.Key, node); err != nil {
			return err
		}
	}
	return nil
}

// holdsKeys reports whether a key is a section, so that a mapping under it is further axes.
func holdsKeys(key string) bool {
	field, err := fieldOf(key)
	return key == "vars" || err == nil && (field.Shape == config.Section || field.Shape == config.Named)
}

func (e *Experiment) readAxis(key string, node *config.Node) error {
	field, unknown := fieldOf(key)
	nested := holdsKeys(key)
	// A group may have the name of a machine's key that takes one value, such as platform: a mapping is no value of that key.
	grouped := unknown == nil && field.Shape == config.Leaf && isMachineKey(key) && !strings.Contains(key, ".") &&
		(node.Kind == config.Map && !isRange(node) || node.Kind == config.List && len(node.Children) > 0 && node.Children[0].Kind == config.Map)
	var axis *Axis
	var err error
	switch {
	case nested && node.Kind == config.Map && len(node.Children) > 0:
		for _, child := range node.Children {
			if err := e.readAxis(key+"."+child.Key, child); err != nil {
				return err
			}
		}
		return nil
	case unknown == nil && !grouped && (!nested || !hasNamedRows(node)):
		axis, err = plainAxis(key, node)
	case !strings.Contains(key, ".") && node.Kind == config.Map && !isRange(node):
		axis, err = columnsAxis(key, node)
	case !strings.Contains(key, ".") && len(node.Children) > 0 && node.Children[0].Kind == config.Map:
		axis, err = rowsAxis(key, node)
	default:
		return node.At.Errorf(key, "%w", unknown)
	}
	if err != nil {
		return err
	}
	return e.addAxis(axis)
}

func (e *Experiment) addAxis(axis *Axis) error {
	for _, other := range e.Axes {
		for _, key := range axis.keys() {
			if slices.Contains(other.keys(), key) {
				return axis.at.Errorf(key, alsoSwept, other.at)
			}
		}
	}
	e.Axes = append(e.Axes, axis)
	return nil
}

func plainAxis(key string, node *config.Node) (*Axis, error) {
	items, err := valuesOf(key, node)
	if err != nil {
		return nil, err
	}
	axis := &Axis{Key: key, at: node.At, Choices: make([]Choice, len(items))}
	for i, item := range items {
		if axis.Choices[i], err = choose(key, item); err != nil {
			return nil, err
		}
	}
	return axis, axis.checkValues()
}

func choose(key string, node *config.Node) (Choice, error) {
	value, normal, err := check(key, node)
	if err != nil {
		return Choice{}, err
	}
	choice := Choice{Value: value, changes: []assignment{{key, normal}}}
	if normal.Kind == config.Map {
		choice.changes, err = assignmentsOf(key, normal)
	}
	return choice, err
}

// valuesOf expands a list, a range or a single value.
func valuesOf(key string, node *config.Node) ([]*config.Node, error) {
	switch {
	case node.Kind == config.Map && len(node.Children) > 0:
		return expandRange(key, node)
	case node.Kind == config.Empty || len(node.Items()) == 0:
		return nil, node.At.Errorf(key, "the axis has no values; list some, as in [1, 2, 4], or remove it")
	case node.Kind == config.Scalar && !node.Quoted && strings.Contains(node.Text, ","):
		return nil, node.At.Errorf(key, "put brackets around a list, as in [%s], or quotes around one value", config.Abridge(node.Text))
	}
	return node.Items(), nil
}

const mixedUnits = "it mixes cycles and times; keep to one of the two"

// unit returns that of a key's numbers, and whether they all have it.
func (a *Axis) unit(key string) (unit string, same bool) {
	for i := range a.Choices {
		next := a.valueOf(&a.Choices[i], key).Unit
		if unit = cmp.Or(unit, next); next != "" && next != unit {
			return unit, false
		}
	}
	return unit, true
}

func (a *Axis) checkValues() error {
	for _, key := range a.keys() {
		if _, same := a.unit(key); !same {
			return a.at.Errorf(key, "%s", mixedUnits)
		}
	}
	seen := make(map[string]bool, len(a.Choices))
	for _, choice := range a.Choices {
		if seen[choice.Value.Text] {
			fix := "remove one"
			if a.group {
				fix = "give each row a `name` of its own"
			}
			return a.at.Errorf(a.Key, "the axis has %q twice; %s", config.Abridge(choice.Value.Text), fix)
		}
		seen[choice.Value.Text] = true
	}
	return nil
}

// A Column is one key of an axis, with its value at each choice.
type Column struct {
	Key, Unit string
	Values    []config.Value
	Workloads bool // its values are different programs or inputs
}

// Columns returns the axis's own key, and then those that move with it.
func (a *Axis) Columns() (columns []Column) {
	for _, key := range a.keys() {
		column := Column{Key: key, Workloads: key != "machine" && !isMachineKey(key)}
		column.Unit, _ = a.unit(key)
		for i := range a.Choices {
			column.Values = append(column.Values, a.valueOf(&a.Choices[i], key))
		}
		columns = append(columns, column)
	}
	if a.Named {
		columns[0].Workloads = len(a.With) > 0 && !slices.ContainsFunc(columns[1:], func(c Column) bool { return !c.Workloads })
	}
	return columns
}

// Errorf returns an error about the axis, with its file and line.
func (a *Axis) Errorf(format string, args ...any) error { return a.at.Errorf(a.Key, format, args...) }
