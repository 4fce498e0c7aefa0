package predict

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func tournamentWith(change func(*TournamentConfig)) *Predictor {
	c := TournamentConfig{LocalHistories: 2048, LocalCounters: 2048, GlobalCounters: 8192, Targets: 4096, IndirectSets: 256, ReturnStack: 16}
	change(&c)
	return New(Config{Kind: "tournament", Tournament: c})
}

type outcome struct {
	pc   uint64
	kind Kind
	next uint64
}

// wrongPerPass repeats a sequence until it is learnt, and counts the mispredictions of one more pass.
func wrongPerPass(p *Predictor, pass []outcome) uint64 {
	for range 100 {
		p.Stats = Stats{}
		for _, o := range pass {
			if p.Predict(o.pc, 4, o.kind, o.next) != o.next {
				p.Correct(0, o.next)
			}
			p.Confirm(0)
		}
	}
	return p.Stats.Mispredicted
}

func TestCountersSaturate(t *testing.T) {
	for value := range counter(4) {
		up, down := value, value
		up.train(1)
		down.train(0)
		assert.Equal(t, min(value+1, 3), up)
		assert.Equal(t, max(value, 1)-1, down)
	}
}

func TestTheReturnStackHoldsItsDepth(t *testing.T) {
	var pass []outcome
	for depth := range uint64(6) {
		pass = append(pass, outcome{0x1000 + 16*depth, Call, 0x1010 + 16*depth})
	}
	for depth := range uint64(6) {
		pass = append(pass, outcome{0x2000, Indirect | Return, 0x1004 + 16*(5-depth)})
	}
	for entries, wrong := range map[int]uint64{6: 0, 5: 1, 3: 3} {
		assert.Equal(t, wrong, wrongPerPass(tournamentWith(func(c *TournamentConfig) { c.ReturnStack = entries }), pass), entries)
	}
}

func TestJumpsThatShareATargetEntryEvictEachOther(t *testing.T) {
	pass := []outcome{{0x1000, 0, 0x1040}, {0x1040, 0, 0x1000}}
	assert.EqualValues(t, 0, wrongPerPass(tournamentWith(func(c *TournamentConfig) { c.Targets = 32 }), pass))
	assert.EqualValues(t, 2, wrongPerPass(tournamentWith(func(c *TournamentConfig) { c.Targets = 16 }), pass))
}

func TestAHistoryMustSpanALoop(t *testing.T) {
	// Taken five times and then not: five bits of history tell the last pass from the others, and four do not.
	loop := func(pc uint64) (pass []outcome) {
		for range 5 {
			pass = append(pass, outcome{pc, Conditional, 0x800})
		}
		return append(pass, outcome{pc, Conditional, FallThrough})
	}
	sized := func(histories, local, global int) *Predictor {
		return tournamentWith(func(c *TournamentConfig) {
			c.LocalHistories, c.LocalCounters, c.GlobalCounters = histories, local, global
		})
	}
	assert.EqualValues(t, 0, wrongPerPass(sized(1, 32, 1), loop(0x1000)))
	assert.EqualValues(t, 0, wrongPerPass(sized(1, 1, 32), loop(0x1000)))
	assert.EqualValues(t, 1, wrongPerPass(sized(1, 16, 16), loop(0x1000)))

	// A second branch, always taken, halves the reach of a history that it shares.
	var interleaved []outcome
	for _, o := range loop(0x1000) {
		interleaved = append(interleaved, o, outcome{0x1004, Conditional, 0x800})
	}
	assert.EqualValues(t, 0, wrongPerPass(sized(2, 64, 1), interleaved))
	assert.EqualValues(t, 1, wrongPerPass(sized(1, 64, 1), interleaved))
}

func TestIndirectTargetsAreToldApartByThePath(t *testing.T) {
	pass := []outcome{{0x1000, Indirect, 0x2010}, {0x1000, Indirect, 0x2124}, {0x1000, Indirect, 0x2238}}
	assert.EqualValues(t, 0, wrongPerPass(tournamentWith(func(*TournamentConfig) {}), pass))
	assert.EqualValues(t, 3, wrongPerPass(tournamentWith(func(c *TournamentConfig) { c.IndirectSets = 1 }), pass))
}

func TestADroppedPathLeavesTheTournamentAsItWas(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(kinds ...Kind) outcome {
		return outcome{0x1000 + 4*random.Uint64N(16), kinds[random.IntN(len(kinds))], []uint64{FallThrough, 0x2000}[random.IntN(2)]}
	}
	direct, detoured := tournamentWith(func(*TournamentConfig) {}), tournamentWith(func(*TournamentConfig) {})
	for range 20000 {
		// A wrong call is left out: as in gem5, it overwrites the entry above the top of the stack.
		n := random.Uint32N(5)
		for range n {
			o := draw(Conditional, 0, Indirect, Indirect|Return)
			detoured.Predict(o.pc, 4, o.kind, o.next)
		}
		detoured.Drop(n)
		o := draw(Conditional, Conditional, Call, Indirect, Indirect|Return)
		predicted := direct.Predict(o.pc, 4, o.kind, o.next)
		require.Equal(t, predicted, detoured.Predict(o.pc, 4, o.kind, o.next))
		for _, p := range []*Predictor{direct, detoured} {
			if predicted != o.next {
				p.Correct(0, o.next)
			}
			p.Confirm(0)
		}
	}
}

func TestWaysAreDrawnAsGlibcDrawsThem(t *testing.T) {
	random := newLibcRandom()
	draws := make([]uint32, 1000)
	for i := range draws {
		draws[i] = random.next()
	}
	assert.Equal(t, []uint32{1804289383, 846930886, 1681692777}, draws[:3])
	assert.EqualValues(t, 1143565421, draws[999])
}

// A region may end on a mispredicted return, whose report reaches the front only after the warming that follows.
func TestALateCorrectionTeachesNoOtherBranch(t *testing.T) {
	p := tournamentWith(func(*TournamentConfig) {})
	p.Warm(0x1000, 4, 0, 0x2000, 0x2000)
	p.Correct(0, 0x3000)
	assert.Equal(t, uint64(0x2000), p.Predict(0x1000, 4, 0, 0x2000))
}
