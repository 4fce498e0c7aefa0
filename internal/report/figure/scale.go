package figure

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// scale maps values onto a stretch of the drawing.
type scale struct {
	doc.Scale
	low, high float64 // of the values, after warp
	from, to  float64 // in the drawing
	rounded   bool    // its ticks are round numbers, and not the values themselves
	zero      float64 // the value whose place 0 takes on a logarithmic scale
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// newScale covers the values and the given ticks. Without given ticks it chooses round ones, and a linear scale
// then starts at zero unless that would squeeze the values together.
func newScale(given doc.Scale, values []float64) *scale {
	s := &scale{Scale: given, rounded: len(given.Ticks) == 0}
	values = slices.Concat(values, given.Covers)
	for _, tick := range given.Ticks {
		values = append(values, tick.At)
	}
	values = slices.DeleteFunc(values, func(v float64) bool { return !finite(v) })
	if len(values) == 0 {
		values = []float64{0, 1}
	}
	least, most := slices.Min(values), slices.Max(values)
	if s.Log = s.Log && least >= 0 && most > 0; s.Log {
		s.zero = placeOfZero(values)
	}
	switch {
	case len(given.Ticks) > 0:
		s.Ticks = slices.SortedFunc(slices.Values(given.Ticks), func(a, b doc.Tick) int { return cmp.Compare(a.At, b.At) })
	case s.Log:
		s.Ticks = logTicks(max(least, s.zero), most)
	case least > 0 && least < 0.6*most || least == most:
		s.Ticks = linearTicks(min(0, least), max(0, most))
	default:
		s.Ticks = linearTicks(least, most)
	}
	s.low, s.high = s.warp(min(least, s.Ticks[0].At)), s.warp(max(most, s.Ticks[len(s.Ticks)-1].At))
	if s.low == s.high {
		s.low, s.high = s.low-1, s.high+1
	}
	return s
}

// placeOfZero is one step below the least positive value: as far below it as the next is above, and at least an octave.
func placeOfZero(values []float64) float64 {
	positive := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(values, func(v float64) bool { return v == 0 }))))
	step := 2.0
	if len(positive) > 1 {
		step = max(step, positive[1]/positive[0])
	}
	return positive[0] / step
}

func (s *scale) warp(v float64) float64 {
	if s.Log {
		return math.Log(max(v, s.zero))
	}
	return v
}

// place returns where a value lies. One beyond the scale lies at its end.
func (s *scale) place(v float64) float64 {
	return s.from + (s.to-s.from)*min(max((s.warp(v)-s.low)/(s.high-s.low), 0), 1)
}

func (s *scale) labels() []string {
	labels := make([]string, len(s.Ticks))
	for i, tick := range s.Ticks {
		labels[i] = tick.Label
	}
	return labels
}

// spaced returns the ticks whose labels have room. If there are too many, it keeps every second, third or later one.
func (s *scale) spaced(size func(label string) float64) []doc.Tick {
	const mostTicks = 16
	ticks := s.Ticks
	if decade := math.Abs(s.to-s.from) / (s.high - s.low) * math.Ln10; s.rounded && s.Log && decade*math.Log10(2) < size("00") {
		// 1, 2, 5 do not all fit, and 1, 5, 20 would read badly.
		ticks = slices.DeleteFunc(slices.Clone(ticks), func(t doc.Tick) bool { return math.Abs(math.Remainder(math.Log10(t.At), 1)) > 0.01 })
	}
	fit := func(a, b doc.Tick) bool {
		return math.Abs(s.place(a.At)-s.place(b.At)) >= (size(a.Label)+size(b.Label))/2
	}
	for stride := max(1, (len(ticks)+mostTicks-1)/mostTicks); ; stride++ {
		var kept []doc.Tick
		for i := 0; i < len(ticks); i += stride {
			if len(kept) == 0 || fit(kept[len(kept)-1], ticks[i]) {
				kept = append(kept, ticks[i])
			}
		}
		// Round numbers on a linear scale keep an even step.
		if !s.rounded || s.Log || len(kept) == (len(ticks)+stride-1)/stride {
			return kept
		}
	}
}

// linearTicks returns about five round values that enclose a range.
func linearTicks(least, most float64) []doc.Tick {
	const slack = 1e-9 // keeps a rounding error from adding a tick
	if most-least <= slack*math.Abs(most) {
		most = least + max(1, math.Abs(least))
	}
	rough := (most - least) / 6
	exponent := int(math.Floor(math.Log10(rough)))
	step := math.Pow10(exponent)
	switch {
	case rough > 5*step:
		step, exponent = 10*step, exponent+1
	case rough > 2*step:
		step *= 5
	case rough > step:
		step *= 2
	}
	var ticks []doc.Tick
	for n := math.Floor(least/step + slack); n <= math.Ceil(most/step-slack); n++ {
		tick := doc.Tick{At: n * step, Label: doc.Fixed(n*step, max(0, -exponent)).Text}
		if exponent >= 4 && most >= 1e5 {
			tick.Label = abbreviated(tick.At, 9)
		}
		ticks = append(ticks, tick)
	}
	return ticks
}

// logTicks returns values that enclose a range: 1, 2, 5, 10 and so on, or powers of ten if it is wide.
func logTicks(least, most float64) []doc.Tick {
	multiples := []float64{1, 2, 5}
	if most > 3000*least {
		multiples = multiples[:1]
	}
	var ticks []doc.Tick
	for exponent := int(math.Floor(math.Log10(least))) - 1; ; exponent++ {
		for _, multiple := range multiples {
			at := multiple * math.Pow10(exponent)
			if at <= least {
				ticks = ticks[:0]
			}
			tick := doc.Tick{At: at, Label: doc.Fixed(at, max(0, -exponent)).Text}
			if most >= 1e5 {
				tick.Label = abbreviated(at, 3)
			}
			if ticks = append(ticks, tick); at >= most {
				return ticks
			}
		}
	}
}

// abbreviated gives a value to at most so many digits, as in 0.25, 12.5k or 3M.
func abbreviated(v float64, digits int) string {
	suffix := ""
	for _, next := range []string{"k", "M", "G", "T"} {
		if math.Abs(v) >= 999.5 {
			v, suffix = v/1000, next
		}
	}
	return strconv.FormatFloat(v, 'g', digits, 64) + suffix
}

// bottomTicks draws a horizontal scale's ticks under a plot, with grid lines up to its top.
func (d *Drawing) bottomTicks(s *scale, top, bottom float64, numbered bool) {
	for _, tick := range s.spaced(func(text string) float64 { return textWidth(text, smallText) + 4 }) {
		x := s.place(tick.At)
		d.line(gridPen, point{x, top}, point{x, bottom})
		d.line(axisPen, point{x, bottom}, point{x, bottom + 2.5})
		if numbered {
			d.write(label{text: tick.Label, at: point{x, bottom + 7.5}, align: middle, size: smallText})
		}
	}
}

// bottomTitle names the horizontal scale, and ends the drawing there.
func (d *Drawing) bottomTitle(text string, x, bottom float64) {
	d.height = bottom + 13
	for _, line := range wrap(text, d.width-2*margin, textSize) {
		d.centred(line, min(x, d.width-margin-textWidth(line, textSize)/2), d.height+textSize/2)
		d.height += lineHeight
	}
	d.height += margin
}

// centred writes a title under a plot, and widens the drawing if it must.
func (d *Drawing) centred(text string, x, y float64) {
	half := textWidth(text, textSize)/2 + margin
	x = max(x, half)
	d.width = max(d.width, x+half)
	d.write(label{text: text, at: point{x, y}, align: middle})
}

// upright writes a title beside a plot, in smaller letters if it is longer than its room.
func (d *Drawing) upright(text string, x, top, bottom float64) {
	size := min(textSize, textSize*(bottom-top+2*lineHeight)/max(1, textWidth(text, textSize)))
	half := textWidth(text, size) / 2
	d.write(label{text: text, at: point{x, max((top+bottom)/2, half+1)}, align: middle, size: size, turn: 90})
}
