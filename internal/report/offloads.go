package report

import (
	"crypto/sha256"
	"fmt"

	"github.com/cyclesweep/cyclesweep/results"
)

// An offloadCall is the mean call of one offload in one run.
type offloadCall struct {
	price  offloadPrice
	hidden float64 // instructions
}

// An offloadPrice is the same for runs in which one function costs the same.
type offloadPrice struct {
	name, program string
	machine       [sha256.Size]byte
	blocks, bytes float64
}

func meanOffloadCalls(run *results.Run) (calls []offloadCall) {
	for _, name := range sortedKeys(run.Offloads) {
		if n := float64(run.Offloads[name].Calls); n > 0 {
			mean := func(counter string) float64 { return float64(run.Counters["offload."+name+"."+counter]) / n }
			price := offloadPrice{name, run.Program, sha256.Sum256(run.Machine), mean("blocks"), mean("bytes")}
			calls = append(calls, offloadCall{price, mean("instructions")})
		}
	}
	return calls
}

// offloadWarnings finds an offload whose cost stays put while the work that it hides grows from point to point.
// Each run has already compared its own calls.
func (a *Analysis) offloadWarnings() (warnings []string) {
	least, most := map[offloadPrice]float64{}, map[offloadPrice]float64{}
	var prices []offloadPrice
	for _, d := range a.digests {
		for _, call := range d.offloads {
			if _, seen := least[call.price]; !seen {
				prices, least[call.price] = append(prices, call.price), call.hidden
			}
			least[call.price], most[call.price] = min(least[call.price], call.hidden), max(most[call.price], call.hidden)
		}
	}
	warned := map[string]bool{}
	for _, price := range prices {
		if most[price] > 2*least[price] && !warned[price.name] {
			warned[price.name] = true
			warnings = append(warnings, fmt.Sprintf("offload.%s costs the same at points where a call hides from %.0f to %.0f instructions, "+
				"which makes its speed-up grow with the work: give offload.%[1]s.per_block the argument that holds the length.", price.name, least[price], most[price]))
		}
	}
	return warnings
}
