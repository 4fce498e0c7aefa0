package pipelining

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/synthesised"
)

// The paper's Table 8 on Virtex-7: the register after θ, over the register after π.
const publishedClock, publishedSlices = 478.0 / 446, 1150.0 / 1288

func circuitsSection() (doc.Section, error) {
	circuits, err := synthesised.Circuits("keccak", "none", "theta", "pi")
	if err != nil {
		return doc.Section{}, err
	}
	whole, theta, pi := circuits[0], circuits[1], circuits[2]
	table := doc.Table{
		Name: "keccak-circuits", Caches: doc.Unstated,
		Caption: "Our synthesised round with its state, whole and cut in two. " + synthesised.Method("keccak", whole),
		Header:  []string{"register", "our area (µm²)", "our delay (ns)", "our LUTs", "our flip-flops", "area over whole", "clock over whole"},
	}
	for _, c := range circuits {
		table.Rows = append(table.Rows, []doc.Cell{
			doc.Text(c.Design), doc.Count(c.Area), doc.Fixed(c.Nanoseconds, 2), doc.Count(c.LUTs), doc.Count(c.FlipFlops),
			doc.Times(c.Area / whole.Area), doc.Times(whole.Nanoseconds / c.Nanoseconds),
		})
	}
	return doc.Section{Title: "The paper's circuits, and ours", Blocks: []doc.Block{
		doc.Paragraph(fmt.Sprintf("On Virtex-7 the paper's register after θ has %s the clock and %s the slices of its register after π. "+
			"Ours has %s the clock and %s the LUTs. We disagree that one place is the better circuit: only ρ and π lie between the two, and they are "+
			"wires, so both have the same gates on each side of the register. Any difference here is the mapper's noise. The paper's gain would have to come "+
			"from placement and routing, which we do not do.",
			doc.Times(publishedClock), doc.Times(publishedSlices), doc.Times(pi.Nanoseconds/theta.Nanoseconds), doc.Times(theta.LUTs/pi.LUTs))),
		table,
	}}, nil
}
