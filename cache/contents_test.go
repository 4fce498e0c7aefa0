package cache

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// Timed accesses, quick hits and warming must all keep what a textbook LRU cache keeps.
func TestAnyGeometryKeepsTheMostRecentLines(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		sets, ways, line := pick[uint64](random, 1, 3, 16), pick(random, 1, 2, 3, 8), pick[uint64](random, 8, 64)
		r := newRig(t, func(c *Config) {
			c.L1D.Size, c.L1D.Ways, c.L1D.Line = isa.Bytes(sets*line)*isa.Bytes(ways), ways, isa.Bytes(line)
		})
		model, want := make([][]uint64, sets), Stats{}
		for range 1000 {
			// Blocks that share a hint's slot are drawn too.
			block := random.Uint64N(2*sets*uint64(ways)) + hintSlots*random.Uint64N(2)
			set := &model[block%sets]
			hit := slices.Contains(*set, block)
			*set = append(slices.DeleteFunc(*set, func(b uint64) bool { return b == block }), block)
			*set = (*set)[max(len(*set)-ways, 0):]

			address := block * line
			require.Equal(t, hit, r.L1D.Holds(address), "seed %d", seed)
			require.False(t, r.L1D.ReadHit(address+line-1, 2), "a read across two lines")
			switch {
			case random.IntN(4) == 0:
				r.L1D.Warm(address, random.IntN(2) == 0)
				continue
			case hit:
				want.Hits++
			default:
				want.Misses++
			}
			if !pick(random, r.L1D.ReadHit, r.L1D.WriteHit)(address, 8) {
				pick(random, r.read, r.write)(address)
			}
		}
		got := r.L1D.Stats()
		assert.Equal(t, want, Stats{LevelStats: LevelStats{Hits: got.Hits, Misses: got.Misses}}, "seed %d", seed)
	}
}

func TestRandomReplacementDrawsAsCVA6Does(t *testing.T) {
	r := newRig(t, func(c *Config) { c.L1D.Replacement = Random })
	held := []uint64{0, l1Way, 2 * l1Way, 3 * l1Way}
	for _, address := range held {
		r.read(address)
	}
	// The generator goes FF, 85, B8, 5C, 2E, 17, F1.
	for i, way := range []int{3, 1, 0, 0, 2, 3, 1} {
		address := uint64(4+i) * l1Way
		r.read(address)
		assert.False(t, r.L1D.Holds(held[way]), i)
		held[way] = address
	}
}

func TestTheL2NeedNotHoldWhatTheL1Holds(t *testing.T) {
	r := newRig(t, nil)
	r.write(0)
	for way := range uint64(8) {
		r.together(r.L1I, load((way+1)*l2Way))
	}
	assert.False(t, r.L2.Holds(0))
	assert.EqualValues(t, 2, r.read(0))

	reads := r.memory.Stats().Reads
	for way := range uint64(4) {
		r.read((way + 1) * l1Way * 5)
	}
	assert.True(t, r.L2.Holds(0), "the write-back takes a line")
	assert.Equal(t, reads+3, r.memory.Stats().Reads, "without fetching it; one of the four was there already")
}

func TestADirtyLineIsWrittenToMemoryOnce(t *testing.T) {
	r := newRig(t, nil)
	r.read(dirtySet(r)) // line 0 goes down to the L2
	r.read(0)           // and comes back, to be the L1D's to write
	r.inL2(l2Way*8, l2Way*9, l2Way*10, l2Way*11, l2Way*12, l2Way*13, l2Way*14)
	r.together(r.L1I, load(l2Way*15), load(l2Way*16))
	assert.False(t, r.L2.Holds(0))
	assert.Zero(t, r.memory.Stats().Writes)
	assert.True(t, r.L1D.find(0).dirty)
}

func TestWarmingFillsBothLevelsAndCountsNothing(t *testing.T) {
	r := newRig(t, nil)
	for way := range uint64(5) {
		r.L1D.Warm(way*l1Way, true)
	}
	assert.Zero(t, r.L1D.Stats())
	assert.Zero(t, r.L2.Stats())
	assert.Equal(t, event.Never, r.queue.Next())
	assert.Equal(t, cycles{2, l2Hit}, cycles{r.read(4 * l1Way), r.read(0)})
	assert.EqualValues(t, 1, r.L1D.Stats().Writebacks)
}

func randomLevel(random *rand.Rand, c *LevelConfig, size isa.Bytes, lines ...isa.Bytes) {
	c.Size, c.Ways, c.Line = size, pick(random, 1, 4), pick(random, lines...)
	c.Replacement, c.MSHRs = pick(random, LRU, Random), pick(random, 1, 2, 16)
	c.TagLatency, c.ResponseLatency = pick[event.Cycles](random, 1, 7), pick[event.Cycles](random, 0, 9)
	c.Prefetcher = pick(random, nil, &PrefetchConfig{Degree: 4, Entries: 2, Confidence: 1})
}

// runAnyMachine sends seeded traffic through a seeded machine, and returns how many accesses went to the L1D.
func runAnyMachine(t *testing.T, seed uint64, plain bool) (r *rig, onData uint64) {
	random := rand.New(rand.NewPCG(seed, 1))
	ddr3 := dram.Default()
	ddr3.Controller.ReadQueue, ddr3.Controller.WriteQueue = pick(random, 2, 32), pick(random, 4, 64)
	ddr3.Controller.PagePolicy = pick(random, "open_adaptive", "close", "close_adaptive")
	ddr3.Timing.REFI = pick(random, nil, new(600*event.Nanosecond))
	memory := pick(random, ddr3, ddr3, dram.Config{Model: dram.Fixed, Latency: 5, BusWidth: 8})
	r = newRigWith(t, event.Queue{Plain: plain}, memory, func(c *Config) {
		randomLevel(random, &c.L1I, 512, 16, 64)
		randomLevel(random, &c.L1D.LevelConfig, 512, 16, 64)
		randomLevel(random, &c.L2.LevelConfig, 2048, 64, 64, 128)
		c.L1D.Targets, c.L2.Targets = pick(random, 1, 2, 20), pick(random, 1, 2, 20)
		for _, level := range []*DataConfig{&c.L1D, c.L2} {
			level.WritePolicy, level.WriteBuffers = pick(random, WriteBack, WriteThrough), pick(random, 1, 8)
			if seed%2 == 0 { // a simple one
				level.WritePolicy, level.Prefetcher, level.MSHRs, level.Targets = WriteBack, nil, 2, 2
			}
		}
		c.L2Bus.Width = pick[isa.Bytes](random, 4, 32) // a narrow one is still busy with a write-back when the next miss comes
		c.L2, c.L2Bus, c.MemoryBus = pick(random, c.L2, c.L2, nil), pick(random, c.L2Bus, nil), pick(random, c.MemoryBus, nil)
	})
	var address uint64
	for range 600 {
		address = pick(random, address, address+64, address^512, 8*random.Uint64N(1024), 8*random.Uint64N(1<<20))
		to := pick[Port](random, r.L1I, r.L1D, r.L1D, r.L1D, r.DMA)
		request := Request{Address: address, Size: 8, Write: to != r.L1I && random.IntN(2) == 0}
		if r.offer(to, request); to == r.L1D {
			onData++
		}
		if random.IntN(20) == 0 {
			r.L1D.Warm(address, true)
		}
		if random.IntN(3) == 0 {
			r.awaitAnswer()
		} else {
			r.wait(pick(random, 0, 1, 30, event.Cycles(random.IntN(200))))
		}
	}
	r.wait(1_000_000)
	return r, onData
}

func TestTheShortcutForALoneMissChangesNothing(t *testing.T) {
	for seed := range uint64(800) {
		quick, _ := runAnyMachine(t, seed, false)
		plain, _ := runAnyMachine(t, seed, true)
		require.Equal(t, plain.answers, quick.answers, "seed %d", seed)
		require.Equal(t, plain.memory.Stats(), quick.memory.Stats(), "seed %d", seed)
		require.Equal(t, plain.L1D.Stats(), quick.L1D.Stats(), "seed %d", seed)
		if plain.L2 != nil {
			require.Equal(t, plain.L2.Stats(), quick.L2.Stats(), "seed %d", seed)
		}
	}
}

func TestEveryAccessIsAnsweredOnAnyMachine(t *testing.T) {
	for seed := range uint64(200) {
		r, onData := runAnyMachine(t, seed, false)
		require.NotContains(t, r.answers, event.Cycles(0), "seed %d", seed)
		require.Equal(t, onData, r.L1D.Stats().Hits+r.L1D.Stats().Misses, "seed %d", seed)
		require.False(t, r.L1D.blocked || r.L1D.awaited+r.L1D.writes > 0, "seed %d", seed)
	}
}

func TestMissesAllocateNothing(t *testing.T) {
	r, request := newRigOn(t, dram.Default(), func(c *Config) { c.L2.Prefetcher = &fourAhead }), storeTo(0)
	stream := func() {
		for range 10000 {
			request.Address = (request.Address + 64) % (4 << 20)
			r.L1D.Access(r.clock.Time(r.now), &request)
			r.wait(40)
		}
	}
	for range 7 { // a cache takes a bit for each line that it has ever held
		stream()
	}
	assert.Zero(t, testing.AllocsPerRun(3, stream))
	assert.NotZero(t, r.memory.Stats().Writes)
}

func TestImpossibleGeometriesAreNamed(t *testing.T) {
	for want, change := range map[string]func(*LevelConfig){
		"line: 48 bytes is not a power of two":           func(c *LevelConfig) { c.Line = 48 },
		"with 3 ways of 64 bytes, use a multiple of 192": func(c *LevelConfig) { c.Ways = 3 },
		"size: 128 bytes is not a whole number of sets":  func(c *LevelConfig) { c.Size = 128 },
		"size: 16777216 lines is over the limit":         func(c *LevelConfig) { c.Size = isa.GiB },
		"ways: random replacement draws from at most":    func(c *LevelConfig) { c.Ways, c.Replacement = 256, Random },
	} {
		level := gem5().L1I
		change(&level)
		assert.ErrorContains(t, level.Validate(), want)
	}
	config := gem5()
	config.L2.Line = 32
	assert.ErrorContains(t, config.Validate(), "l2.line: 32 bytes is shorter than a first-level line; use at least 64")
}

func BenchmarkMissThatHitsInL2(b *testing.B) {
	r, request := newRig(b, nil), load(0)
	for b.Loop() {
		request.Address = (request.Address + 64) % (128 << 10)
		r.L1D.Access(r.clock.Time(r.now), &request)
		r.wait(30)
	}
}

func BenchmarkMissToDRAM(b *testing.B) {
	r, request := newRigOn(b, dram.Default(), nil), load(0)
	for b.Loop() {
		request.Address = (request.Address*5 + 64) % (1 << 20)
		r.L1D.Access(r.clock.Time(r.now), &request)
		r.wait(140)
	}
}
