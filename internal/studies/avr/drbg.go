package avr

import (
	"github.com/cyclesweep/cyclesweep/internal/report"
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/view"
)

const (
	platformKey = "platform"
	reuseKey    = "vars.reuse"
	noReuse     = "no-reuse"
	plain       = "plain"
)

// drbg parts the gain into what the permutation buys and what the reuse does.
func drbg(sweep *report.Analysis) ([]doc.Section, error) {
	all := view.Of(sweep)
	instantiate, generate := all.InRegion("instantiate").Prefer(reuseKey, "derivation"), all.InRegion("generate").Prefer(reuseKey, "all")
	return []doc.Section{
		{Title: "Reuse in the derivation function", Blocks: []doc.Block{
			doc.Paragraph("Hash_df puts its counter first, so its hashes differ from their first byte and share no permutation. " +
				"A saved state spares only the absorbing of the first block, and costs a copy each way."),
			gainTable(instantiate, "instantiate", "Cycles to instantiate."),
		}},
		{Title: "Reuse in generation", Blocks: []doc.Block{
			doc.Paragraph("Generation hashes V, V + 1 and so on, which differ only at their end. Over SHA3-384 and SHA3-512, V is longer " +
				"than a block, so all but the first hash of a request can skip one of their two permutations. " +
				"Over the shorter digests there is nothing to skip. This goes beyond the paper."),
			gainTable(generate, "generate", "Cycles for all the requests."),
			doc.Figure{
				Name: "drbg-reuse", Caption: "What reusing the state buys in generation.",
				Chart: generate.Bars(platformKey, "speed-up over "+noReuse, view.SpeedupOver(noReuse)),
			},
		}},
	}, nil
}

func gainTable(v view.View, name, caption string) doc.Table {
	keys := append([]string{platformKey}, v.Others(platformKey)...)
	table := view.NewTable(name, caption+" Plain is standard assembly on the AVR, and software on RISC-V.", keys,
		"plain", "no reuse", "reuse", "the permutation buys", "the reuse buys")
	for _, part := range v.Split(keys...) {
		cycles := func(baseline string) doc.Cell { return doc.Count(part.BaselineCycles(baseline)) }
		table.Rows = append(table.Rows, part.Row(cycles(plain), cycles(noReuse), doc.Count(part.Cycles()),
			doc.Times(part.Speedup(plain)/part.Speedup(noReuse)), doc.Percent(part.Speedup(noReuse)-1)))
	}
	return table
}
