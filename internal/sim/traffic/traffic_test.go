package traffic

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
)

var memory = dram.Default()

func replay(trace string) (accepted []Access, result Result, err error) {
	bench := NewBench(memory, 0)
	bench.Accepted = func(a Access) error {
		accepted = append(accepted, a)
		return nil
	}
	result, err = bench.Run(NewTraceReader("t", strings.NewReader(trace), memory.Clock(), memory.Size), event.Never)
	return accepted, result, err
}

func TestReplayTakesOneRequestAClockAndRunsToTheLastAnswer(t *testing.T) {
	accepted, result, err := replay("\uFEFF0x10 READ 80\r\n\n# a note\n2000\tP_MEM_WR 80\n0X4000 write 3")
	require.NoError(t, err)
	assert.Equal(t, []Access{{100000, 0, false}, {101250, 0x2000, true}, {102500, 0x4000, true}}, accepted)
	assert.InDelta(t, 52.5, result.ReadLatency(), 0)
	assert.Equal(t, event.Picoseconds(152500), result.Duration)
}

func TestBadTracesNameTheLineAndTheCause(t *testing.T) {
	for trace, message := range map[string]string{
		"":                            "t: the trace has no requests",
		"0x0 READ 1\n\n0x40 W 2":      `t:3: "W" is no operation`,
		"0x40 R":                      "t:1: a request has three fields",
		"zz READ 1":                   `t:1: the address "zz"`,
		"0x200000000 READ 1":          "raise memory.size",
		"0x0 READ -1":                 `t:1: the cycle "-1"`,
		"0x0 READ 999999999999999999": "t:1: the cycle",
		strings.Repeat("a", 1<<17):    "t:1: the line is too long",
	} {
		_, _, err := replay(trace)
		assert.ErrorContains(t, err, message)
	}
}

func TestATraceReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "# three requests\n0x0 READ 1\n\n0x40 WRITE 2\n0x80 READ 9\n"
	_, want, err := replay(clean)
	require.NoError(t, err)
	wide := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for _, end := range []string{"\r", "\r\n"} {
		for _, trace := range []string{clean, "\uFEFF" + clean, strings.Repeat("#\n", 1<<16) + clean} {
			_, got, err := replay(strings.ReplaceAll(trace, "\n", end))
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
		_, _, err = replay(strings.ReplaceAll(clean+"0x0 R 1\n", "\n", end))
		assert.ErrorContains(t, err, "t:6: ")
	}
	_, got, err := replay(wide)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestAWrittenTraceReplaysToTheSameResult(t *testing.T) {
	var trace bytes.Buffer
	bench := NewBench(memory, 0)
	bench.Accepted = func(a Access) error { return WriteTrace(&trace, a, memory.Clock()) }
	const duration = 50 * event.Microsecond
	want, err := bench.Run(Load{Random, 60, 20 * event.Nanosecond, DefaultRange}.Generate(3), duration)
	require.NoError(t, err)
	got, err := NewBench(memory, 0).Run(NewTraceReader("t", &trace, memory.Clock(), memory.Size), duration)
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.InDelta(t, 0.6, float64(got.Reads)/float64(got.Reads+got.Writes), 0.03)
}

func TestBandwidthIsWhatTheBusCarries(t *testing.T) {
	run := func(requests int, line func(i int) string) Result {
		var trace strings.Builder
		for i := range requests {
			trace.WriteString(line(i))
		}
		_, result, err := replay(trace.String())
		require.NoError(t, err)
		return result
	}
	// Eight writes, a clock of 1.25 ns apart, make one burst of 64 bytes.
	merged := run(9000, func(i int) string { return fmt.Sprintf("%x WRITE 0\n", 8*i) })
	assert.InEpsilon(t, 6.4, merged.Bandwidth(), 0.02)
	report := merged.Report(0, nil)
	assert.InEpsilon(t, 9000*7/8, report.Merged, 0.01)
	assert.Contains(t, report.Summary(memory), fmt.Sprint(report.Merged, " writes merged"))

	served := run(9000, func(i int) string { return "0 " + []string{"WRITE", "READ"}[min(i, 1)] + " 0\n" })
	assert.Less(t, served.Bandwidth(), 0.01)
	for _, writes := range []int{1, 20, 60, 200} { // which mostly end in the queue
		assert.Less(t, run(writes, func(i int) string { return fmt.Sprintf("%x WRITE 0\n", 64*i) }).Bandwidth(), 12.8)
	}
}

func FuzzTrace(f *testing.F) {
	f.Add("0x0 READ 0\n0x40 WRITE 2880000000000\n")
	f.Add("1ffffffff BOFF 7 \r\n#\n0 read 1")
	f.Fuzz(func(t *testing.T, trace string) {
		accepted, result, err := replay(trace)
		if err == nil {
			assert.Len(t, accepted, int(result.Reads+result.Writes))
		}
	})
}
