package shatr

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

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
	const algorithmKey = "algorithm"
	all := viewOf(sweep)
	// A program runs the same instructions on every machine.
	oneMachine := all.first(machineKey)
	brief, err := mixTable("mix", "The instruction mix of one algorithm. report.html has all of them.", oneMachine.prefer(algorithmKey, "SHA3-256"), algorithmKey)
	if err != nil {
		return nil, err
	}
	full, err := mixTable("mix-by-algorithm", "The instruction mix of each algorithm and program.", oneMachine, algorithmKey)
	if err != nil {
		return nil, err
	}
	return []doc.Section{
		{Title: "Gain and instruction mix", Blocks: []doc.Block{
			doc.Figure{
				Name:    "algorithms",
				Caption: "Each algorithm, by machine and message bytes.",
				Chart:   all.bars(algorithmKey, "speed-up over "+optimized, speedupOver(optimized)),
			},
			brief,
		}},
		{Title: "Instruction mix by algorithm", Detail: true, Blocks: []doc.Block{full}},
	}, nil
}

func mixTable(name, caption string, v view, firstKey string) (doc.Table, error) {
	keys := append([]string{firstKey}, v.others(firstKey)...)
	table := newTable(name, caption, keys, "program", "instructions")
	for _, column := range mixColumns {
		table.Header = append(table.Header, column.name)
	}
	for _, part := range v.split(keys...) {
		var programs []report.Means
		for _, baseline := range v.sweep.Baselines {
			programs = append(programs, part.against(baseline).Baseline)
		}
		for _, program := range append(programs, part.workload()) {
			runs, err := v.sweep.Runs(program)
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
			table.Rows = append(table.Rows, part.row(cells...))
		}
	}
	return table, nil
}
