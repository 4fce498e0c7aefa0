package unitstest

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
)

// A key is a field of a unit's own, or of a struct within it.
type key struct {
	path   string
	index  []int
	field  reflect.StructField
	timing bool
}

func keysOf(unit units.Unit) (keys []key) {
	var walk func(section reflect.Type, parent key)
	walk = func(section reflect.Type, parent key) {
		for i := range section.NumField() {
			field := section.Field(i)
			name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			if !field.IsExported() || name == "-" || field.Type == reflect.TypeFor[units.Common]() {
				continue
			}
			k := key{
				path: strings.Trim(parent.path+"."+name, "."), index: append(parent.index[:len(parent.index):len(parent.index)], i),
				field: field, timing: parent.timing && field.Tag.Get("kind") != "behaviour",
			}
			keys = append(keys, k)
			if field.Type.Kind() == reflect.Struct && field.Type != reflect.TypeFor[units.Physical]() {
				walk(field.Type, k)
			}
		}
	}
	walk(reflect.TypeOf(unit).Elem(), key{timing: true})
	return keys
}

func (k key) check(unit units.Unit) error {
	value := reflect.ValueOf(unit).Elem().FieldByIndex(k.index)
	isCost := k.field.Type == reflect.TypeFor[units.Operation]() || k.field.Type == reflect.TypeFor[units.Transfer]() ||
		k.field.Type == reflect.TypeFor[event.Cycles]()
	least, unbounded := strconv.ParseInt(k.field.Tag.Get("min"), 10, 64)
	switch {
	case k.field.Anonymous:
	case k.field.Tag.Get("yaml") == "" || k.field.Tag.Get("help") == "":
		return fmt.Errorf("the field %s needs a yaml tag and a help tag", k.field.Name)
	case isCost && k.field.Tag.Get("default") != "":
		return fmt.Errorf("%s: a cost may have no default: machines must state it", k.path)
	case value.CanInt() && unbounded == nil && value.Int() < least:
		return fmt.Errorf("%s: it is %d in the unit given, and must be at least %d", k.path, value.Int(), least)
	}
	return nil
}

// changed returns a copy of the unit with another value for the key, or nil if the key is not a whole number with room to grow.
func (k key) changed(unit units.Unit) units.Unit {
	other := clone(unit)
	value := reflect.ValueOf(other).Elem().FieldByIndex(k.index)
	if !value.CanInt() || k.field.Tag.Get("enum") != "" || k.field.Tag.Get("when") != "" {
		return nil
	}
	larger := 2*value.Int() + 5
	if most, err := strconv.ParseInt(k.field.Tag.Get("max"), 10, 64); err == nil {
		larger = min(larger, most)
	}
	if larger == value.Int() {
		return nil
	}
	value.SetInt(larger)
	if checked, ok := other.(interface{ Validate() error }); ok && checked.Validate() != nil {
		return nil
	}
	return other
}

func clone(unit units.Unit) units.Unit {
	other := reflect.New(reflect.TypeOf(unit).Elem())
	other.Elem().Set(reflect.ValueOf(unit).Elem())
	return other.Interface().(units.Unit)
}
