package cpu_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/isa"
)

func unitOp(early int16, result isa.Reg, sources ...isa.Reg) inst {
	in := op(isa.Unit, result, sources...)
	in.Early = early
	return in
}

func TestAUnitTakesItsSourcesAsEarlyAsItSays(t *testing.T) {
	chain := func(x inst) float64 { return perPass(t, times(16, op(isa.IntALU, 5, 5), x)) }
	assert.Equal(t, 16.0*2, chain(op(isa.Crypto, 5, 5)))
	assert.Equal(t, 16.0*2, chain(unitOp(isa.UsualEarly, 5, 5)))
	assert.Equal(t, 16.0*3, chain(unitOp(1, 5, 5)))
	assert.Equal(t, 16.0*4, chain(unitOp(0, 5, 5)))
}

// The multiplier stands for a built-in instruction with a unit to itself, and is timed as an integer one.
func TestAUnitOfLatencyOneCostsWhatABuiltInInstructionDoes(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		var builtIn, plugIn []inst
		for range 40 {
			result, source := isa.Reg(5+random.IntN(4)), isa.Reg(5+random.IntN(4))
			in := pick(random, op(isa.IntMul, result, source), op(isa.IntMul, result, source), op(isa.IntALU, result, source),
				op(isa.FloatAdd, result, source), access(isa.Load, dataStart, result, source), access(isa.Store, dataStart+64, 0, source))
			if builtIn = append(builtIn, in); in.Class == isa.IntMul {
				in = unitOp(isa.UsualEarly, result, source)
			}
			plugIn = append(plugIn, in)
		}
		want := perPass(t, builtIn, minorKey("multiply.early", 2))
		assert.Equal(t, want, perPass(t, plugIn), "seed %d", seed)
	}
}
