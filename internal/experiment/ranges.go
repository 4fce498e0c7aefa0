package experiment

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/keys"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/internal/yamltree"
)

var rangeKeys = []string{"from", "to", "step", "times"}

func isRange(node *yamltree.Node) bool { return node.Get("from") != nil || node.Get("to") != nil }

// numericField returns how the numbers of a key are read. A var holds whole numbers if all of these values are whole.
func numericField(key string, values ...string) (*keys.Field, bool) {
	if strings.HasPrefix(key, varsPrefix) {
		return keys.Number(!slices.ContainsFunc(values, func(value string) bool {
			_, err := keys.Number(true).Parse(value)
			return err != nil
		})), true
	}
	field, err := fieldOf(key)
	return field, err == nil && field.Numeric()
}

// expandRange reads {from, to, step} or {from, to, times}. The last value is the greatest that is not past `to`.
func expandRange(key string, node *yamltree.Node) ([]*yamltree.Node, error) {
	field, next, first, last, err := readRange(key, node)
	if err != nil {
		return nil, err
	}
	// Twelve digits make 0.1 + 0.2 come out as 0.3.
	valueAt := func(i int) float64 {
		if field.Whole() {
			return math.Round(next(first, i))
		}
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(next(first, i), 'g', 12, 64), 64)
		return rounded
	}
	if valueAt(MaxPoints) <= last {
		return nil, node.At.Errorf(key, "the range has more values than the limit of %d points; take larger steps, or use `search`", MaxPoints)
	}
	var values []*yamltree.Node
	for i := 0; valueAt(i) <= last; i++ {
		if i == 0 || valueAt(i) > valueAt(i-1) {
			values = append(values, &yamltree.Node{Text: field.Nearest(valueAt(i)).Text, At: node.At})
		}
	}
	return values, nil
}

// A progression returns the value so many steps after the first.
type progression func(first float64, steps int) float64

func readRange(key string, node *yamltree.Node) (field *keys.Field, next progression, first, last float64, err error) {
	fail := func(at *yamltree.Node, format string, args ...any) (*keys.Field, progression, float64, float64, error) {
		return nil, nil, 0, 0, at.At.Errorf(key, format, args...)
	}
	var amounts []string
	for _, child := range node.Children {
		if !slices.Contains(rangeKeys, child.Key) {
			return fail(child, "a range has no key %q; %s", yamltree.Abridge(child.Key), suggest.Hint(child.Key, rangeKeys, "its keys are"))
		}
		if child.Key != "times" {
			amounts = append(amounts, child.Text)
		}
	}
	field, numeric := numericField(key, amounts...)
	step, times := node.Get("step"), node.Get("times")
	switch {
	case !numeric:
		return fail(node, "only a number can have a range; list the values")
	case node.Get("from") == nil || node.Get("to") == nil || step != nil && times != nil:
		return fail(node, "a range is {from: A, to: B, step: S} or {from: A, to: B, times: T}")
	case step == nil && times == nil && field.Unit() != "" && field.Unit() != "cycles":
		return fail(node, "this range needs a `step` or a `times`")
	}
	numbers := map[string]float64{"step": 1}
	for _, child := range node.Children {
		var value keys.Value
		switch child.Key {
		case "times":
			value, err = keys.Number(false).Parse(child.Text)
		case "step":
			value.Number, err = field.Amount(child.Text)
		default:
			value, err = field.Parse(child.Text)
		}
		if err != nil {
			return fail(child, "%s: %w", child.Key, err)
		}
		numbers[child.Key] = value.Number
	}
	first, last = numbers["from"], numbers["to"]
	switch {
	case first > last:
		return fail(node, "`from` is greater than `to`; swap them")
	case times == nil && numbers["step"] <= 0:
		return fail(step, "`step` must be more than 0")
	case times == nil:
		return field, func(first float64, steps int) float64 { return first + float64(numbers["step"]*float64(steps)) }, first, last, nil
	case numbers["times"] <= 1 || first <= 0:
		return fail(times, "`times` must be more than 1, and `from` more than 0")
	}
	return field, func(first float64, steps int) float64 { return first * math.Pow(numbers["times"], float64(steps)) }, first, last, nil
}
