package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestQuantitiesAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct {
		scalar    scalar
		canonical string
		number    float64
		written   []string
	}{
		{size, "32KiB", 32768, []string{"32kB", "32 KiB", "32k", "32KB", "32768", "0x8000", "32_768 bytes", "0.03125MiB"}},
		{size, "8GiB", 8 << 30, []string{"8GB", "8192 mib"}},
		{size, "1536B", 1536, []string{"1.5KiB"}},
		{frequency, "1GHz", 1e9, []string{"1ghz", "1000 MHz", "1e9Hz", "1.0GHZ"}},
		{frequency, "666.67MHz", 666_670_000, []string{"0.66667GHz"}},
		{duration, "13.75ns", 13750, []string{"13750ps", ".01375 µs"}},
		{duration, "0ps", 0, []string{"0", "0ns"}},
		{cycles, "20", 20, []string{"20 cycles", "+20", "20.0", "2e1", " 20 "}},
		{fraction{}, "0.5", 0.5, []string{".5", "5e-1"}},
		{boolean{}, "true", 0, []string{"True", "yes", "ON"}},
	} {
		for _, text := range append(c.written, c.canonical) {
			value, err := c.scalar.parse(text)
			require.NoError(t, err, text)
			assert.Equal(t, c.canonical, value.Text, text)
			assert.Equal(t, c.number, value.Number, text)
		}
	}
}

func TestAmbiguousNumbersAreRefused(t *testing.T) {
	for _, c := range []struct {
		scalar     scalar
		text, want string
	}{
		{cycles, "2.5", "not a whole number of cycles"},
		{cycles, "20ns", "not a whole number of cycles"},
		{cycles, "010", "octal or decimal"},
		{count, "1,000", "holds a comma"},
		{count, "1e30", "too large"},
		{frequency, "1000", "needs a unit"},
		{duration, "0.9375ns", "not a whole number of ps"},
		{size, "1GHz", "not a size"},
		{fraction{}, ".nan", "not a number"},
		{fraction{}, "1e999", "not a number"},
		{boolean{}, "maybe", "not true or false"},
	} {
		_, err := c.scalar.parse(c.text)
		assert.ErrorContains(t, err, c.want, c.text)
	}
}

func TestCanonicalTextReadsBackExactly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q, n := rapid.SampledFrom([]*quantity{count, size, duration, frequency}).Draw(t, "unit"), rapid.Int64().Draw(t, "n")
		value, err := q.parse(q.value(n).Text)
		require.NoError(t, err)
		require.Equal(t, n, value.whole)
	})
}

func FuzzScalar(f *testing.F) {
	for _, seed := range []string{"32 KiB", "1.5e3MHz", "-0x1f", "0.", "1_0ns"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		for _, s := range []scalar{count, cycles, size, duration, frequency, fraction{}, boolean{}} {
			if value, err := s.parse(written); err == nil {
				again, err := s.parse(value.Text)
				require.NoError(t, err)
				require.Equal(t, value.Number, again.Number)
			}
		}
	})
}
