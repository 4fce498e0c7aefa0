package config

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Value is a checked value of a Leaf.
type Value struct {
	Text    string  // canonical: 32KiB, however it was written
	Number  float64 // in base units: 32768
	Numeric bool
	Unit    string // of Number: "cycles", "bytes", "ps", "Hz" or none

	whole int64 // exact, unless the key takes fractions
}

// A scalar is a type of value.
type scalar interface {
	parse(text string) (Value, error)
	String() string // what a message says is expected
}

func scalarOf(t reflect.Type) (scalar, bool) {
	switch t {
	case reflect.TypeFor[event.Cycles]():
		return cycles, true
	case reflect.TypeFor[event.Picoseconds]():
		return duration, true
	case reflect.TypeFor[event.Hertz]():
		return frequency, true
	case reflect.TypeFor[isa.Bytes]():
		return size, true
	case reflect.TypeFor[isa.Address]():
		return address, true
	}
	switch zero := reflect.Zero(t); {
	case zero.CanInt() || zero.CanUint():
		return count, true
	case zero.CanFloat():
		return fraction{}, true
	case t.Kind() == reflect.Bool:
		return boolean{}, true
	}
	return text{}, t.Kind() == reflect.String
}

type text struct{}

func (text) String() string                { return "text" }
func (text) parse(s string) (Value, error) { return Value{Text: s}, nil }

type boolean struct{}

func (boolean) String() string { return "true or false" }

func (b boolean) parse(s string) (Value, error) {
	switch strings.ToLower(strings.TrimSpace(s)) {
	case "true", "yes", "on", "1":
		return Value{Text: "true"}, nil
	case "false", "no", "off", "0":
		return Value{Text: "false"}, nil
	}
	return Value{}, notA(s, b)
}

type fraction struct{}

func (fraction) String() string { return "a number" }

func (f fraction) parse(s string) (Value, error) {
	exact, suffix, err := splitNumber(s, f)
	if err != nil {
		return Value{}, err
	}
	number, _ := exact.Float64()
	if suffix != "" || math.IsInf(number, 0) {
		return Value{}, notA(s, f)
	}
	return fractionValue(number), nil
}

func fractionValue(number float64) Value {
	return Value{Text: strconv.FormatFloat(number, 'f', -1, 64), Number: number, Numeric: true}
}

// A quantity is a whole number of some base unit.
type quantity struct {
	expected  string
	base      string
	multiples []multiple       // how it is written, largest first
	aliases   map[string]int64 // what else is read, in lower case; "" is a bare number
}

type multiple struct {
	suffix string
	scale  int64
}

var (
	count   = &quantity{expected: "a whole number", aliases: map[string]int64{"": 1}}
	address = &quantity{expected: "an address, such as 0x80000000", aliases: map[string]int64{"": 1}}
	cycles  = &quantity{
		expected: "a whole number of cycles", base: "cycles",
		aliases: map[string]int64{"": 1, "cycle": 1, "cycles": 1},
	}
	// Architects write kB and GB for powers of two.
	size = &quantity{
		expected: "a size, such as 32KiB", base: "bytes",
		multiples: []multiple{{"TiB", 1 << 40}, {"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}, {"B", 1}},
		aliases: map[string]int64{
			"": 1, "byte": 1, "bytes": 1, "k": 1 << 10, "kb": 1 << 10, "ki": 1 << 10, "m": 1 << 20, "mb": 1 << 20, "mi": 1 << 20,
			"g": 1 << 30, "gb": 1 << 30, "gi": 1 << 30, "t": 1 << 40, "tb": 1 << 40,
		},
	}
	duration = &quantity{
		expected: "a time, such as 13.75ns", base: "ps",
		multiples: []multiple{{"s", 1e12}, {"ms", 1e9}, {"us", 1e6}, {"ns", 1e3}, {"ps", 1}},
		aliases:   map[string]int64{"µs": 1e6, "μs": 1e6},
	}
	frequency = &quantity{
		expected: "a frequency, such as 1GHz", base: "Hz",
		multiples: []multiple{{"GHz", 1e9}, {"MHz", 1e6}, {"kHz", 1e3}, {"Hz", 1}},
	}
)

func (q *quantity) String() string { return q.expected }

func (q *quantity) parse(s string) (Value, error) {
	if value, ok := q.parseCanonical(s); ok {
		return value, nil
	}
	number, suffix, err := splitNumber(s, q)
	if err != nil {
		return Value{}, err
	}
	scale := q.aliases[strings.ToLower(suffix)]
	for _, m := range q.multiples {
		if strings.EqualFold(suffix, m.suffix) {
			scale = m.scale
		}
	}
	switch {
	case scale == 0 && suffix != "":
		return Value{}, notA(s, q)
	case scale == 0 && number.Sign() != 0:
		return Value{}, fmt.Errorf("%s needs a unit; write %s", Abridge(s), q)
	}
	switch number.Mul(number, big.NewRat(scale, 1)); {
	case !number.IsInt() && q.multiples != nil:
		return Value{}, fmt.Errorf("%s is not a whole number of %s; round it", Abridge(s), q.base)
	case !number.IsInt():
		return Value{}, notA(s, q)
	case !number.Num().IsInt64():
		return Value{}, fmt.Errorf("%s is too large", Abridge(s))
	}
	return q.value(number.Num().Int64()), nil
}

// parseCanonical is a quick way for whole numbers as value writes them, since a sweep reads each again for every point.
func (q *quantity) parseCanonical(s string) (Value, bool) {
	digits := strings.TrimRightFunc(s, unicode.IsLetter)
	n, err := strconv.ParseInt(digits, 10, 64)
	if i := slices.IndexFunc(q.multiples, func(m multiple) bool { return m.suffix == s[len(digits):] }); i >= 0 {
		n *= q.multiples[i].scale
	}
	value := q.value(n)
	return value, err == nil && value.Text == s // which an overflow would not give
}

// value writes n in the largest multiple that holds it exactly: 1536B, but 13.75ns.
func (q *quantity) value(n int64) Value {
	value := Value{Text: strconv.FormatInt(n, 10), Number: float64(n), Numeric: true, Unit: q.base, whole: n}
	if q == address {
		value.Text = fmt.Sprintf("%#x", n)
	}
	for _, m := range q.multiples {
		if m.scale == 1 || n >= m.scale && n%m.scale == 0 {
			value.Text = strconv.FormatInt(n/m.scale, 10) + m.suffix
			break
		}
		if n >= m.scale && q != size {
			decimals := strconv.FormatInt(m.scale+n%m.scale, 10)[1:]
			value.Text = strconv.FormatInt(n/m.scale, 10) + "." + strings.TrimRight(decimals, "0") + m.suffix
			break
		}
	}
	return value
}

var (
	numberAndSuffix = regexp.MustCompile(`^([-+]?(?:0[xX][0-9a-fA-F_]+|0o[0-7_]+|0b[01_]+|(?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?))\s*(.*)$`)
	leadingZero     = regexp.MustCompile(`^[-+]?0[\d_]`)
	commaInNumber   = regexp.MustCompile(`^,\s*\d`)
)

func splitNumber(s string, expected scalar) (number *big.Rat, suffix string, err error) {
	const longest = 400 // more digits than any float64 has
	found := numberAndSuffix.FindStringSubmatch(strings.TrimSpace(s))
	switch {
	case found == nil || len(s) > longest:
		return nil, "", notA(s, expected)
	case leadingZero.MatchString(found[1]):
		return nil, "", fmt.Errorf("%s could be octal or decimal; drop the leading zero", Abridge(s))
	case commaInNumber.MatchString(found[2]):
		return nil, "", errors.New(Abridge(s) + " holds a comma; write one number, with a point for decimals and nothing between thousands")
	}
	number, ok := new(big.Rat).SetString(strings.ReplaceAll(found[1], "_", ""))
	if !ok {
		return nil, "", notA(s, expected)
	}
	return number, found[2], nil
}

func notA(s string, expected scalar) error {
	return fmt.Errorf("%q is not %s", Abridge(s), expected)
}
