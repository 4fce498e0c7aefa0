package experiment

import (
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

var rangeKeys = []string{"from", "to", "step", "times"}

func isRange(node *config.Node) bool { return node.Get("from") != nil || node.Get("to") != nil }

// numericField returns how the numbers of a key are read. A var holds whole numbers if all of these values are whole.
func numericField(key string, values ...string) (*config.Field, bool) {
	if strings.HasPrefix(key, varsPrefix) {
		return config.Number(!slices.ContainsFunc(values, func(value string) bool {
			_, err := config.Number(true).Parse(value)
			return err != nil
		})), true
	}
	field, err := fieldOf(key)
	if err != nil || len(values) == 0 {
		return nil, false
	}
	field = field.Reading(values[0])
	return field, field.Numeric()
}

// A valueRange is {from, to, step} or {from, to, times}. Its last value is the greatest that is not past `to`.
type valueRange struct {
	field       *config.Field
	from, to    float64
	step, times float64 // it steps unless times is set
}

func (r valueRange) at(steps int) float64 {
	value := r.from + float64(r.step*float64(steps))
	if r.times != 0 {
		value = r.from * math.Pow(r.times, float64(steps))
	}
	if r.field.Whole() {
		return math.Round(value)
	}
	// Twelve digits make 0.1 + 0.2 come out as 0.3. The whole part is never rounded.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', max(12, int(math.Log10(max(1, math.Abs(value))))+3), 64), 64)
	return rounded
}

// size counts the values, up to one over the limit, without making them. Rounding may make some the same.
func (r valueRange) size() int {
	return sort.Search(maxPoints+1, func(steps int) bool { return r.at(steps) > r.to })
}

func expandRange(key string, node *config.Node) ([]*config.Node, error) {
	r, err := readRange(key, node)
	if err != nil {
		return nil, err
	}
	var values []*config.Node
	for i := range r.size() {
		if i == 0 || r.at(i) > r.at(i-1) {
			values = append(values, &config.Node{Text: r.field.Nearest(r.at(i)).Text, At: node.At})
		}
	}
	return values, nil
}

func readRange(key string, node *config.Node) (valueRange, error) {
	fail := func(at *config.Node, format string, args ...any) (valueRange, error) {
		return valueRange{}, at.At.Errorf(key, format, args...)
	}
	var amounts []string
	for _, child := range node.Children {
		if !slices.Contains(rangeKeys, child.Key) {
			return fail(child, "a range has no key %q; %s", config.Abridge(child.Key), suggest.Hint(child.Key, rangeKeys, "its keys are"))
		}
		if child.Key != "times" {
			amounts = append(amounts, child.Text)
		}
	}
	field, numeric := numericField(key, amounts...)
	step, times := node.Get("step"), node.Get("times")
	switch {
	case node.Get("from") == nil || node.Get("to") == nil || step != nil && times != nil:
		return fail(node, "a range is {from: A, to: B, step: S} or {from: A, to: B, times: T}")
	case !numeric:
		return fail(node, "only a number can have a range; list the values")
	case step == nil && times == nil && field.Unit() != "" && field.Unit() != "cycles":
		return fail(node, "this range needs a `step` or a `times`")
	}
	numbers := map[string]float64{"step": 1}
	for _, child := range node.Children {
		var value config.Value
		var err error
		switch child.Key {
		case "times":
			value, err = config.Number(false).Parse(child.Text)
		case "step":
			value.Number, err = field.Amount(child.Text)
		default:
			value, err = field.Parse(child.Text)
		}
		if err != nil {
			return fail(child, "%s: %w", child.Key, err)
		}
		if value.Unit != "" && value.Unit != field.Unit() {
			return fail(child, "%s", mixedUnits)
		}
		numbers[child.Key] = value.Number
	}
	r := valueRange{field, numbers["from"], numbers["to"], numbers["step"], numbers["times"]}
	switch {
	case r.from > r.to:
		return fail(node, "`from` is greater than `to`; swap them")
	case times == nil && r.step <= 0:
		return fail(step, "`step` must be more than 0")
	case times != nil && (r.times <= 1 || r.from <= 0):
		return fail(times, "`times` must be more than 1, and `from` more than 0")
	case max(-r.from, r.to) >= leastInexact:
		return fail(node, "a range is exact only below 2^53; list the values")
	case r.size() > maxPoints:
		return fail(node, "the range has more values than the limit of %d points; take larger steps, or use `search`", maxPoints)
	}
	return r, nil
}
