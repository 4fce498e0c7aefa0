package profile

import (
	"bytes"
	"math/rand/v2"
	"testing"

	pprof "github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa"
)

type straightCode struct{ isa.Code }

func (straightCode) Shape(uint64) isa.Shape { return isa.Shape{Class: isa.IntALU, Size: 4} }

// wander profiles two phases, each called once, in which 20 functions call one another at random.
// It returns the cycles of each instruction, those of each phase, and the number of samples.
func wander(t *testing.T, room int) (flat, phases map[uint64]int64, count int) {
	var samples Samples
	p, random := New(straightCode{}, new(isa.Trace), false, &samples), rand.New(rand.NewPCG(1, 2))
	p.room = room
	p.ChargeTo(&samples)
	step := func(pc uint64, flags isa.Flags, to uint64, depth int) {
		p.Limit(1)
		p.BeginBatch(pc, Place{})
		p.Turn(isa.Turn{Retired: 1, PC: pc, Size: 4, Flags: flags}, to, Place{Height: -int64(depth)})
		p.Ran(1)
		p.TimeBatch(1)
		p.Commit(&cpu.Site{PC: pc})
		p.Charge(&cpu.Site{PC: pc}, cpu.Base, 3)
		p.EndBatch()
	}
	var visit func(from uint64, depth int)
	visit = func(from uint64, depth int) {
		entry := 0x1000 + 0x100*random.Uint64N(20)
		step(from, isa.Call, entry, depth)
		for site := uint64(0); site < 2 && depth < 16; site++ {
			visit(entry+4*site, depth+1)
		}
		step(entry+8, isa.Return, from+4, depth)
	}
	visit(0x10, 0)
	visit(0x20, 0)

	var file bytes.Buffer
	require.NoError(t, p.Write(&file, &samples, "wander", new(elffile.File)))
	read, err := pprof.Parse(&file)
	require.NoError(t, err)
	flat, phases = map[uint64]int64{}, map[uint64]int64{}
	for _, sample := range read.Sample {
		flat[sample.Location[0].Address] += sample.Value[3]
		phases[sample.Location[len(sample.Location)-1].Address] += sample.Value[3]
	}
	return flat, phases, len(read.Sample)
}

func TestPruningKeepsEachInstructionsCostAndTheCommonCalls(t *testing.T) {
	wantFlat, wantPhases, all := wander(t, mostLocations)
	flat, phases, kept := wander(t, 2000)
	assert.Equal(t, wantFlat, flat)
	assert.Equal(t, wantPhases, phases)
	assert.EqualValues(t, 3*2*(1<<17-1), phases[0x10])
	assert.Less(t, kept, 2000+pruneInterval)
	assert.Greater(t, all, 2*pruneInterval)
}
