// Package placement analyses the experiment that puts one SHA-3 unit in the core, beside it and on the bus.
// Importing it registers the study.
package placement

import (
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
)

func init() { sweep.RegisterStudy("sha3-placement", study) }

const (
	placementKey, buffersKey, bytesKey = "placement", "vars.buffers", "vars.bytes"

	software, registers = "software", "registers"

	// margin is how much faster a design must be to count as ahead of another.
	margin = 1.02
	// roomForLabels is the top of a scale whose values end at 1.
	roomForLabels = 1.2
)

func study(a *report.Analysis) ([]doc.Section, error) {
	all := view.Of(a)
	return view.Prune([]doc.Section{
		{Title: "Where each placement breaks even", Blocks: []doc.Block{
			breakEvenTable(all),
			doc.Figure{
				Name: "placement-break-even", Chart: panels(all, doc.Scale{Label: "speed-up over software", Log: true}, breakEvenPanel),
				Caption: "Speed-up over software by the size of the message. A label marks the size from which a placement that starts behind stays ahead.",
			},
		}},
		{Title: "Where the best placement changes", Blocks: []doc.Block{
			leaderTable(all),
			doc.Figure{
				Name: "placement-cross-over", Chart: panels(all, doc.Scale{Label: "speed, as a share of the best", Covers: []float64{0, roomForLabels}}, crossOverPanel),
				Caption: "Each placement, with its better number of buffers, against the fastest at that size. A label marks each size at which another takes the lead.",
			},
		}},
	}), nil
}

// sizesOf splits a view by the size of the message, the smallest first.
func sizesOf(v view.View) []view.View {
	sizes := v.Split(bytesKey)
	slices.SortStableFunc(sizes, func(a, b view.View) int { return int(bytesOf(a) - bytesOf(b)) })
	return sizes
}

func bytesOf(v view.View) float64 { return v.Value(bytesKey).Number }

func sizeName(bytes float64) string {
	for i, unit := range []string{"MiB", "KiB"} {
		if scaled := bytes / math.Exp2(float64(20-10*i)); scaled >= 1 && scaled == math.Trunc(scaled) {
			return fmt.Sprintf("%.0f %s", scaled, unit)
		}
	}
	return fmt.Sprintf("%.0f B", bytes)
}

// staysFrom returns the index from which every ratio that was measured reaches a target, or len(ratios) if the last does not.
func staysFrom(ratios []float64, target float64) int {
	from := len(ratios)
	for i, ratio := range slices.Backward(ratios) {
		if ratio < target {
			break
		} else if !math.IsNaN(ratio) {
			from = i
		}
	}
	return from
}

func measured(sizes []view.View, measure func(view.View) float64) (values []float64) {
	for _, size := range sizes {
		values = append(values, measure(size))
	}
	return values
}

// fromCell names the size from which a measure reaches a target.
func fromCell(sizes []view.View, measure func(view.View) float64, target float64) doc.Cell {
	ratios := measured(sizes, measure)
	switch from := staysFrom(ratios, target); {
	case !slices.ContainsFunc(ratios, func(ratio float64) bool { return !math.IsNaN(ratio) }):
		return doc.Text(doc.Absent)
	case from == len(sizes):
		return doc.Text("never")
	case from == 0:
		return doc.Text("always")
	default:
		return doc.Cell{Text: sizeName(bytesOf(sizes[from])), Value: bytesOf(sizes[from]), Numeric: true}
	}
}

func breakEvenTable(all view.View) doc.Table {
	keys := all.Others(bytesKey)
	table := view.NewTable("placement-break-even", "The least of the sizes tried from which each design stays ahead, and its cost at the two ends.", keys,
		"beats software from", "beats registers from", "beats one buffer by 2% from", "cycles, shortest message", "cycles a byte, longest")
	for _, design := range all.Split(keys...) {
		sizes, single := sizesOf(design), all.Where(buffersKey, "1")
		for _, key := range all.Others(bytesKey, buffersKey) {
			single = single.Where(key, design.Value(key).Text)
		}
		overSingle := func(size view.View) float64 {
			if size.Value(buffersKey).Text == "1" {
				return math.NaN()
			}
			return single.Where(bytesKey, size.Name()).Cycles() / size.Cycles()
		}
		longest := sizes[len(sizes)-1]
		table.Rows = append(table.Rows, design.Row(
			fromCell(sizes, view.SpeedupOver(software), 1), fromCell(sizes, view.SpeedupOver(registers), 1), fromCell(sizes, overSingle, margin),
			doc.Count(sizes[0].Cycles()), doc.Number(longest.Cycles()/bytesOf(longest))))
	}
	return table
}

// A reign is a run of sizes over which one placement leads. Each end is the row of its best design there.
type reign struct{ first, last view.View }

// fastest returns the row that takes the fewest cycles at one size.
func fastest(size view.View) (best view.View, found bool) {
	for _, design := range size.Split(placementKey, buffersKey) {
		if cycles := design.Cycles(); !math.IsNaN(cycles) && (!found || cycles < best.Cycles()) {
			best, found = design, true
		}
	}
	return best, found
}

// reigns follows the lead on one machine. A placement keeps it until another is ahead by the margin.
func reigns(machine view.View) (all []reign) {
	for _, size := range sizesOf(machine) {
		best, found := fastest(size)
		if n := len(all) - 1; n >= 0 {
			if holder, ran := fastest(size.Where(placementKey, all[n].first.Value(placementKey).Text)); ran && holder.Cycles() < margin*best.Cycles() {
				all[n].last = holder
				continue
			}
		}
		if found {
			all = append(all, reign{best, best})
		}
	}
	return all
}

func leaderTable(all view.View) doc.Table {
	keys := all.Others(placementKey, buffersKey, bytesKey)
	table := view.NewTable("placement-cross-over", "The fastest placement, each with its better number of buffers. It keeps the lead until another is 2% ahead.", keys,
		"best placement", "from", "to", "buffers, at the last", "over software", "over registers")
	for _, machine := range all.Split(keys...) {
		for _, r := range reigns(machine) {
			table.Rows = append(table.Rows, machine.Row(
				doc.Text(r.first.Value(placementKey).Text), doc.Text(sizeName(bytesOf(r.first))), doc.Text(sizeName(bytesOf(r.last))),
				doc.Text(r.last.Value(buffersKey).Text), doc.Times(r.last.Speedup(software)), doc.Times(r.last.Speedup(registers))))
		}
	}
	return table
}
