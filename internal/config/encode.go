package config

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
)

// Encode returns every key of a struct that applies, in canonical form and order. Decoding it gives the struct again.
func Encode[T any](value *T) *Node { return encoder{}.encode(For[T](), reflect.ValueOf(value)) }

// EncodeFile is Encode with the absolute path of each file that a key names, so that it can be saved in any folder.
func EncodeFile[T any](value *T) *Node {
	return encoder{hostPaths: true}.encode(For[T](), reflect.ValueOf(value))
}

type encoder struct{ hostPaths bool }

// encode returns nil for an optional key that is absent.
func (e encoder) encode(f *Field, value reflect.Value) *Node {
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
	case f.file:
		written, host := value.Addr().Interface().(fileName).Paths()
		if e.hostPaths {
			written = filepath.ToSlash(host)
		}
		return &Node{Text: written, Quoted: true}
	case f.Shape == Section && f.word != "" && value.IsZero():
		return &Node{Text: f.word, Quoted: true}
	case f.Shape == Leaf:
		text := f.format(value)
		return &Node{Text: text, Quoted: f.Reading(text).isText()}
	case f.Shape == Repeated:
		node.Kind = List
		for i := range value.Len() {
			add("", e.encode(f.Element, value.Index(i)))
		}
	case value.Kind() == reflect.Map:
		names := value.MapKeys()
		slices.SortFunc(names, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
		for _, name := range names {
			field := f.child(name.String())
			if f.plugged && field == f.Element { // a model, or a unit that a library's caller never registered
				field = describe(name.String(), value.MapIndex(name).Elem().Type(), "")
			}
			add(name.String(), e.encode(field, value.MapIndex(name)))
		}
	default:
		for _, child := range f.Fields {
			add(child.Name, e.encode(child, value.FieldByIndex(child.index)))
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
	case f.word != "" && value.IsZero():
		return f.word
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
