// Package aeskey analyses the experiment on the key schedules of Manoj Kumar and Karthigaikumar.
// Importing it registers the study.
package aeskey

import (
	"errors"
	"fmt"
	"math"

	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/quality"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
)

func init() { sweep.RegisterStudy("aes-key-schedule", study) }

const (
	scheduleKey = "units.aeskey.schedule"
	keyBitsKey  = "vars.key_bits"
	blocksKey   = "vars.blocks"
	standard    = "standard" // the schedule, and the baseline that has it

	// negligible is the speed-up below which a schedule has stopped mattering.
	negligible = 1.01
)

// label names a schedule, and says so if it is not AES.
func label(schedule string) doc.Cell {
	if schedule == standard {
		return doc.Text(schedule)
	}
	return doc.Text(schedule + " (not AES)")
}

func study(a *report.Analysis) ([]doc.Section, error) {
	all := view.Of(a)
	engine := all.Where("workload", "aes-engine")
	expansion, expansionErr := expansionTable(all.Where("workload", "aes-keyunit").First(blocksKey))
	throughput, throughputErr := throughputTable(engine.Prefer(scheduleKey, "forkjoin").Prefer(keyBitsKey, "128"))
	avalanche, avalancheErr := avalancheTable(all)
	circuits, circuitsErr := circuitsSection()
	curves := engine.Prefer(keyBitsKey, "128").Curves(blocksKey, "blocks for each key", standard)
	curves.Y.Log = false
	return view.Prune([]doc.Section{
		{Title: "Where key agility stops mattering", Blocks: []doc.Block{
			expansion,
			agilityTable(all),
			doc.Figure{Name: "aes-agility", Caption: "The engine's speed-up over FIPS 197's schedule.", Chart: curves},
		}},
		{Title: "The paper's throughput, and a program's", Blocks: []doc.Block{
			doc.Paragraph("The paper's 56,140 Mbit/s is one block in each cycle of 2.28 ns, with no key to expand and no block to move."),
			throughput,
		}},
		circuits,
		{Title: "What the faster schedules cost in quality", Blocks: []doc.Block{
			doc.Paragraph("The pipelined and forkjoin schedules are not AES, and the paper's claim of equal security does not follow from its design: " +
				"some key bits reach the last subkey without passing an S-box, or never reach it. The cipher's rounds hide that in the ciphertext, which shows nothing about related-key attacks."),
			avalanche,
		}},
	}), errors.Join(expansionErr, throughputErr, avalancheErr, circuitsErr)
}

func expansionTable(keyUnit view.View) (doc.Table, error) {
	others := keyUnit.Others(scheduleKey)
	table := view.NewTable("aes-expansion", "Nanoseconds from the start of an expansion until every subkey exists.", others)
	for _, schedule := range keyUnit.Split(scheduleKey) {
		table.Header = append(table.Header, label(schedule.Name()).Text)
	}
	for _, group := range keyUnit.Split(others...) {
		var cells []doc.Cell
		for _, column := range keyUnit.Split(scheduleKey) {
			schedule := group.Where(scheduleKey, column.Name())
			picoseconds, timeErr := schedule.Counter("units.aeskey.compute_ps")
			keys, keysErr := schedule.Counter("units.aeskey.instructions.aeskx")
			if err := errors.Join(timeErr, keysErr); err != nil {
				return table, err
			}
			cells = append(cells, doc.Number(picoseconds/keys/1000))
		}
		table.Rows = append(table.Rows, group.Row(cells...))
	}
	return table, nil
}

func agilityTable(all view.View) doc.Table {
	others, columns := all.Others(scheduleKey, blocksKey), all.Split(blocksKey)
	table := view.NewTable("aes-agility", "The whole program's speed-up over FIPS 197's schedule, by blocks for each key.", others, "schedule")
	for _, blocks := range columns {
		table.Header = append(table.Header, blocks.Name())
	}
	table.Header = append(table.Header, "under 1% from")
	for _, group := range all.Split(others...) {
		for _, schedule := range group.Split(scheduleKey) {
			if schedule.Name() == standard {
				continue
			}
			cells, from := []doc.Cell{label(schedule.Name())}, math.NaN()
			for _, blocks := range columns {
				speedup := schedule.Where(blocksKey, blocks.Name()).Speedup(standard)
				cells = append(cells, doc.Fixed(speedup, 3).Suffixed("×"))
				if speedup >= negligible {
					from = math.NaN()
				} else if math.IsNaN(from) && !math.IsNaN(speedup) {
					from = blocks.Value(blocksKey).Number
				}
			}
			table.Rows = append(table.Rows, group.Row(append(cells, doc.Count(from))...))
		}
	}
	return table
}

func throughputTable(engine view.View) (doc.Table, error) {
	keys := engine.Others()
	caption := fmt.Sprintf("aes-engine with %s-bit keys and the %s schedule.", engine.Value(keyBitsKey).Text, label(engine.Value(scheduleKey).Text))
	table := view.NewTable("aes-throughput", caption, keys, "cycles a block", "share of the published rate", "over aes-software", "over aes-zkn")
	for _, row := range engine.Split(keys...) {
		blocks, err := row.Counter("units.aeskey.blocks")
		if err != nil {
			return table, err
		}
		table.Rows = append(table.Rows, row.Row(doc.Number(row.Cycles()/blocks), doc.Percent(blocks/row.Cycles()),
			doc.Times(row.Speedup("aes-software")), doc.Times(row.Speedup("aes-zkn"))))
	}
	return table, nil
}

func avalancheTable(all view.View) (doc.Table, error) {
	const keys = 64
	table := doc.Table{
		Name: "aes-avalanche", Caches: doc.Unstated,
		Caption: fmt.Sprintf("Strict avalanche: each bit of %d random keys is flipped in turn. The ideal is 64 of 128 bits. "+
			"A fixed pair is a key bit and a subkey bit that always flips with it, or never does.", keys),
		Header: []string{"key bits", "schedule", "last subkey: bits changed", "last subkey: by the weakest key bit", "fixed pairs",
			"ciphertext: bits changed", "ciphertext: by the weakest key bit", "p-value, all pairs"},
	}
	for _, size := range all.Split(keyBitsKey) {
		for _, schedule := range size.Split(scheduleKey) {
			keyed, err := quality.KeyedAES(schedule.Name())
			if err != nil {
				return table, err
			}
			keyBits := int(size.Value(keyBitsKey).Number)
			if keyBits != 128 && keyBits != 192 && keyBits != 256 {
				continue // its points have failed, and the report says why
			}
			const block = quality.BlockBytes
			avalanche := quality.MeasureAvalanche(keyed, 2*block, keyBits/8, keys)
			subkey, ciphertext := avalanche.Outputs(0, block).Summary(), avalanche.Outputs(block, 2*block).Summary()
			table.Rows = append(table.Rows, []doc.Cell{
				doc.Count(float64(keyBits)), label(schedule.Name()), doc.Fixed(subkey.Mean, 1), doc.Fixed(subkey.Weakest, 1), doc.Percent(subkey.Fixed),
				doc.Fixed(ciphertext.Mean, 1), doc.Fixed(ciphertext.Weakest, 1), doc.Fixed(ciphertext.PValue, 3),
			})
		}
	}
	return table, nil
}
