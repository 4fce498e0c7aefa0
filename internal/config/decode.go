package config

import (
	"errors"
	"reflect"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/units"
)

// ErrMissing is the error for a required key that has no value.
var ErrMissing = errors.New("missing")

// Ignored is a key that a user gave although it does not apply, as memory.latency does not to DDR3.
type Ignored struct {
	Key       string
	At        Place
	Condition string // when it would apply: "memory.model is fixed"
	fix       string
}

func (i Ignored) String() string {
	return i.At.Errorf(i.Key, "it applies only when %s; %s, or remove it", i.Condition, i.fix).Error()
}

// Decode fills a struct from a normalized tree. A key that does not apply is left at zero. It is returned
// unless it was inherited: from layer zero, or from a layer below the one that made it not apply.
func Decode[T any](node *Node) (*T, []Ignored, error) { return decodeAll[T](node, new(sync.Map)) }

func decodeAll[T any](node *Node, models *sync.Map) (*T, []Ignored, error) {
	d := decoder{root: node, models: models}
	out := new(T)
	if err := d.decode(For[T](), node, node, reflect.ValueOf(out).Elem(), ""); err != nil {
		return nil, nil, err
	}
	return out, d.ignored, nil
}

type decoder struct {
	root    *Node
	ignored []Ignored
	models  *sync.Map
}

// decode fills out from node, which is nil if nothing was given. Its parent is the nearest section that was.
func (d *decoder) decode(f *Field, node, parent *Node, out reflect.Value, path string) error {
	given := node != nil
	if given || f.Shape != Section || !f.optional {
		node = Merge(f.fallback, node)
	}
	switch {
	case node == nil && f.optional, node != nil && node.Kind == Empty:
		return nil
	case node == nil && f.Shape == Leaf:
		return newest(parent).At.Errorf(path, "%w; give it %s. %s", ErrMissing, f.expected(), f.help)
	case f.Shape == Free:
		out.Set(reflect.ValueOf(node))
		return nil
	case out.Kind() == reflect.Pointer:
		if out.IsNil() {
			out.Set(reflect.New(out.Type().Elem()))
		}
		out = out.Elem()
	}
	if given {
		parent = node
	}
	switch {
	case f.Shape == Leaf:
		return d.decodeLeaf(f, node, out, path)
	case f.Shape == Section && !f.plugged:
		return d.decodeSection(f, node, parent, out, path)
	}
	return d.decodeElements(f, node, out, path)
}

func (d *decoder) decodeSection(f *Field, node, parent *Node, out reflect.Value, path string) error {
	for _, child := range f.Fields {
		given, childPath := node.Get(child.Name), join(path, child.Name)
		applies, decider := child.when.holds(f, node)
		if applies {
			if err := d.decode(child, given, parent, out.FieldByIndex(child.index), childPath); err != nil {
				return err
			}
		} else if given != nil {
			Leaves(given, childPath, func(key string, leaf *Node) {
				if leaf.Kind != Empty && leaf.Layer > 0 && (decider == nil || leaf.Layer >= decider.Layer) {
					d.ignored = append(d.ignored, Ignored{key, leaf.At, child.when.describe(path), child.when.fix(path)})
				}
			})
		}
	}
	if f.source != nil {
		out.FieldByIndex(f.source).Set(reflect.ValueOf(node))
	}
	if section, ok := out.Addr().Interface().(interface{ Validate() error }); ok {
		if err := section.Validate(); err != nil {
			return locate(err, f, parent, path)
		}
	}
	return nil
}

// decodeElements fills a slice, a map or the machine's units.
func (d *decoder) decodeElements(f *Field, node *Node, out reflect.Value, path string) error {
	for _, child := range node.Children {
		if child.Kind == Empty {
			continue
		}
		field, childPath, element := f.Element, path, reflect.New(out.Type().Elem()).Elem()
		if f.Shape != Repeated {
			field, childPath = f.child(child.Key), join(path, child.Key)
		}
		var err error
		if f.plugged {
			element, err = d.decodeUnit(field, child, childPath)
		} else {
			err = d.decode(field, child, node, element, childPath)
		}
		if err != nil {
			return err
		}
		if f.Shape == Repeated {
			out.Set(reflect.Append(out, element))
			continue
		}
		if out.IsNil() {
			out.Set(reflect.MakeMap(out.Type()))
		}
		out.SetMapIndex(reflect.ValueOf(child.Key).Convert(out.Type().Key()), element)
	}
	return nil
}

func (d *decoder) decodeUnit(f *Field, node *Node, path string) (reflect.Value, error) {
	if f.model {
		unit, err := d.decodeModel(f, node, path)
		return reflect.ValueOf(unit), err
	}
	unit, _ := units.New(f.unit)
	return reflect.ValueOf(unit), d.decode(f, node, node, reflect.ValueOf(unit), path)
}

func (d *decoder) decodeLeaf(f *Field, node *Node, out reflect.Value, path string) error {
	if f.file {
		return setFileName(out.Addr().Interface().(fileName), node)
	}
	reading := f.Reading(node.Text)
	value, err := reading.scalar.parse(node.Text)
	if err == nil && reading == latencyAsTime {
		value, err = inCycles(f, value, d.root, path)
	}
	switch {
	case err != nil:
		return node.At.Errorf(path, "%w", err)
	case out.CanInt() && !out.OverflowInt(value.whole):
		out.SetInt(value.whole)
	case out.CanUint() && value.whole >= 0 && !out.OverflowUint(uint64(value.whole)):
		out.SetUint(uint64(value.whole))
	case out.CanFloat():
		out.SetFloat(value.Number)
	case out.Kind() == reflect.Bool:
		out.SetBool(value.Text == "true")
	case out.Kind() == reflect.String:
		out.SetString(value.Text)
	default:
		return node.At.Errorf(path, "%s does not fit in %s", node.Text, out.Kind())
	}
	return nil
}

// locate says where a section's own check failed. The error may begin with a key of the section. If the user
// did not write that key, the place is that of the latest change, which is what made the two disagree.
func locate(err error, section *Field, node *Node, path string) error {
	at := newest(node)
	key, problem, ok := strings.Cut(err.Error(), ": ")
	if _, unknown := section.Lookup(key); !ok || unknown != nil {
		return at.At.Errorf(path, "%w", err)
	}
	for name := range strings.SplitSeq(key, ".") {
		node = node.Get(name)
	}
	if node != nil && newest(node).Layer > 0 {
		at = newest(node)
	}
	return at.At.Errorf(join(path, key), "%s", problem)
}

// newest returns a value from the highest layer below node, or node itself if a file wrote all of it at once.
func newest(node *Node) *Node {
	latest, mixed := node, false
	Leaves(node, "", func(_ string, leaf *Node) {
		mixed = mixed || leaf.Layer != node.Layer
		if leaf.Layer >= latest.Layer {
			latest = leaf
		}
	})
	if !mixed {
		return node
	}
	return latest
}
