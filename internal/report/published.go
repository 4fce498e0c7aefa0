package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
)

// cell keeps the digits that were published.
func (p Published) cell() doc.Cell {
	return doc.Cell{Text: fmt.Sprintf("%g×", p.Speedup), Value: p.Speedup, Numeric: true}
}

// covers reports whether a published figure is to be compared with a row.
func (a *Analysis) covers(p Published, row *Row, baseline int) bool {
	if p.Baseline != "" && p.Baseline != a.Baselines[baseline] || p.Region != "" && p.Region != row.Region {
		return false
	}
	for key, text := range p.Where {
		if value, swept := a.Value(*row, key); swept && value.Text != text {
			return false
		}
	}
	return true
}

func (a *Analysis) published() doc.Section {
	var sources doc.List
	for _, p := range a.Published {
		if p.Source != "" {
			sources = firstFew(sources, []string{"Source: " + p.Source})
		}
	}
	if len(a.publishedTable().Rows) == 0 {
		return doc.Section{}
	}
	return doc.Section{Title: "Beside published figures", Blocks: append(a.ColdAndWarm((*Analysis).publishedTable), sources)}
}

func (a *Analysis) publishedTable() doc.Table {
	table := doc.Table{
		Name:    "published",
		Caption: "Published speed-ups, which are inputs, beside the simulated ones over the settings that they apply to.",
		Header:  []string{"claim", "published", "baseline", "at", "settings", "arithmetic mean", "geometric mean", "maximum", "nearest", "nearest at"},
	}
	for _, p := range a.Published {
		var where []string
		for _, key := range sortedKeys(p.Where) {
			where = append(where, a.inShort(Axis{Key: key}, Value{Text: p.Where[key]}))
		}
		for _, b := range a.rivals {
			of := speedupOver(b)
			rows := filter(having(a.all(), of), func(row *Row) bool { return a.covers(p, row, b) })
			if len(rows) == 0 {
				continue
			}
			s := spreadOf(rows, of)
			nearest := slices.MinFunc(rows, byKey(func(row *Row) float64 { return math.Abs(math.Log(of(row).Value / p.Speedup)) }))
			free := filter(a.varied(), func(axis int) bool { return p.Where[a.Axes[axis].Key] == "" })
			table.Rows = append(table.Rows, []doc.Cell{
				doc.Text(p.Label), p.cell(), doc.Text(a.Label(a.Baselines[b])),
				doc.Text(join(", ", where...)), doc.Count(float64(s.count)), doc.Times(s.mean), doc.Times(s.geometric), doc.Times(s.most),
				doc.Times(of(nearest).Value), doc.Text(join(", ", a.label(nearest, free), a.regionName(nearest))),
			})
		}
	}
	return withoutEmptyColumns(table)
}
