package config

import (
	"fmt"
	"math"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

// Parse checks a value of a Leaf.
func (f *Field) Parse(text string) (Value, error) {
	f = f.Reading(text)
	value, err := f.scalar.parse(text)
	switch {
	case err != nil:
		return value, err
	case f.min != nil && value.Number < f.min.Number:
		return value, fmt.Errorf("%s is too small; it must be at least %s", Abridge(text), f.min.Text)
	case f.max != nil && value.Number > f.max.Number:
		return value, fmt.Errorf("%s is too large; the limit is %s", Abridge(text), f.max.Text)
	case f.enum == nil:
		return value, nil
	}
	for _, allowed := range f.enum {
		if strings.EqualFold(allowed, strings.TrimSpace(value.Text)) {
			value.Text = allowed
			return value, nil
		}
	}
	hint := "choose from " + strings.Join(f.enum, ", ")
	if nearest := suggest.Nearest(text, f.enum); len(nearest) > 0 && !value.Numeric {
		hint += "; did you mean " + nearest[0] + "?"
	}
	return value, fmt.Errorf("%q is not allowed; %s", Abridge(text), hint)
}

// IsDefault reports whether a normalized value is the one that a Leaf has if none is given.
func (f *Field) IsDefault(value *Node) bool {
	return f.Shape == Leaf && f.fallback != nil && f.fallback.Text == value.Text
}

// Amount reads a number in the units of a numeric Leaf, whatever its bounds: a step between two values, say.
func (f *Field) Amount(text string) (float64, error) {
	value, err := f.scalar.parse(text)
	return value.Number, err
}

// Numeric reports whether the key holds a number.
func (f *Field) Numeric() bool { return f.Whole() || f.scalar == fraction{} }

// Untyped reports whether the key holds text that may be a number. Nothing then says which numbers it takes.
func (f *Field) Untyped() bool { return f.untyped }

// Whole reports whether the key holds a whole number of its base unit.
func (f *Field) Whole() bool {
	_, ok := f.scalar.(*quantity)
	return ok
}

// Unit returns the base unit of a numeric key: "cycles", "bytes", "ps", "Hz" or none.
func (f *Field) Unit() string {
	if q, ok := f.scalar.(*quantity); ok {
		return q.base
	}
	return ""
}

// Bounds returns the least and the greatest number that the key takes.
func (f *Field) Bounds() (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	if f.min != nil {
		low = f.min.Number
	}
	if f.max != nil {
		high = f.max.Number
	}
	return low, high
}

// Nearest returns the value of a numeric key that is closest to a number of base units. It checks no bounds.
func (f *Field) Nearest(number float64) Value {
	if q, ok := f.scalar.(*quantity); ok {
		return q.value(int64(math.Round(number)))
	}
	return fractionValue(number)
}

// Number returns a key that takes any number, or any whole number.
func Number(whole bool) *Field {
	if whole {
		return &Field{scalar: count}
	}
	return &Field{scalar: fraction{}}
}

// Size returns a key that takes any number of bytes.
func Size() *Field { return &Field{scalar: size, min: new(size.value(0))} }

// isText reports whether a Leaf's values are strings in JSON.
func (f *Field) isText() bool {
	q, ok := f.scalar.(*quantity)
	return ok && (q.multiples != nil || q == address) || f.scalar == text{} || f.scalar == argument{}
}

// expected says what the key takes.
func (f *Field) expected() string {
	switch {
	case f.enum != nil:
		return "one of " + strings.Join(f.enum, ", ")
	case f.word != "":
		return f.scalar.String() + ", or " + f.word
	case f.Shape == Leaf:
		return f.scalar.String()
	case f.Shape == Repeated && f.Element.Shape == Leaf:
		return f.Element.expected() + " or a list"
	case f.Shape == Repeated:
		return "a list"
	case f.Shape == Section && len(f.Fields) > 0:
		return "a mapping, such as {" + f.Fields[0].Name + ": ...}"
	}
	return "a mapping"
}
