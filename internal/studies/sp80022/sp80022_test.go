package sp80022

import (
	"bytes"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

func TestPublishedPValues(t *testing.T) {
	table, err := os.ReadFile(testenv.Vector(t, "sp800-22/expected_pvalues.tsv"))
	require.NoError(t, err)
	e, err := os.ReadFile(testenv.Vector(t, "sp800-22/e_1000000bits.bin"))
	require.NoError(t, err)
	inputs := map[string]Sequence{"e": Sequence{}.Append(e)}
	for _, digit := range regexp.MustCompile(`pi100 = ([01]+)`).FindSubmatch(table)[1] {
		inputs["pi100"] = append(inputs["pi100"], digit-'0')
	}

	checked := 0
	for line := range strings.Lines(string(table)) {
		row := strings.Fields(line)
		if len(row) != 4 || inputs[row[0]] == nil {
			continue
		}
		s := inputs[row[0]]
		forward, reverse := s.CumulativeSums()
		tests := map[string]float64{"frequency -": s.Frequency(), "runs -": s.Runs(), "cusum forward": forward, "cusum reverse": reverse}
		if len(s) >= 128 {
			tests["block_frequency M=128"] = s.BlockFrequency(128)
		}
		if got, ours := tests[row[1]+" "+row[2]]; ours {
			want, err := strconv.ParseFloat(row[3], 64)
			require.NoError(t, err)
			assert.InDelta(t, want, got, 2e-6, line)
			checked++
		}
	}
	assert.Equal(t, 9, checked)
}

func TestEachTestFailsItsOwnKindOfPattern(t *testing.T) {
	repeat := func(pattern ...byte) Sequence { return Sequence{}.Append(bytes.Repeat(pattern, 128)) }
	assert.Less(t, repeat(0x37).Frequency(), Level)
	assert.Less(t, repeat(0x55).Runs(), Level)

	halves := append(repeat(0xff), repeat(0)...)
	forward, reverse := halves.CumulativeSums()
	assert.Equal(t, 1.0, halves.Frequency())
	assert.Less(t, max(halves.BlockFrequency(128), forward, reverse), Level)
}
