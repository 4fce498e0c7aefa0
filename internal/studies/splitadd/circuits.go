package splitadd

import (
	"fmt"
	"math"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/studies/synthesised"
)

// publishedArea is the paper's Table 1, in µm².
var publishedArea = map[string]float64{"32": 11946.2, "16": 11914.0, "8": 11595.1, "4": 11171.7, "2": 10605.5, "1": 10158.1}

func circuitsSection() (doc.Section, error) {
	circuits, err := synthesised.Circuits("splitadd", "32", "16", "8", "4", "2", "1")
	if err != nil {
		return doc.Section{}, err
	}
	base := circuits[0]
	table := doc.Table{
		Name: "splitadd-circuits", Caches: doc.Unstated,
		Caption: "Our synthesised engine beside the published one, as gains over 32-bit adders. " + synthesised.Method("splitadd", base),
		Header: []string{"k", "our area (µm²)", "our delay (ns)", "clock gain: ours", "clock gain: paper",
			"area saved: ours", "area saved: paper", "area-delay gain: ours", "area-delay gain: paper"},
	}
	var clocksDiffer, areasDiffer []string
	for _, c := range circuits {
		clock, saved := base.Nanoseconds/c.Nanoseconds-1, 1-c.Area/base.Area
		claimed, claimedSaved := published[c.Design], 1-publishedArea[c.Design]/publishedArea[base.Design]
		table.Rows = append(table.Rows, []doc.Cell{
			label(c.Design), doc.Count(c.Area), doc.Fixed(c.Nanoseconds, 2), doc.Percent(clock), doc.Percent(claimed.throughput),
			doc.Percent(saved), doc.Percent(claimedSaved), doc.Percent((1+clock)/(1-saved) - 1), doc.Percent(claimed.areaDelay),
		})
		clocksDiffer = appendIfApart(clocksDiffer, c.Design, clock, claimed.throughput, 1+clock, 1+claimed.throughput)
		areasDiffer = appendIfApart(areasDiffer, c.Design, saved, claimedSaved, 1-saved, 1-claimedSaved)
	}
	return doc.Section{Title: "The paper's circuits, and ours", Blocks: []doc.Block{
		doc.Paragraph("The paper's library is 28 nm and ours 180 nm, so only the trends compare. " +
			verdict("clock", clocksDiffer) + " " + verdict("area", areasDiffer)),
		table,
	}}, nil
}

// tolerance is how far two ratios to the conventional design may differ and still agree.
const tolerance = 0.05

func appendIfApart(widths []string, bits string, ourGain, claimedGain, ourRatio, claimedRatio float64) []string {
	if math.Abs(ourRatio/claimedRatio-1) <= tolerance {
		return widths
	}
	return append(widths, fmt.Sprintf("k = %s, where we gain %s and the paper %s", bits, doc.Percent(ourGain), doc.Percent(claimedGain)))
}

func verdict(figure string, apart []string) string {
	agrees := fmt.Sprintf("Relative to k = 32, our %s is within %.0f%% of the paper's at every width", figure, 100*tolerance)
	if len(apart) == 0 {
		return agrees + "."
	}
	return agrees + " but " + strings.Join(apart, "; and ") + "."
}
