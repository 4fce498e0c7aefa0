package sweep

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/report"
)

const (
	// stride is the factor by which a search moves away from the listed values.
	stride = 4
	// tolerance ends a search along a time, a frequency or a fraction. Anything counted is found exactly.
	tolerance = 0.001
)

// A crossing finds two neighbouring values of an axis, of which one reaches a speed-up and the other does not.
// If the curve crosses the target more than once, it finds the first crossing that the listed values show.
type crossing struct {
	numbers   *config.Field
	target    float64
	low, high float64
	measure   func(config.Value) (float64, error)

	// If one is nil, the other is the value that came closest.
	reached, missed *probe
}

type probe struct {
	config.Value
	speedup float64
}

func (p *probe) report(late map[string]bool) *report.Probe {
	if p == nil {
		return nil
	}
	return &report.Probe{Value: reportValue(p.Value), Speedup: p.speedup, Late: late[p.Text]}
}

func (c *crossing) bracketed() bool { return c.reached != nil && c.missed != nil }

func (c *crossing) distance(p *probe) float64 { return math.Abs(p.speedup - c.target) }

// side returns where a probe belongs.
func (c *crossing) side(p *probe) **probe {
	if p.speedup >= c.target {
		return &c.reached
	}
	return &c.missed
}

// step measures a value next to one that is known, which may be nil.
func (c *crossing) step(from *probe, to config.Value) (*probe, error) {
	speedup, err := c.measure(to)
	if err != nil {
		return nil, err
	}
	next := &probe{to, speedup}
	if closest := c.side(next); *closest == nil || c.distance(next) <= c.distance(*closest) {
		*closest = next
	}
	if c.bracketed() {
		*c.side(from), *c.side(next) = from, next
	}
	return next, nil
}

func (c *crossing) find(listed []config.Value) error {
	listed = slices.DeleteFunc(slices.Clone(listed), func(v config.Value) bool { return v.Number < c.low || v.Number > c.high })
	if len(listed) == 0 {
		listed = append(listed, c.numbers.Nearest(c.low))
	}
	slices.SortFunc(listed, func(a, b config.Value) int { return cmp.Compare(a.Number, b.Number) })

	var first, last *probe
	var failure error
	for _, value := range listed {
		next, err := c.step(last, value)
		switch {
		case errors.Is(err, errRunFailed):
			failure = err
			continue
		case err != nil:
			return err
		case c.bracketed():
			return c.narrow()
		}
		first, last = cmp.Or(first, next), next
	}
	if first == nil {
		return failure
	}

	type direction struct {
		from   *probe
		factor float64
	}
	directions := []direction{{last, stride}, {first, 1.0 / stride}}
	if c.distance(first) < c.distance(last) {
		directions = directions[1:]
	} else if c.distance(first) > c.distance(last) {
		directions = directions[:1]
	}
	for _, d := range directions {
		if err := c.widen(d.from, d.factor); err != nil {
			return err
		}
		if c.bracketed() {
			return c.narrow()
		}
	}
	return nil
}

// widen goes outward until it crosses the target, meets a bound or moves away.
func (c *crossing) widen(from *probe, factor float64) error {
	for !c.bracketed() {
		number := from.Number * factor
		if from.Number == 0 && factor > 1 {
			number = 1
		} else if factor < 1 && (c.numbers.Whole() || number < tolerance*tolerance) {
			number = math.Floor(number)
		}
		value := c.numbers.Nearest(min(max(number, c.low), c.high))
		if value.Number == from.Number {
			return nil
		}
		next, err := c.step(from, value)
		if errors.Is(err, errNoSuchMachine) {
			return nil
		}
		// On a plateau, seeds and replacement make the curve wander a little.
		if err != nil || c.distance(next) > c.distance(from)+tolerance*from.speedup {
			return err
		}
		from = next
	}
	return nil
}

// narrow closes in on the crossing. Time is nearly linear in most costs, so it interpolates in time, and
// halves the gap instead when two such guesses have not.
func (c *crossing) narrow() error {
	counted := c.numbers.Whole() && c.numbers.Unit() != "ps" && c.numbers.Unit() != "Hz"
	earlier := [2]float64{math.Inf(1), math.Inf(1)}
	for {
		a, b := c.reached, c.missed
		low, high := min(a.Number, b.Number), max(a.Number, b.Number)
		grain := tolerance * max(math.Abs(high), math.Abs(low), tolerance)
		if counted || c.numbers.Whole() && grain < 1 {
			grain = 1
		}
		if high-low <= grain {
			return nil
		}
		guess := a.Number + float64((b.Number-a.Number)*(1/c.target-1/a.speedup))/(1/b.speedup-1/a.speedup)
		if high-low > earlier[0]/2 || high-low < 2*grain {
			guess = (low + high) / 2
		} else {
			guess = min(max(guess, low+grain), high-grain)
		}
		earlier = [2]float64{earlier[1], high - low}

		value := c.numbers.Nearest(guess)
		speedup, err := c.measure(value)
		if errors.Is(err, errNoSuchMachine) {
			// Sizes and widths that refuse other values take powers of two.
			value = c.numbers.Nearest(math.Exp2(math.Round(math.Log2(max(low, 1)*high) / 2)))
			if !(low < value.Number && value.Number < high) {
				return nil
			}
			speedup, err = c.measure(value)
		}
		if errors.Is(err, errNoSuchMachine) {
			return nil
		} else if err != nil {
			return err
		}
		next := &probe{value, speedup}
		*c.side(next) = next
	}
}
