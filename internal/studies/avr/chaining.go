package avr

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
	"github.com/cyclesweep/cyclesweep/results"
)

const (
	waitStatesKey = "avr.sram_wait_states"
	standard      = "avr-sha3-standard"
)

// Figures from elsewhere: the paper's gain, and the cycles of a permutation in the Keccak team's AVR code on simavr.
const (
	publishedGain     = 0.261
	keccakTeamFast    = 141_598
	keccakTeamCompact = 176_360
)

var rates = map[string]int{"sha3-224": 144, "sha3-256": 136, "sha3-384": 104, "sha3-512": 72}

// hashRun is one program's run.
type hashRun struct{ *results.Run }

func (r hashRun) argument(name string) string {
	if at := slices.Index(r.Args, name); at >= 0 && at+1 < len(r.Args) {
		return r.Args[at+1]
	}
	return ""
}

// size returns the bytes of the message, and the permutations that they take: NaN if the arguments do not say.
func (r hashRun) size() (bytes, permutations float64) {
	size, err := strconv.Atoi(r.argument("--bytes"))
	if rate, known := rates[r.argument("--algorithm")]; known && err == nil {
		return float64(size), float64(size/rate + 1)
	}
	return math.NaN(), math.NaN()
}

func (r hashRun) counter(name string) float64 { return float64(r.Counters[name]) }

// programs returns the runs of a view's first row: the workload's, then each baseline's, less any that failed.
func programs(sweep *report.Analysis, v view.View) ([]hashRun, error) {
	all := []report.Means{v.Workload()}
	for _, baseline := range sweep.Baselines {
		all = append(all, v.Against(baseline).Baseline)
	}
	var found []hashRun
	for _, means := range all {
		runs, err := sweep.Runs(means)
		if err != nil {
			return nil, err
		}
		if len(runs) > 0 {
			found = append(found, hashRun{runs[0]})
		}
	}
	return found, nil
}

func chaining(sweep *report.Analysis) ([]doc.Section, error) {
	all := view.Of(sweep)
	noWaits := all.Prefer(waitStatesKey, "0")
	costs, err := costTable(sweep, noWaits, "cost", "With the fewest wait states swept. Loads and stores are instructions, of a byte each.")
	if err != nil {
		return nil, err
	}
	allCosts, err := costTable(sweep, all, "cost-by-wait-states", "At every setting.")
	if err != nil {
		return nil, err
	}
	typical := noWaits.Prefer(algorithmKey, "sha3-256")
	runs, err := programs(sweep, typical)
	if err != nil {
		return nil, err
	}
	gain := func(v view.View) float64 { return 100 * (v.Speedup(standard) - 1) }
	chart := all.Bars(waitStatesKey, "% faster than "+standard, gain)
	chart.Levels = []doc.Tick{{At: 100 * publishedGain, Label: "26.1% (published)"}}

	return []doc.Section{
		{Title: "Beside the published 26.1%", Blocks: append(comparison(typical, runs),
			doc.Figure{Name: "chaining-gain", Caption: "What chaining alone buys, by wait states on SRAM.", Chart: chart},
		)},
		{Title: "Cycles per byte, loads and stores", Blocks: []doc.Block{costs}},
		{Title: "Flash and RAM", Blocks: []doc.Block{footprintTable(runs)}},
		{Title: "Cycles per byte by wait states", Detail: true, Blocks: []doc.Block{allCosts}},
	}, nil
}

// comparison sets the gain over each kind of baseline beside the published one.
func comparison(v view.View, runs []hashRun) []doc.Block {
	table := doc.Table{
		Name: "published-gain", Header: []string{"chaining against", "source", "cycles a permutation", "chaining is faster by"},
		Caption: "With the fewest wait states swept. Ours include absorbing the block. The Keccak team's are the permutation alone, with no wait states.",
	}
	if math.IsNaN(v.Cycles()) {
		return nil
	}
	_, permutations := runs[0].size()
	chained := float64(runs[0].Cycles) / permutations
	add := func(name, source string, cycles, gain float64) {
		table.Rows = append(table.Rows, []doc.Cell{doc.Text(name), doc.Text(source), doc.Count(cycles), doc.Percent(gain)})
	}
	for _, run := range runs[1:] {
		cycles := float64(run.Cycles) / permutations
		add(run.Program, "simulated", cycles, cycles/chained-1)
	}
	add("the Keccak team's fast code", "stated, as measured on simavr", keccakTeamFast, keccakTeamFast/chained-1)
	add("the Keccak team's compact code", "stated, as measured on simavr", keccakTeamCompact, keccakTeamCompact/chained-1)
	add("the paper's baseline, at most", "published", math.NaN(), publishedGain)
	return []doc.Block{doc.Paragraph(fmt.Sprintf(
		"The chained code takes %s cycles a permutation. That is %s faster than the same code with θ in a pass of its own, "+
			"which is what the method itself buys: the pass that it removes is partly paid back in loads of D. "+
			"A gain over someone else's code, as the published one is, also counts every other difference in tuning.",
		doc.Count(chained), doc.Percent(v.Speedup(standard)-1))), table}
}

func costTable(sweep *report.Analysis, v view.View, name, caption string) (doc.Table, error) {
	keys := append([]string{algorithmKey}, v.Others(algorithmKey)...)
	table := view.NewTable(name, caption, keys, "program", "cycles per byte", "loads a permutation", "stores a permutation")
	for _, part := range v.Split(keys...) {
		runs, err := programs(sweep, part)
		if err != nil {
			return table, err
		}
		for _, run := range runs {
			bytes, permutations := run.size()
			table.Rows = append(table.Rows, part.Row(doc.Text(run.Program), doc.Number(float64(run.Cycles)/bytes),
				doc.Count(run.counter("core.loads")/permutations), doc.Count(run.counter("core.stores")/permutations)))
		}
	}
	return table, nil
}

func footprintTable(runs []hashRun) doc.Table {
	table := doc.Table{
		Name: "footprint", Header: []string{"program", "flash", "static RAM", "peak stack"},
		Caption: "In bytes, for the whole program: its options, its block of input and its printing are included. They do not depend on the digest size.",
	}
	for _, run := range runs {
		table.Rows = append(table.Rows, []doc.Cell{
			doc.Text(run.Program), doc.Count(run.counter("program.flash_bytes")),
			doc.Count(run.counter("program.static_ram_bytes")), doc.Count(run.counter("program.peak_stack_bytes")),
		})
	}
	return table
}
