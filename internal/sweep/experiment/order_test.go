package experiment

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
)

// The places that can give a key, in the order of docs/experiments.md. Each gives its own number as the value.
const (
	inExtended = iota + 1
	inMachine
	inOffload
	inSet
	onAxis
	onAxisFlag
	inSetFlag
	inLaterSetFlag
	inBaseline
	onSecondAxis // which has no place in the order
)

// spell writes "key: value" with each dot either kept or nested.
func spell(t *rapid.T, key string, value any) string {
	names := strings.Split(key, ".")
	text := fmt.Sprint(names[len(names)-1], ": ", value)
	for i := len(names) - 2; i >= 0; i-- {
		if rapid.Bool().Draw(t, "nested") {
			text = names[i] + ": {" + text + "}"
		} else {
			text = names[i] + "." + text
		}
	}
	return text
}

// spellAxis writes an axis in any of its forms. Only a plain one can have its values replaced by a flag.
func spellAxis(t *rapid.T, key, name string, value int) (text string, plain bool) {
	dot := strings.LastIndex(key, ".")
	forms := []string{
		spell(t, key, []int{value}),
		fmt.Sprintf("%s: [{%s: %d}]", key[:dot], key[dot+1:], value),
		fmt.Sprintf("%s: {vars.%[1]s: [0], %s: [%d]}", name, key, value),
		fmt.Sprintf("%s: [{name: row, %s}]", name, spell(t, key, value)),
	}
	form := rapid.IntRange(0, len(forms)-1).Draw(t, "form")
	return forms[form], form == 0
}

func spellFlag(t *rapid.T, key string, value int) string {
	if section, rest, _ := strings.Cut(key, "."); rapid.Bool().Draw(t, "as a section") {
		return section + "={" + spell(t, rest, value) + "}"
	}
	return fmt.Sprint(key, "=", value)
}

func valueIn(machine *configs.Machine, key string) string {
	node := config.Encode(machine)
	for name := range strings.SplitSeq(key, ".") {
		node = node.Get(name)
	}
	return node.Text
}

func TestAKeyGivenTwiceFollowsTheOrderOrIsRefused(t *testing.T) {
	// The later places would nearly always hide the earlier, so some rounds go without them.
	for _, latest := range []int{inSet, onAxisFlag, inLaterSetFlag} {
		rapid.Check(t, keyFollowsTheOrder(t.TempDir(), latest))
	}
}

func keyFollowsTheOrder(folder string, latest int) func(*rapid.T) {
	return func(t *rapid.T) {
		key := rapid.SampledFrom([]string{"l2.tag_latency", "units.keccak.round.latency", "offload.p.latency"}).Draw(t, "key")
		offloaded := strings.HasPrefix(key, "offload")
		files := map[string][]string{
			"base.yaml": {"extends: minor", spell(t, key, inExtended)},
			"m.yaml":    {"extends: base.yaml"},
			"e.yaml":    {"workload: w", "machine: m.yaml"},
		}
		last := inExtended
		given := func(place int) bool {
			yes := (place <= latest || place == inBaseline) && rapid.Bool().Draw(t, fmt.Sprint("given at ", place))
			if yes && place < inBaseline {
				last = place
			}
			return yes
		}
		add := func(file, line string) { files[file] = append(files[file], line) }
		if offloaded {
			add("base.yaml", "offload.p.symbol: f")
		}
		var flags Flags
		var axes []string
		plain := true
		if given(inMachine) {
			add("m.yaml", spell(t, key, inMachine))
		}
		if offloaded && given(inOffload) {
			add("e.yaml", spell(t, key, inOffload))
		}
		if given(inSet) {
			add("e.yaml", "set: {"+spell(t, key, inSet)+"}")
		}
		if given(onAxis) {
			axes = make([]string, 1)
			if axes[0], plain = spellAxis(t, key, "one", onAxis); rapid.IntRange(0, 3).Draw(t, "second axis") == 3 {
				second, _ := spellAxis(t, key, "two", onSecondAxis)
				axes = append(axes, second)
			}
			add("e.yaml", "sweep:\n  "+strings.Join(axes, "\n  "))
		}
		if given(onAxisFlag) {
			flags.Axes = []string{fmt.Sprint(key, "=", onAxisFlag)}
		}
		for _, place := range []int{inSetFlag, inLaterSetFlag} {
			if given(place) {
				flags.Set = append(flags.Set, spellFlag(t, key, place))
			}
		}
		baseline, own := "baselines: [b]", given(inBaseline)
		if own {
			baseline = "baselines: [{name: b, set: {offload.p.symbol: f, " + spell(t, key, inBaseline) + "}}]"
			if !offloaded {
				baseline = strings.Replace(baseline, "offload.p.symbol: f, ", "", 1)
			}
		}
		add("e.yaml", baseline)
		for _, name := range []string{"base.yaml", "m.yaml", "e.yaml"} {
			lines := rapid.Permutation(files[name]).Draw(t, name)
			require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(strings.Join(lines, "\n")), 0o666))
		}

		e, err := Load(filepath.Join(folder, "e.yaml"), flags)
		if err == nil {
			_, err = e.Combinations()
		}
		switch {
		case len(axes) == 2 && !flags.Narrow():
			require.Error(t, err)
			require.Regexp(t, `e.yaml:\d+: .*(also swept|already given) at .*e.yaml:\d+`, err.Error())
			return
		case len(axes) == 2:
			require.Error(t, err)
			return
		case err != nil:
			require.True(t, !plain && flags.Narrow(), "only a flag that cannot replace an axis is refused: %v", err)
			require.Regexp(t, `^--(set|axis): `, err.Error())
			return
		}
		setting := e.Setting(make([]int, len(e.Axes)))
		machine, _, err := e.Machine(setting, e.Roles[0], "")
		require.NoError(t, err)
		require.Equal(t, fmt.Sprint(last), valueIn(machine, key))
		if i := e.axisOf(key); i >= 0 {
			require.Equal(t, fmt.Sprint(last), e.Axes[i].valueOf(setting[i], key).Text, "the tables' column")
		}

		machine, _, err = e.Machine(setting, e.Roles[1], "")
		require.NoError(t, err)
		switch {
		case own:
			require.Equal(t, fmt.Sprint(inBaseline), valueIn(machine, key))
		case offloaded:
			require.Empty(t, machine.Offload)
		default:
			require.Equal(t, fmt.Sprint(last), valueIn(machine, key))
		}
	}
}

func TestSetComesAfterTheKeysBesideIt(t *testing.T) {
	e, settings := mustParse(t, "set: {workload: last, vars.n: 2, args: ['{n}']}\nworkload: first\nvars: {n: 1}\nargs: [a]", Flags{})
	run, err := e.Invocation(settings[0], e.Roles[0], 0)
	require.NoError(t, err)
	assert.Equal(t, "last", run.Workload.Written)
	assert.Equal(t, []string{"2"}, run.Args)
}

func TestASectionAndItsKeyInOneMappingAreRefused(t *testing.T) {
	for _, text := range []string{
		"set:\n l2: none\n l2.ways: 2",
		"set:\n l2.ways: 2\n l2: ~",
		"set:\n l2.ways: 2\n l2: {ways: 4}",
		"sweep:\n d: [{name: a, l2.ways: 2,\n  l2: none}]",
		"baselines:\n - {name: b, set: {l2: none,\n   l2.ways: 2}}",
	} {
		_, err := parse(t, "workload: w\n"+text, Flags{})
		require.Error(t, err, text)
		assert.Regexp(t, `e.yaml:4: l2.* at .*e.yaml:3; keep one`, err.Error())
	}
}

func TestNoneOnAnAxisStandsHoweverItIsSpelt(t *testing.T) {
	for _, word := range []string{"none", "None", "~", "null"} {
		e, settings := mustParse(t, "workload: w\nsweep: {l2: ["+word+"], l2.ways: [2]}", Flags{})
		assert.Nil(t, machineOf(t, e, settings[0], 0).L2, word)
	}
}

func TestAxesMayOverlapWhereThatIsExcluded(t *testing.T) {
	_, settings := mustParse(t, "workload: w\nsweep: {a: [{name: x, l1d.ways: 2}, {name: y}], l1d: [{ways: 8}, {mshrs: 2}]}\nexclude: {a: x, l1d: {ways: 8}}", Flags{})
	assert.Len(t, settings, 3)
}
