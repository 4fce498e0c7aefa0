package studies

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/studies/synthesised"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

// summaryOf sweeps a bundled experiment and returns its summary.
func summaryOf(t *testing.T, name string, flags experiment.Flags) string {
	s, err := sweep.New(t.Context(), name, flags, sweep.Options{Folder: t.TempDir()})
	require.NoError(t, err)
	_, err = s.Run(t.Context(), sweep.Whole)
	require.NoError(t, err)
	outcome, err := s.Report()
	require.NoError(t, err)
	return outcome.Summary
}

// numbersUnder returns the rows of the table after a caption, with NaN for a cell that does not start with a number.
func numbersUnder(t *testing.T, summary, caption string) (rows [][]float64) {
	_, after, found := strings.Cut(summary, caption)
	require.True(t, found, caption)
	_, table, _ := strings.Cut(after, "|")
	table, _, _ = strings.Cut(table, "\n\n")
	for _, line := range strings.Split(table, "\n")[2:] {
		var row []float64
		for cell := range strings.SplitSeq(strings.Trim(line, "|"), "|") {
			number, err := strconv.ParseFloat(strings.TrimRight(strings.ReplaceAll(strings.Fields(cell)[0], ",", ""), "%×"), 64)
			if err != nil {
				number = math.NaN()
			}
			row = append(row, number)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestTheSplitAdderArrivesAtThePapersGains(t *testing.T) {
	summary := summaryOf(t, "splitadd-width", experiment.Flags{Set: []string{"units.splitadd.transfer.latency=1"}})
	rows := numbersUnder(t, summary, "Gains of the engine")
	require.Len(t, rows, 6)
	for _, row := range rows[1:] {
		for column := 2; column < len(row); column += 3 {
			published, block, program := row[column], row[column+1], row[column+2]
			assert.InDelta(t, published, block, 0.5, "k = %v", row[0])
			assert.Less(t, program, block, "k = %v", row[0])
		}
	}
	assert.Contains(t, summary, "16 (not SHA-256)")
}

func TestTheTwoStageRoundArrivesAtTable8(t *testing.T) {
	summary := summaryOf(t, "keccak-pipelining", experiment.Flags{})
	paper, program := numbersUnder(t, summary, "Two messages in flight, counting"), numbersUnder(t, summary, "Gbit/s of padded message")
	require.Len(t, paper, 6*4)
	for i, row := range paper {
		assert.InEpsilon(t, row[3], row[2], 0.01, "throughput")
		assert.InEpsilon(t, row[6], row[5], 0.01, "efficiency")
		assert.InEpsilon(t, row[3]/2, program[i][4], 0.01, "one message gets half")
		assert.Less(t, program[i][3], program[i][2], "transfers cost")
	}
}

func TestAFasterKeyScheduleMattersLessWithMoreBlocks(t *testing.T) {
	summary := summaryOf(t, "aes-key-schedule", experiment.Flags{Set: []string{"vars.key_bits=128"}})
	assert.Equal(t, [][]float64{{50, 23, 13}}, numbersUnder(t, summary, "until every subkey exists"))
	agility := numbersUnder(t, summary, "by blocks for each key")
	require.Len(t, agility, 4)
	forkedEngine := agility[3][2:8]
	assert.IsDecreasing(t, forkedEngine)
	assert.Less(t, forkedEngine[5], 1.01)
	assert.Contains(t, summary, "forkjoin (not AES)")
}

func TestAPinnedAxisLeavesNoEmptyTable(t *testing.T) {
	summary := summaryOf(t, "splitadd-width", experiment.Flags{Set: []string{"form=instruction", "units.splitadd.bits=8"}})
	assert.NotContains(t, summary, "Gains of the engine")
	assert.Len(t, numbersUnder(t, summary, "Strict avalanche"), 1)
}

// The pages and paragraphs say these things in words, which new figures must not leave behind.
func TestTheSynthesisedFiguresBearOutWhatIsSaidOfThem(t *testing.T) {
	adders, err := synthesised.Circuits("splitadd", "32", "16", "8", "4", "2", "1")
	require.NoError(t, err)
	for i, narrower := range adders[1:] {
		assert.Less(t, narrower.Nanoseconds, adders[i].Nanoseconds)
		assert.Less(t, narrower.Area, adders[i].Area)
	}
	summary := summaryOf(t, "splitadd-width", experiment.Flags{Set: []string{"form=instruction", "units.splitadd.bits=8"}})
	assert.Regexp(t, `our clock is within 5% of the paper's at every width but k = 8, [^;]*\. Relative`, summary)
	for _, row := range numbersUnder(t, summary, "Our synthesised engine")[1:] {
		assert.Greater(t, row[5], row[6], "the area saved at k = %v", row[0])
	}

	schedules, err := synthesised.Circuits("aeskey", "standard", "forkjoin")
	require.NoError(t, err)
	assert.InEpsilon(t, schedules[0].Nanoseconds, schedules[1].Nanoseconds, 0.02)

	cuts, err := synthesised.Circuits("keccak", "theta", "pi")
	require.NoError(t, err)
	assert.InEpsilon(t, cuts[0].Nanoseconds, cuts[1].Nanoseconds, 0.02)
	assert.InEpsilon(t, cuts[0].LUTs, cuts[1].LUTs, 0.02)
}
