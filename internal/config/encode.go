package config

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
)

// Encode returns every key of a struct that applies, in canonical form and order. Decoding it gives the struct again.
func Encode[T any](value *T) *Node { return encode(For[T](), reflect.ValueOf(value)) }

// encode returns nil for an optional key that is absent.
func encode(f *Field, value reflect.Value) *Node {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	if !value.IsValid() || value.Kind() == reflect.Map && value.Len() == 0 {
		if f.fallback != nil && f.Shape != Section {
			return &Node{Text: "none", Quoted: true}
		}
		return nil
	}
	node := &Node{Kind: Map}
	add := func(key string, child *Node) {
		if child != nil {
			child.Key = key
			node.Children = append(node.Children, child)
		}
	}
	switch {
	case f.Shape == Leaf:
		return &Node{Text: f.format(value), Quoted: f.isText()}
	case f.Shape == Repeated:
		node.Kind = List
		for i := range value.Len() {
			add("", encode(f.Element, value.Index(i)))
		}
	case value.Kind() == reflect.Map:
		names := value.MapKeys()
		slices.SortFunc(names, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, name := range names {
			// A library's caller may have put in a unit that it never registered.
			field := f.child(name.String())
			if field == nil {
				field = describe(name.String(), value.MapIndex(name).Elem().Type(), "")
			}
			add(name.String(), encode(field, value.MapIndex(name)))
		}
	default:
		for _, child := range f.Fields {
			add(child.Name, encode(child, value.FieldByIndex(child.index)))
		}
		node.Children = slices.DeleteFunc(slices.Clone(node.Children), func(child *Node) bool {
			field := f.child(child.Key)
			applies, _ := field.when.holds(f, node)
			return !applies || child.Kind == Map && len(child.Children) == 0 && !field.optional
		})
	}
	return node
}

func (f *Field) format(value reflect.Value) string {
	switch {
	case value.CanInt():
		return f.scalar.(*quantity).value(value.Int()).Text
	case value.CanUint():
		return strconv.FormatUint(value.Uint(), 10)
	case value.CanFloat():
		return fractionValue(value.Float()).Text
	case value.Kind() == reflect.Bool:
		return strconv.FormatBool(value.Bool())
	}
	return value.String()
}
