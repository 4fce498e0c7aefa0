package sweep

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLabelsAndBytesFollowTheAxes(t *testing.T) {
	b := newBench(t, `
workload: sha3-shatr
args: [--bytes, "{n}"]
bytes: "{n}"
baselines: {name: soft, workload: sha3-optimized}
sweep: {vars.n: [0, 64], l1d.size: [16KiB, 32KiB]}
labels: {l1d.size: L1, 16k: Small, l1d.size=32768: Large, 64: Short, soft: C, sha3-shatr: Ours, l1d.sise: Slip}`)
	p := b.plan(noFlags).plan
	assert.Equal(t, map[string]string{"l1d.size": "L1", "l1d.size=16KiB": "Small", "l1d.size=32KiB": "Large", "64": "Short", "soft": "C", "sha3-shatr": "Ours"}, p.Labels)
	require.Len(t, p.Warnings, 1)
	assert.Contains(t, p.Warnings[0], "Did you mean l1d.size?")
	assert.Equal(t, []float64{0, 64}, []float64{p.Settings[1].Bytes, p.Settings[2].Bytes})
}

func TestMistakesInWhatIsShownAreRefusedBeforeAnythingRuns(t *testing.T) {
	b := newBench(t, "")
	for text, want := range map[string]string{
		"bytes: lots":                      `bytes: "lots" is not a size`,
		"bytes: -1":                        "bytes: -1 is too small",
		"bytes: {n}":                       "bytes: {n} has no value here",
		"bytes: '{seed}'":                  "bytes: a setting has one size",
		"collect: {s: '('}":                "collect.s: error parsing regexp",
		"collect: {s: ''}":                 "collect.s: it is empty",
		"collect: {cycles: 'c=(.*)'}":      "collect.cycles: the tables already have a column",
		"collect: {core.width: 'w=(.)'}":   "collect.core.width: the tables already have a column",
		"series: l1d.way":                  "series: l1d.way is neither a baseline nor swept; did you mean l1d.ways?",
		"series: [l1d.ways, core.width]":   "series: l1d.ways and core.width are both swept",
		"labels: {l1d.ways: [two, words]}": "labels.l1d.ways: expected text",
	} {
		b.write("e.yaml", []byte(shatr+"sweep: {l1d.ways: [2], core.width: [1]}\n"+text))
		_, err := New(t.Context(), b.path("e.yaml"), noFlags, Options{Folder: b.path("out")})
		assert.ErrorContains(t, err, "e.yaml:4: "+want)
	}
}

func TestTheTablesSayWhatTheGuestGot(t *testing.T) {
	spellings := []string{"100", "1e3", "1000", "0x1000", "10_000", "1.10", "1.1", "-5", "9007199254740992", "9007199254740993"}
	b := newBench(t, "workload: sha3-shatr\nargs: [--bytes, 0]\nenv: {N: '{n}'}\n"+
		"sweep: {vars.n: [100, 1e3, 1000, 0x1000, 10_000, 1.10, 1.1, -5, 9007199254740992, 9007199254740993]}")
	b.sweep(noFlags)
	assert.Equal(t, spellings, b.column("points.csv", "vars.n"))
	assert.Equal(t, spellings, b.column("summary.csv", "vars.n"))
	e := b.plan(noFlags).experiment
	for i, spelling := range spellings {
		run, err := e.Invocation(e.Setting([]int{i}), e.Roles[0], 0)
		require.NoError(t, err)
		assert.Equal(t, []string{"N=" + spelling}, run.Env)
	}
}

func TestABaselinesRowHasNoValueThatItOverrides(t *testing.T) {
	b := newBench(t, shatr+"baselines: {workload: sha3-optimized, set: {l1d.ways: 8, l2: none}}\nsweep: {l1d.ways: [2], l2.ways: [4], core.width: [1]}")
	b.sweep(noFlags)
	for key, want := range map[string][]string{"l1d.ways": {"2", ""}, "l2.ways": {"4", ""}, "core.width": {"1", "1"}} {
		assert.Equal(t, want, b.column("points.csv", key), key)
	}
}
