package doc

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCells(t *testing.T) {
	for want, cell := range map[string]Cell{
		"0": Number(0), "0.0123": Number(0.01234), "1.00": Number(0.9996), "10.0": Number(9.996), "100": Number(99.96), "12,346": Number(12345.6),
		"-1,234,567": Count(-1234567), "0.0": Fixed(-0.01, 1), "8.02×": Times(8.02), "18.6%": Percent(0.186), Absent: Times(math.NaN()),
	} {
		assert.Equal(t, want, cell.Text)
	}
}

func TestShortenKeepsBothEnds(t *testing.T) {
	assert.Equal(t, "θa…xyz", Shorten("θabcdxyz", 6))
	assert.Equal(t, "θab", Shorten("θab", 3))
}

func TestWhatHasNoShapeIsNotAnError(t *testing.T) {
	for _, text := range []string{"👩\u200d🔬", "می\u200cخواهم", "❤\ufe0f", "co\u00adprocessor", "a\u2060b", "🏴\U000e0067\U000e007f", "\U0001faff"} {
		assert.Equal(t, text, Printable(text))
	}
	assert.Equal(t, "ab\ufffd\ufffd\ufffd", Printable("a\u202eb\x1b\xff\uffff"))
	assert.Equal(t, "coprocessor é", Inked("co\u00adpro\u200dcessor e\u0301"))
}
