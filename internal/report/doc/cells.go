package doc

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Absent stands for a value that could not be measured.
const Absent = "–"

// Text is a cell that holds no number.
func Text(text string) Cell { return Cell{Text: text} }

// Number shows a value to three significant digits, but never rounds away whole digits: 0.0123, 1.23, 12,346.
func Number(value float64) Cell { return Fixed(value, Decimals(value)) }

// Count shows a value as a whole number.
func Count(value float64) Cell { return Fixed(value, 0) }

// Times shows a ratio, such as 8.02×.
func Times(ratio float64) Cell { return Number(ratio).Suffixed("×") }

// Percent shows a fraction, so 0.186 is 18.6%.
func Percent(fraction float64) Cell { return Fixed(100*fraction, 1).Suffixed("%") }

// Fixed shows a value with so many decimals, and its thousands grouped.
func Fixed(value float64, decimals int) Cell {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return Text(Absent)
	}
	text := strconv.FormatFloat(math.Abs(value), 'f', decimals, 64)
	whole := strings.IndexByte(text+".", '.')
	for i := whole - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	if value < 0 && strings.Trim(text, "0.") != "" {
		text = "-" + text
	}
	return Cell{Text: text, Value: value, Numeric: true}
}

// Decimals returns how many decimals give a value three significant digits.
func Decimals(value float64) int {
	const mostDecimals = 9
	decimals := 0
	for size := math.Abs(value); size > 0 && size < 99.95 && decimals < mostDecimals; size *= 10 {
		decimals++
	}
	return decimals
}

// Suffixed returns the cell with a unit after its number.
func (c Cell) Suffixed(unit string) Cell {
	if c.Numeric {
		c.Text += unit
	}
	return c
}

func (c Cell) String() string { return strings.TrimSpace(c.Text + " " + c.Note) }

// Noted returns the cell with more in its note.
func (c Cell) Noted(note string) Cell {
	c.Note = strings.TrimSpace(c.Note + " " + note)
	return c
}

// Printable returns a name on one line, with nothing in it that a terminal or a file format would act on.
// Joiners and the like stay, since scripts and emoji are spelt with them.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Bidi_Control, r): // it would reorder the figures that follow the name
			return -1
		case unicode.In(r, unicode.Cc, unicode.Noncharacter_Code_Point):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Inked is Printable for formats that set one character at a time: accents are composed, and what has no shape is left out.
func Inked(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, norm.NFC.String(Printable(text)))
}

// Shorten keeps a text within so many characters by cutting out its middle.
func Shorten(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	head := (most - 1) / 2
	return string(runes[:head]) + "…" + string(runes[len(runes)-(most-1-head):])
}
