package shatr

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
)

const algorithmKey = "algorithm"

// The columns of an instruction mix, and the classes that each takes in.
var mixColumns = []struct {
	name    string
	classes []string
}{
	{"arithmetic", []string{"int_alu", "bit_manip", "int_mul", "int_div"}},
	{"loads", []string{"load"}},
	{"stores", []string{"store"}},
	{"control", []string{"branch", "jump", "jump_indirect"}},
	{"Keccak unit", []string{"unit"}},
}

// algorithms compares the algorithms' gains, and gives the instruction mix before and after.
func algorithms(sweep *report.Analysis) ([]doc.Section, error) {
	all := view.Of(sweep)
	// A program runs the same instructions on every machine.
	oneMachine := all.First(machineKey)
	brief, err := mixTable(sweep, "mix", "The instruction mix of one algorithm.", oneMachine.Prefer(algorithmKey, "SHA3-256"))
	if err != nil {
		return nil, err
	}
	full, err := mixTable(sweep, "mix-by-algorithm", "The instruction mix of each algorithm and program.", oneMachine)
	if err != nil {
		return nil, err
	}
	return []doc.Section{
		{Title: "Gain and instruction mix", Blocks: []doc.Block{
			doc.Figure{
				Name:    "algorithms",
				Caption: "The speed-up of each algorithm on " + oneMachine.Value(machineKey).Text + ", by the message's length.",
				Chart:   oneMachine.Bars(algorithmKey, "speed-up over "+optimized, view.SpeedupOver(optimized)),
			},
			brief,
		}},
		{Title: "Instruction mix by algorithm", Detail: true, Blocks: []doc.Block{full}},
	}, nil
}

func mixTable(sweep *report.Analysis, name, caption string, v view.View) (doc.Table, error) {
	keys := append([]string{algorithmKey}, v.Others(algorithmKey)...)
	table := view.NewTable(name, caption, keys, "program", "instructions")
	table.Caches = doc.Unstated
	for _, column := range mixColumns {
		table.Header = append(table.Header, column.name)
	}
	for _, part := range v.Split(keys...) {
		var programs []report.Means
		for _, baseline := range sweep.Baselines {
			programs = append(programs, part.Against(baseline).Baseline)
		}
		for _, program := range append(programs, part.Workload()) {
			runs, err := sweep.Runs(program)
			if err != nil {
				return table, err
			}
			if len(runs) == 0 {
				continue
			}
			cells := []doc.Cell{doc.Text(program.Program), doc.Count(float64(runs[0].Instructions))}
			for _, column := range mixColumns {
				var count uint64
				for class, executed := range runs[0].Mix {
					if slices.Contains(column.classes, class) {
						count += executed
					}
				}
				cells = append(cells, doc.Percent(float64(count)/float64(runs[0].Instructions)))
			}
			table.Rows = append(table.Rows, part.Row(cells...))
		}
	}
	return table, nil
}
