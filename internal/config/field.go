package config

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/units"
)

// Shape is what a key holds.
type Shape uint8

// The shapes.
const (
	Leaf     Shape = iota // one value
	Section               // the keys in Fields
	Named                 // an Element under each name that the user chooses
	Repeated              // any number of Element
	Free                  // a *Node, which its owner reads
)

// Field is a key.
type Field struct {
	Name    string
	Shape   Shape
	Fields  []*Field
	Element *Field

	help      string
	optional  bool
	behaviour bool
	enum      []string
	min, max  *Value
	fallback  *Node
	when      *condition
	short     string
	word      string // stands for zero
	untyped   bool
	file      bool // it names one

	scalar  scalar
	index   []int  // of the Go field in its parent
	source  []int  // of a *Node field tagged "-", which receives the section as written
	unit    string // the registered unit that this section is
	model   bool   // this section is a unit from C or Verilog
	plugged bool   // Fields are the registered units, and Element is any other
}

var (
	nodeType  = reflect.TypeFor[*Node]()
	unitsType = reflect.TypeFor[map[string]units.Unit]()

	described sync.Map // of describedAs to *Field
)

type describedAs struct {
	goType reflect.Type
	units  int // the registry only grows
}

// For returns the keys of a struct. It panics if a tag is wrong, which no input can cause.
func For[T any]() *Field {
	return section(reflect.TypeFor[T]())
}

// section describes each struct once: many keys share a type, and every run of the tool pays for this.
func section(t reflect.Type) *Field {
	as := describedAs{t, len(units.Names())}
	field, ok := described.Load(as)
	if !ok {
		f := &Field{Name: t.Name(), Shape: Section}
		f.addFields(t, nil)
		field, _ = described.LoadOrStore(as, f)
	}
	return field.(*Field)
}

func describe(name string, t reflect.Type, tag reflect.StructTag) *Field {
	f := &Field{Name: name, help: tag.Get("help"), short: tag.Get("short"), behaviour: tag.Get("kind") == "behaviour"}
	if t.Kind() == reflect.Pointer {
		f.optional, t = true, t.Elem()
	}
	switch {
	case t == nodeType.Elem():
		f.Shape = Free
	case t == unitsType:
		f.Shape, f.plugged, f.optional, f.Element = Section, true, true, describeModel()
		for _, name := range units.Names() {
			unit, _ := units.New(name)
			child := describe(name, reflect.TypeOf(unit), "")
			child.unit, child.help = name, "The "+name+" unit, which exists only if the machine lists it."
			f.Fields = append(f.Fields, child)
		}
	case isFileName(t):
		f.scalar, f.file = text{}, true
	case t.Kind() == reflect.Struct:
		shared := section(t)
		f.Shape, f.Fields, f.source = Section, shared.Fields, shared.source
		f.word = tag.Get("or")
		if path := tag.Get("omit"); path != "" {
			f.omit(path)
		}
	case t.Kind() == reflect.Map && t.Key().Kind() == reflect.String:
		f.Shape, f.optional, f.Element = Named, true, describe("NAME", t.Elem(), "")
		f.Element.untyped = tag.Get("untyped") != ""
	case t.Kind() == reflect.Slice:
		f.Shape, f.optional = Repeated, true
		f.Element = describe(name, t.Elem(), reflect.StructTag(fmt.Sprintf("enum:%q short:%q min:%q max:%q", tag.Get("enum"), f.short, tag.Get("min"), tag.Get("max"))))
	default:
		f.describeLeaf(t, tag)
	}
	if text, ok := tag.Lookup("default"); ok {
		f.fallback = f.mustNormalize(text)
	}
	if text := tag.Get("when"); text != "" {
		f.when = parseCondition(text)
	}
	return f
}

// removable reports whether "none" takes the key away. A section with that word for zero must still be given.
func (f *Field) removable() bool { return f.optional || f.Shape == Section && f.word != "" }

// omit takes a key away from f, and from no other section of its type.
func (f *Field) omit(path string) {
	name, rest, nested := strings.Cut(path, ".")
	i := slices.Index(f.Fields, f.child(name))
	f.Fields = slices.Clone(f.Fields)
	if !nested {
		f.Fields = slices.Delete(f.Fields, i, i+1)
		return
	}
	f.Fields[i] = new(*f.Fields[i])
	f.Fields[i].omit(rest)
}

func (f *Field) addFields(t reflect.Type, index []int) {
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		at := slices.Concat(index, field.Index)
		switch {
		case options == "inline":
			first := len(f.Fields)
			f.addFields(field.Type, at)
			for _, lifted := range f.Fields[first:] {
				if text := field.Tag.Get("when"); text != "" && lifted.when == nil {
					lifted.when = parseCondition(text)
				}
			}
		case name == "-" && field.Type == nodeType:
			f.source = at
		case name == "-" || !field.IsExported():
		case name == "" || f.child(name) != nil:
			panic(fmt.Sprintf("config: %s.%s needs a yaml tag with a name of its own", t, field.Name))
		default:
			child := describe(name, field.Type, field.Tag)
			child.index = at
			f.Fields = append(f.Fields, child)
		}
	}
}

func (f *Field) describeLeaf(t reflect.Type, tag reflect.StructTag) {
	var ok bool
	if f.scalar, ok = scalarOf(t); !ok {
		panic(fmt.Sprintf("config: %s has the type %s, which YAML cannot fill", f.Name, t))
	}
	if tag.Get("argument") != "" {
		f.scalar = argument{}
	}
	bound := func(name string) *Value {
		if tag.Get(name) == "" {
			return nil
		}
		value, err := f.scalar.parse(tag.Get(name))
		if err != nil {
			panic(fmt.Sprintf("config: the %s of %s: %v", name, f.Name, err))
		}
		return &value
	}
	f.min, f.max, f.word = bound("min"), bound("max"), tag.Get("or")
	if text := tag.Get("enum"); text != "" {
		f.enum = strings.Split(text, ",")
	}
}

func (f *Field) mustNormalize(text string) *Node {
	node, err := ParseValue("", cmp.Or(text, `""`))
	if err == nil {
		node, err = f.Normalize(node, f.Name, 0)
	}
	if err != nil {
		panic(fmt.Sprintf("config: the default of %v", err))
	}
	return node
}

func (f *Field) child(name string) *Field {
	if f.Shape == Named {
		return f.Element
	}
	for _, child := range f.Fields {
		if child.Name == name {
			return child
		}
	}
	if f.plugged && name != "" {
		return f.Element
	}
	return nil
}

// Lookup returns the key at a dotted path, or an error that suggests the path that was meant.
func (f *Field) Lookup(path string) (*Field, error) {
	root, walked := f, ""
	for name := range strings.SplitSeq(path, ".") {
		child := f.child(name)
		if child == nil || name == "" {
			return nil, f.unknown(root, walked, name)
		}
		f, walked = child, join(walked, name)
	}
	return f, nil
}

// unknown explains that f, which is at the given path below root, has no such child.
func (f *Field) unknown(root *Field, path, name string) error {
	if f.Shape != Section {
		return fmt.Errorf("unknown key; %s takes %s", path, f.expected())
	}
	names := make([]string, len(f.Fields))
	for i, child := range f.Fields {
		names[i] = child.Name
	}
	nearest := suggest.Nearest(name, names)
	switch {
	case f.model && misspellsUnit(root, path, name, len(nearest) > 0):
		return unknownUnit(path)
	case f.unit != "" && name == "model":
		return fmt.Errorf("%s is a unit in Go; give yours another name, and set %s.enabled to false to free its opcode", f.unit, path)
	case len(nearest) > 0:
		return fmt.Errorf("unknown key; did you mean %s?", join(path, nearest[0]))
	}
	if f.model {
		return f.unknownInModel(path, name, names)
	}
	for _, scope := range []struct {
		field *Field
		path  string
	}{{f, path}, {root, ""}} {
		var elsewhere []string
		scope.field.walk(scope.path, func(path string, other *Field) {
			if other.Name == name {
				elsewhere = append(elsewhere, path)
			}
		})
		slices.SortStableFunc(elsewhere, func(a, b string) int { return strings.Count(a, ".") - strings.Count(b, ".") })
		if len(elsewhere) > 0 {
			return fmt.Errorf("unknown key here; did you mean %s?", strings.Join(elsewhere[:min(4, len(elsewhere))], " or "))
		}
	}
	return fmt.Errorf("unknown key; the keys here are %s", strings.Join(names, ", "))
}

// walk visits every key below f, parents first.
func (f *Field) walk(path string, visit func(path string, f *Field)) {
	switch f.Shape {
	case Named:
		f.Element.walk(join(path, f.Element.Name), visit)
	case Repeated:
		f.Element.walk(path+"[]", visit)
	}
	for _, child := range f.Fields {
		visit(join(path, child.Name), child)
		child.walk(join(path, child.Name), visit)
	}
	if f.plugged {
		visit(join(path, f.Element.Name), f.Element)
		f.Element.walk(join(path, f.Element.Name), visit)
	}
}

func join(path, name string) string {
	if path == "" {
		return name
	}
	return path + "." + name
}
