package test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
)

// markedLine returns the number of the line of inlined.c that ends with a comment.
func markedLine(t *testing.T, comment string) int {
	source, err := os.ReadFile("testdata/guests/inlined.c")
	require.NoError(t, err)
	before, _, found := strings.Cut(string(source), "// "+comment+"\n")
	require.True(t, found)
	return 1 + strings.Count(before, "\n")
}

func TestCostsReachTheirLinesOfSource(t *testing.T) {
	for _, linking := range []string{"-static", "-pie"} {
		var written, listing bytes.Buffer
		job := newJob(t, compile(t, "inlined.c", "-g", linking))
		job.Regions, job.Lines = regions("work"), true
		job.Outputs = cyclesweep.Outputs{Profile: &written, Listing: &listing, Annotate: "work"}
		_, record := succeed(t, job)

		costliest := record.Lines[0]
		assert.Equal(t, fmt.Sprint("inlined.c:", markedLine(t, "costliest"), " shrink"), fmt.Sprint(filepath.Base(costliest.File), ":", costliest.Line, " ", costliest.Name))
		assert.EqualValues(t, 1000, costliest.Instructions)
		assert.Equal(t, "divide", costliest.MainStall)

		parsed, err := profile.Parse(&written)
		require.NoError(t, err)
		var inProfile int64
		for _, sample := range parsed.Sample {
			if lines := sample.Location[0].Line; lines[0].Line == int64(costliest.Line) {
				require.Len(t, lines, 2)
				assert.Equal(t, "shrink work", lines[0].Function.Name+" "+lines[1].Function.Name)
				assert.EqualValues(t, markedLine(t, "its call"), lines[1].Line)
				assert.Equal(t, costliest.File, lines[0].Function.Filename)
				inProfile += sample.Value[3]
			}
		}
		assert.EqualValues(t, costliest.Cycles, inProfile)

		assert.Regexp(t, fmt.Sprintf(` 1000 +%d +divide +divu .*# inlined.c:%d\n`, costliest.Cycles, costliest.Line), listing.String())
		listed := 0
		for _, row := range regexp.MustCompile(`(?m)^ *[0-9a-f]+ +(\d+) `).FindAllStringSubmatch(listing.String(), -1) {
			count, _ := strconv.Atoi(row[1])
			listed += count
		}
		assert.EqualValues(t, record.Instructions, listed)
	}
}

func TestAnUnknownFunctionToAnnotateGetsNearNames(t *testing.T) {
	job := workloadJob(t, "sha3-optimized")
	job.Outputs = cyclesweep.Outputs{Listing: new(bytes.Buffer), Annotate: "keccak_f160"}
	record, err := cyclesweep.Run(t.Context(), job)
	assert.ErrorContains(t, err, "near names: keccak_f1600")
	assert.Zero(t, record.Instructions, "before anything runs")
}

// A plain -g gives stabs.
func TestTheAVRHasLinesInBothFormats(t *testing.T) {
	for _, format := range []string{"-gstabs", "-gdwarf-4"} {
		job := leakyJob(t, "atmega128", format)
		job.Regions, job.Lines = regions("after_parting"), true
		_, record := succeed(t, job)
		require.NotEmpty(t, record.Lines, format)
		source, err := os.ReadFile(record.Lines[0].File)
		require.NoError(t, err)
		assert.Contains(t, strings.Split(string(source), "\n")[record.Lines[0].Line-1], "table[i + n] = ", format)
		left := record.Cycles
		for _, line := range record.Lines {
			left -= line.Cycles
		}
		assert.Zero(t, left, format)
	}
}
