// Package shatr analyses the experiments on the Keccak-round instruction of Bolat et al., arXiv 2508.20653.
// Importing it registers one study for each of them.
package shatr

import (
	"github.com/cyclesweep/cyclesweep/internal/report/doc"
	"github.com/cyclesweep/cyclesweep/internal/sweep"
)

func init() {
	sweep.RegisterStudy("shatr-paper", paper)
	sweep.RegisterStudy("shatr-transfer", transfer)
	sweep.RegisterStudy("shatr-placement", placement)
	sweep.RegisterStudy("shatr-context-switch", contextSwitch)
	sweep.RegisterStudy("shatr-algorithms", algorithms)
	sweep.RegisterStudy("mlkem-shatr", mlkem)
}

// The paper's speed-ups over its two code bases.
const (
	publishedOptimized = 8.02
	publishedReference = 46.31
)

var (
	optimizedLevel = doc.Tick{At: publishedOptimized, Label: "8.02× (published)"}
	referenceLevel = doc.Tick{At: publishedReference, Label: "46.31× (published)"}
)

// The axes and baselines that several of the experiments share.
const (
	machineKey         = "machine"
	bytesKey           = "vars.bytes"
	roundLatencyKey    = "units.keccak.round.latency"
	transferLatencyKey = "units.keccak.transfer.latency"

	reference = "sha3-reference"
	optimized = "sha3-optimized"
	zbb       = "sha3-zbb"
)
