package aeskey

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/synthesised"
)

// A publishedCipher is a row of the paper's comparison of whole ciphers on Virtex-4.
type publishedCipher struct{ slices, nanoseconds float64 }

var (
	plainAES     = publishedCipher{1209, 6.06}
	sixStageAES  = publishedCipher{3425, 2.33}
	withForkJoin = publishedCipher{3439, 2.28}
)

func circuitsSection() (doc.Section, error) {
	circuits, err := synthesised.Circuits("aeskey", standard, "pipelined", "forkjoin")
	if err != nil {
		return doc.Section{}, err
	}
	base, forked := circuits[0], circuits[2]
	table := doc.Table{
		Name: "aes-circuits", Caches: doc.Unstated,
		Caption: "Our synthesised key expansion for 128-bit keys, with registers for its subkeys and no cipher. " + synthesised.Method("aeskey", base),
		Header:  []string{"circuit", "our area (µm²)", "our delay (ns)", "our LUTs", "our flip-flops", "area over standard", "LUTs over standard", "clock over standard"},
	}
	for _, c := range circuits {
		table.Rows = append(table.Rows, []doc.Cell{
			label(c.Design), doc.Count(c.Area), doc.Fixed(c.Nanoseconds, 2), doc.Count(c.LUTs), doc.Count(c.FlipFlops),
			doc.Times(c.Area / base.Area), doc.Times(c.LUTs / base.LUTs), doc.Times(base.Nanoseconds / c.Nanoseconds),
		})
	}
	over := func(other publishedCipher) string {
		return fmt.Sprintf("%s the clock and %s the slices", doc.Times(other.nanoseconds/withForkJoin.nanoseconds), doc.Times(withForkJoin.slices/other.slices))
	}
	return doc.Section{Title: "The paper's circuits, and ours", Blocks: []doc.Block{
		doc.Paragraph(fmt.Sprintf("The paper publishes whole ciphers. With forkjoin it has %s of plain AES, and %s of AES in six pipeline stages. "+
			"In our circuits, which differ in the schedule alone, forkjoin has %s the clock and %s the LUTs of the standard one. "+
			"So we disagree that the schedule buys the faster clock: each has the same S-box between two registers, and what forkjoin saves is cycles. "+
			"It pays for them with four more S-boxes.",
			over(plainAES), over(sixStageAES), doc.Times(base.Nanoseconds/forked.Nanoseconds), doc.Times(forked.LUTs/base.LUTs))),
		table,
	}}, nil
}
