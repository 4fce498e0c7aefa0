package experiment

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
)

func parse(t *testing.T, text string, flags Flags) (*Experiment, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "e.yaml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o666))
	return Load(path, flags)
}

func mustParse(t *testing.T, text string, flags Flags) (*Experiment, []Setting) {
	t.Helper()
	e, err := parse(t, text, flags)
	require.NoError(t, err, text)
	combinations, err := e.Combinations()
	require.NoError(t, err)
	settings := make([]Setting, len(combinations))
	for i, indices := range combinations {
		settings[i] = e.Setting(indices)
	}
	return e, settings
}

func TestAxes(t *testing.T) {
	const rows = "sweep: {design: [{name: a, core.width: 1}, {name: b, l2: none}, {name: c}]}"
	for _, c := range []struct {
		text  string
		flags Flags
		want  string // the values of each setting
	}{
		{text: "", want: ""},
		{text: "sweep: {machine: [minor, cva6], l1d.size: [16kB, 32768]}", want: "minor 16KiB|minor 32KiB|cva6 16KiB|cva6 32KiB"},
		{text: "sweep: {core.width: 1}", want: "1"},
		{text: "sweep: {l1d: {ways: [2, 4]}}", want: "2|4"},
		{text: "sweep: {l1d.ways: {from: 2, to: 4}}", want: "2|3|4"},
		{text: "sweep: {core.clock: {from: 0.5GHz, to: 1.1GHz, step: 250MHz}}", want: "500MHz|750MHz|1GHz"},
		{text: "sweep: {l1d.size: {from: 4KiB, to: 64KiB, times: 4}}", want: "4KiB|16KiB|64KiB"},
		{text: "sweep: {l1d.ways: {from: 1, to: 4, times: 1.3}}", want: "1|2|3|4"},
		{text: "sweep: {memory.latency: {from: 10ns, to: 0.04us, times: 2}}", want: "10ns|20ns|40ns"},
		{text: "sweep: {vars.x: {from: 0.1, to: 0.3, step: 0.1}}", want: "0.1|0.2|0.3"},
		{text: "sweep: {vars: {hex: [0001011, 10]}}", want: "0001011|10"},
		{text: "sweep: {args: [[--bytes, 1], [--bytes, 2]]}", want: "--bytes 1|--bytes 2"},
		{text: "sweep: {args: [[a b, c], [a, b, c], [''], []]}", want: `"a b" c|a b c|""|`},
		{text: "sweep: {vars.x: {from: 1234567890123.5, to: 1234567890125}}", want: "1234567890123.5|1234567890124.5"},
		{text: "sweep: {l2: [none, {size: 1MiB}]}", want: "none|{size: 1MiB}"},
		{text: "sweep: {pair: {core.width: [1, 2], core.clock: [2GHz, 1GHz]}}", want: "1|2"},
		{text: rows, want: "a|b|c"},
		{text: "sweep: {platform: [{name: a, core.width: 1}, {name: b}]}", want: "a|b"},
		{text: "sweep: {platform: {core.width: [1, 2]}}", want: "1|2"},
		{text: "sweep: {platform: [linux, bare]}", want: "linux|bare"},
		{"sweep: {platform: [{name: a, core.width: 1}, {name: b}]}", Flags{Set: []string{"platform=b"}}, "b"},
		{"sweep: {platform: [{name: a, core.width: 1}, {name: b}]}", Flags{Axes: []string{"platform=b"}}, "b"},
		{text: "sweep: {machine: [minor, cva6], l1d.size: [1KiB, 2KiB, 4KiB]}\nexclude: {machine: cva6, l1d.size: [1k, 4096]}", want: "minor 1KiB|minor 2KiB|minor 4KiB|cva6 2KiB"},
		{"sweep: {l1d.ways: [2, 4], core.width: [1, 2]}\nexclude: {l1d.ways: 2}", Flags{Set: []string{"l1d.ways=8"}}, "8 1|8 2"},
		{"sweep: {l1d.ways: [2, 4]}", Flags{Axes: []string{"core.width=1,2", "l1d.ways=8"}}, "8 1|8 2"},
		{"", Flags{Axes: []string{"l1d.ways={from: 1, to: 4, times: 2}"}}, "1|2|4"},
		{rows, Flags{Axes: []string{"design=a,c"}}, "a|c"},
		{rows, Flags{Set: []string{"design=b"}}, "b"},
	} {
		_, settings := mustParse(t, "workload: w\n"+c.text, c.flags)
		var got []string
		for _, setting := range settings {
			var values []string
			for _, choice := range setting {
				values = append(values, choice.Value.Text)
			}
			got = append(got, strings.Join(values, " "))
		}
		assert.Equal(t, c.want, strings.Join(got, "|"), c.text)
	}
}

func machineOf(t *testing.T, e *Experiment, setting Setting, role int) *configs.Machine {
	t.Helper()
	machine, _, err := e.Machine(setting, e.Roles[role], configs.DefaultMachine)
	require.NoError(t, err)
	return machine
}

func TestBaselinesFollowTheAxesAndThenTheirOwnKeys(t *testing.T) {
	e, settings := mustParse(t, `
workload: "build/mldsa{level}-ntt"
args: [--seed, {seed}, "{{level}}", 0001011]
env: {LEVEL: "{level}"}
regions: {verify: crypto_sign_open, keygen: 0}
set: {core.clock: 900MHz, l1d: {ways: 2, mshrs: 2}, l2.tag_latency: "{level}"}
baselines:
  - {name: software, workload: "build/mldsa{level}-sw", args: [], set: {core.clock: 1GHz}, regions: {keygen: 1, verify: open}, check: none}
sweep: {vars.level: [44, 65], l1d.ways: [8]}`, Flags{Set: []string{"l1d.mshrs=3", "max_instructions=5"}})

	workload, err := e.Invocation(settings[1], e.Roles[0], 3)
	require.NoError(t, err)
	assert.Equal(t, "build/mldsa65-ntt", workload.Workload.Written)
	assert.Equal(t, []string{"--seed", "3", "{level}", "0001011"}, workload.Args)
	assert.Equal(t, []string{"LEVEL=65"}, workload.Env)
	assert.EqualValues(t, 5, workload.MaxInstructions)
	baseline, err := e.Invocation(settings[1], e.Roles[1], 3)
	require.NoError(t, err)
	assert.Equal(t, "build/mldsa65-sw", baseline.Workload.Written)
	assert.Empty(t, baseline.Args)
	assert.Equal(t, []Region{{"verify", "open"}, {"keygen", "1"}}, baseline.Regions)
	assert.False(t, e.Roles[1].Check.Enabled)

	for role, clock := range []event.Hertz{900e6, 1e9} {
		m := machineOf(t, e, settings[1], role)
		assert.Equal(t, []any{clock, 8, 3, event.Cycles(65)}, []any{m.Core.Clock, m.L1D.Ways, m.L1D.MSHRs, m.L2.TagLatency})
	}
}

func TestSetOverridesAKeyThatMovesWithAnother(t *testing.T) {
	e, settings := mustParse(t, "workload: w\nsweep: {pair: {core.width: [1, 2], core.clock: [2GHz, 1GHz]}}", Flags{Set: []string{"core.clock=3GHz"}})
	assert.Equal(t, event.Hertz(3e9), machineOf(t, e, settings[1], 0).Core.Clock)
	assert.Equal(t, 3e9, e.Axes[0].Columns()[1].Values[0].Number)
}

func TestSetCannotRemoveASectionThatAnAxisSets(t *testing.T) {
	_, err := parse(t, "workload: w\nsweep: {l2.size: [1MiB, 2MiB]}", Flags{Set: []string{"l2=none"}})
	assert.ErrorContains(t, err, "--set: l2: the axis l2.size would bring it back")
}

func TestAnOffloadIsComparedWithTheSameProgramWithoutIt(t *testing.T) {
	e, settings := mustParse(t, "workload: w\noffload: {p: {symbol: f, transfer: {bytes: 400}}}\nsweep: {offload.p.latency: [24, 48]}", Flags{})
	require.Equal(t, []string{"software"}, e.Baselines())
	assert.Equal(t, configs.Offload{Symbol: "f", Latency: 48, Transfer: configs.OffloadTransfer{Bytes: 400, BytesPerCycle: 8}}, machineOf(t, e, settings[1], 0).Offload["p"])
	assert.Empty(t, machineOf(t, e, settings[1], 1).Offload)
}

func TestMistakesNameTheLineTheKeyAndTheFix(t *testing.T) {
	for text, want := range map[string]string{
		"baseline: [b]":                                                     "baseline: unknown key; did you mean baselines?",
		"args: --bytes 10":                                                  `args: "--bytes 10" would be one argument; write [--bytes, 10]`,
		"core: {width: 1}":                                                  "core: this is a key of the machine; put it under `set`",
		"machine: {extends: minor}":                                         "machine: name a preset or a file here",
		"seeds: [1, 2]":                                                     "seeds: give how many",
		"sweep: {memory.latency: [10, 20ns]}":                               "memory.latency: it mixes cycles and times",
		"sweep: {memory.latency: {from: 10, to: 20ns}}":                     "memory.latency: it mixes cycles and times",
		"seeds: 0":                                                          "seeds: 0 is too small",
		"check: {ignore: '('}":                                              "check.ignore: error parsing regexp",
		"check: nothing":                                                    `check.mode: "nothing" is not allowed`,
		"set: {core.clok: 1GHz}":                                            "core.clok: unknown key; did you mean core.clock?",
		"baselines: [b, b]":                                                 "baselines: two are called b",
		"baselines: [{set: {core.width: 1}}]":                               "baselines: this one needs a name",
		"baselines: [{name: b, regions: {r: 0}}]":                           "baselines.regions: it must name the experiment's regions",
		"sweep: {machines: [minor]}":                                        "machines: unknown key; did you mean machine?",
		"sweep: {var.n: [1]}":                                               "var.n: unknown key; did you mean vars.n?",
		"sweep: {l1d.ways: []}":                                             "l1d.ways: the axis has no values",
		"sweep:\n l1d.ways: 1, 2":                                           "l1d.ways: put brackets around a list",
		"sweep: {l1d.ways: [1, 0]}":                                         "l1d.ways: 0 is too small",
		"sweep: {l1d.size: [1KiB, 1024]}":                                   `l1d.size: the axis has "1KiB" twice`,
		"sweep: {l1d.ways: {from: 4, to: 1}}":                               "l1d.ways: `from` is greater than `to`",
		"sweep: {l1d.ways: {from: 1, to: 4, step: 0}}":                      "l1d.ways: `step` must be more than 0",
		"sweep: {l1d.ways: {from: 1, to: 4, times: 1}}":                     "l1d.ways: `times` must be more than 1",
		"sweep: {l1d.ways: {from: 1, to: 4, setp: 1}}":                      `l1d.ways: a range has no key "setp"; did you mean step?`,
		"sweep: {machine: {from: 1, to: 4}}":                                "machine: only a number can have a range",
		"sweep: {vars.n: {from: 1, to: 1e12}}":                              "vars.n: the range has more values than the limit of 1000000 points",
		"sweep: {vars.n: {from: 9007199254740993, to: 9007199254740995}}":   "vars.n: a range is exact only below 2^53",
		"sweep: {p: {l1d.ways: [1, 2], l2.ways: [1]}}":                      "l2.ways: it has 1 values and l1d.ways has 2",
		"sweep: {l1d.ways: [1], p: [{l1d.ways: 2}]}":                        "l1d.ways: also swept at",
		"sweep: {l1d.ways: [1]}\nexclude: {l1d.way: 1}":                     "l1d.way: it is not swept; did you mean l1d.ways?",
		"sweep: {l1d.ways: [1]}\nexclude: {l1d.ways: 2}":                    `l1d.ways: the axis has no value "2"`,
		"sweep: {l1d.ways: [1]}\nsearch: l1d.ways":                          "search: a speed-up needs a baseline",
		"published: {label: l, speedup: 2, source: s, baseline: b}":         "published.baseline: none is called b",
		"sweep: {vars.a: {from: 1, to: 1001}, vars.b: {from: 1, to: 1000}}": "sweep: its axes and seeds make 1001000 points, over the limit of 1000000",
		"baselines: b\nsweep: {machine: [minor]}\nsearch: {axis: machine}":  "search: machine holds no numbers",
	} {
		_, err := parse(t, "workload: w\n"+text, Flags{})
		assert.ErrorContains(t, err, "e.yaml:"+string(rune('2'+strings.Count(text, "\n")))+": "+want)
	}
}

func TestAnUnknownPlaceholderIsRefused(t *testing.T) {
	e, settings := mustParse(t, "workload: w\nvars: {bytes: 1}\nargs: ['{byets}']", Flags{})
	_, err := e.Invocation(settings[0], e.Roles[0], 0)
	assert.ErrorContains(t, err, "e.yaml:3: args: {byets} has no value here; did you mean {bytes}?")
}

func FuzzExperiment(f *testing.F) {
	for _, name := range configs.Experiments() {
		source, _ := configs.Source(name)
		f.Add(string(source), "core.width=1", "vars.n=1,2")
	}
	f.Add("workload: w\nsweep: {p: [{name: a, l2: none}], l1d: {ways: {from: 1, to: 2}}}\nexclude: {p: a, l1d.ways: 1}", "p=a", "args=[a],[b]")
	f.Fuzz(func(t *testing.T, text, set, axis string) {
		e, err := parse(t, text, Flags{Set: []string{set}, Axes: []string{axis}})
		if err != nil {
			return
		}
		setting := e.Setting(make([]int, len(e.Axes)))
		e.Excluded(setting)
		for _, role := range e.Roles {
			if run, err := e.Invocation(setting, role, 0); err == nil {
				require.Len(t, run.Regions, len(e.Regions))
			}
			if machine, _, err := e.Machine(setting, role, configs.DefaultMachine); err == nil {
				require.NotZero(t, machine.Core.Clock)
			}
		}
	})
}
