package traffic

import (
	"math/bits"

	"gonum.org/v1/gonum/mathext/prng"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Pattern is the order in which a generator visits addresses.
type Pattern string

// The patterns.
const (
	Linear Pattern = "linear"
	Random Pattern = "random"
)

// Load describes synthetic traffic.
type Load struct {
	Pattern     Pattern
	ReadPercent int
	Period      event.Picoseconds
	Range       isa.Bytes // requests fall below this address
}

// DefaultRange is the range of the reference measurements.
const DefaultRange = isa.GiB

// gem5Seed starts gem5's one random stream.
const gem5Seed = 5489

// generator is gem5's linear or random generator, draw for draw: seed 0 gives the very requests that gem5 sends.
type generator struct {
	Load
	random  *prng.MT19937_64
	address uint64
}

// Generate returns an endless source of the load's requests.
func (l Load) Generate(seed uint64) Source {
	g := &generator{Load: l, random: prng.NewMT19937_64()}
	g.random.Seed(gem5Seed + seed)
	return g
}

func (g *generator) Next(created, accepted event.Picoseconds) (Access, error) {
	g.draw(1) // gem5 draws the period, even from a range of one
	access := Access{At: max(created+g.Period, accepted), Address: g.address}
	// gem5 draws from 0 to 100 inclusive, so 70 per cent is 70 in 101.
	access.Write = g.ReadPercent == 0 || g.ReadPercent < 100 && g.draw(101) >= uint64(g.ReadPercent)
	if g.Pattern == Random {
		access.Address = g.draw(uint64(g.Range)) &^ (RequestBytes - 1)
	}
	g.address = (g.address + RequestBytes) % uint64(g.Range)
	return access, nil
}

// draw returns a number below n by Lemire's method, as libstdc++ does.
func (g *generator) draw(n uint64) uint64 {
	for {
		if high, low := bits.Mul64(g.random.Uint64(), n); low >= n || low >= -n%n {
			return high
		}
	}
}
