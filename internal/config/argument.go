package config

import (
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strings"
)

// An Argument is a number that is known at a call: a multiple of one of its argument registers, or a constant.
type Argument struct {
	register int // 0 for a0
	factor   uint64
	constant bool
}

var registerTimes = regexp.MustCompile(`^(?i)\s*a([0-7])\s*(?:\*(.+))?$`)

// ParseArgument reads a2, a2*16, or a number or size.
func ParseArgument(text string) (Argument, error) {
	a, number := Argument{constant: true}, text
	if found := registerTimes.FindStringSubmatch(text); found != nil {
		if a, number = (Argument{register: int(found[1][0] - '0'), factor: 1}), found[2]; number == "" {
			return a, nil
		}
	}
	value, err := size.parse(number)
	if err != nil || value.whole < 0 {
		return a, notA(text, argument{})
	}
	a.factor = uint64(value.whole)
	return a, nil
}

// At gives its value from a0 to a7. One that would overflow is the largest there is.
func (a Argument) At(registers *[8]uint64) uint64 {
	if a.constant {
		return a.factor
	}
	if high, low := bits.Mul64(registers[a.register], a.factor); high == 0 {
		return low
	}
	return math.MaxUint64
}

// Register returns n for aN, unless it is a number.
func (a Argument) Register() (n int, ok bool) { return a.register, !a.constant }

func (a Argument) String() string {
	const likelyAddress = 1 << 16
	switch {
	case a.constant && a.factor >= likelyAddress:
		return fmt.Sprintf("%#x", a.factor)
	case a.constant:
		return fmt.Sprint(a.factor)
	}
	return strings.TrimSuffix(fmt.Sprintf("a%d*%d", a.register, a.factor), "*1")
}

// argument is the scalar of a key that holds an Argument as text.
type argument struct{}

func (argument) String() string {
	return "an argument register from a0 to a7, a multiple such as a2*16, or a number"
}

func (argument) parse(s string) (Value, error) {
	a, err := ParseArgument(s)
	return Value{Text: a.String()}, err
}
