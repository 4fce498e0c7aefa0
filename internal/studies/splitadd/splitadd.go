// Package splitadd analyses the experiment on the split adder of Baik and Kim. Importing it registers the study.
package splitadd

import (
	"math"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
)

func init() { sweep.RegisterStudy("splitadd-width", study) }

const (
	bitsKey     = "units.splitadd.bits"
	transferKey = "units.splitadd.transfer.latency"
	ordinary    = "k32" // the baseline with 32-bit adders
	blockBits   = 512
)

// gains are improvements over 32-bit adders, as fractions.
type gains struct{ throughput, areaDelay, energyDelay float64 }

var published = map[string]gains{
	"16": {0.186, 0.191, 0.202},
	"8":  {0.373, 0.416, 0.448},
	"4":  {0.538, 0.648, 0.656},
	"2":  {0.842, 1.078, 1.030},
	"1":  {1.121, 1.498, 1.393},
}

// A design is a width's inputs, and a time that was simulated with them.
type design struct{ area, milliwatts, picoseconds float64 }

func (d design) gainsOver(base design) gains {
	speedup := base.picoseconds / d.picoseconds
	return gains{speedup - 1, speedup*base.area/d.area - 1, speedup*speedup*base.milliwatts/d.milliwatts - 1}
}

// designsOf returns the engine with its time for one block, and with the whole program's.
func designsOf(a *report.Analysis, means report.Means) (block, program design, err error) {
	runs, err := a.Runs(means)
	if err != nil || len(runs) == 0 || len(runs[0].Hardware) == 0 {
		unknown := design{math.NaN(), math.NaN(), math.NaN()}
		return unknown, unknown, err
	}
	inputs, counters := runs[0].Hardware[0], runs[0].Counters
	perBlock := float64(counters["units.splitadd.compute_ps"]) / float64(counters["units.splitadd.instructions.shaec"])
	return design{inputs.Area, inputs.PowerMilliwatts, perBlock}, design{inputs.Area, inputs.PowerMilliwatts, means.Picoseconds}, nil
}

// label names a width, and says so if its digest is not SHA-256.
func label(bits string) doc.Cell {
	if bits == "32" {
		return doc.Text("32")
	}
	return doc.Text(bits + " (not SHA-256)")
}

func study(a *report.Analysis) ([]doc.Section, error) {
	all := view.Of(a)
	engine := all.Where("form", "engine")
	claims, err := claimsTable(a, engine.First(transferKey))
	if err != nil {
		return nil, err
	}
	quality, err := qualitySection(all.Split(bitsKey))
	if err != nil {
		return nil, err
	}
	circuits, err := circuitsSection()
	if err != nil {
		return nil, err
	}
	curves := engine.Curves(transferKey, "transfer latency (cycles)", ordinary)
	curves.X.Log, curves.Y.Log = false, false
	return view.Prune([]doc.Section{
		{Title: "The paper's gains, for one block and for the whole program", Blocks: []doc.Block{
			doc.Paragraph("Each gain is over the engine with 32-bit adders. Area, delay and power are inputs from the paper's Table 1, and the times " +
				"are simulated. A block's time leaves out every transfer, as the paper does. The program's includes them, with the lowest transfer latency swept. " +
				"Table 1 prints the conventional area as 11946.2 µm², but the published area-delay gains follow from 11964.2, which adds up to 0.3 points."),
			claims,
			doc.Paragraph("As an instruction, the adder takes the same core cycles at every width, because the core's clock does not follow its delay."),
		}},
		{Title: "What transfers leave of the gain", Blocks: []doc.Block{
			doc.Paragraph("The engine takes in a block while it compresses the one before. Once a transfer is the slower of the two, the width no longer matters."),
			engine.Pivot("splitadd-transfer", "The engine's speed-up over 32-bit adders, by transfer latency. Below 32 bits it is not SHA-256.", transferKey, ordinary),
			doc.Figure{Name: "splitadd-transfer", Caption: "The engine's speed-up over 32-bit adders, for each width.", Chart: curves},
		}},
		circuits,
		quality,
	}), nil
}

func claimsTable(a *report.Analysis, engine view.View) (doc.Table, error) {
	others := engine.Others(bitsKey)
	table := view.NewTable("splitadd-claims", "Gains of the engine: published, simulated for one block, and simulated for the whole program.", others,
		"k", "Gbit/s, block", "throughput: published", "throughput: block", "throughput: program", "area-delay: published", "area-delay: block", "area-delay: program",
		"energy-delay: published", "energy-delay: block", "energy-delay: program")
	for _, group := range engine.Split(others...) {
		for _, width := range group.Split(bitsKey) {
			block, program, err := designsOf(a, width.Workload())
			if err != nil {
				return table, err
			}
			baseBlock, baseProgram, err := designsOf(a, width.Against(ordinary).Baseline)
			if err != nil {
				return table, err
			}
			claimed, found := published[width.Name()]
			if !found {
				claimed = gains{math.NaN(), math.NaN(), math.NaN()}
			}
			b, p := block.gainsOver(baseBlock), program.gainsOver(baseProgram)
			table.Rows = append(table.Rows, group.Row(label(width.Name()), doc.Number(1000*blockBits/block.picoseconds),
				doc.Percent(claimed.throughput), doc.Percent(b.throughput), doc.Percent(p.throughput),
				doc.Percent(claimed.areaDelay), doc.Percent(b.areaDelay), doc.Percent(p.areaDelay),
				doc.Percent(claimed.energyDelay), doc.Percent(b.energyDelay), doc.Percent(p.energyDelay)))
		}
	}
	return table, nil
}
