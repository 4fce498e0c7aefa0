package cache

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/event"
)

type cycles = []event.Cycles

func TestEachLatencyIsPaidWhereGem5PaysIt(t *testing.T) {
	for key, c := range map[string]struct {
		change                   func(*Config)
		miss, inL2, read, stored event.Cycles
	}{
		"none":                        {nil, l2Miss, l2Hit, 2, 2},
		"l1d.tag_latency":             {func(c *Config) { c.L1D.TagLatency += 3 }, l2Miss + 3, l2Hit + 3, 5, 5},
		"l1d.data_latency":            {func(c *Config) { c.L1D.DataLatency += 3 }, l2Miss, l2Hit, 5, 2},
		"l1d.response_latency":        {func(c *Config) { c.L1D.ResponseLatency += 3 }, l2Miss + 3, l2Hit + 3, 2, 2},
		"l2.tag_latency":              {func(c *Config) { c.L2.TagLatency += 3 }, l2Miss + 3, l2Hit + 3, 2, 2},
		"l2.data_latency":             {func(c *Config) { c.L2.DataLatency += 3 }, l2Miss, l2Hit + 3, 2, 2},
		"l2.response_latency":         {func(c *Config) { c.L2.ResponseLatency += 3 }, l2Miss + 3, l2Hit, 2, 2},
		"l2_bus.request_latency":      {func(c *Config) { c.L2Bus.RequestLatency += 3 }, l2Miss + 3, l2Hit + 3, 2, 2},
		"l2_bus.response_latency":     {func(c *Config) { c.L2Bus.ResponseLatency += 3 }, l2Miss + 3, l2Hit + 3, 2, 2},
		"memory_bus.request_latency":  {func(c *Config) { c.MemoryBus.RequestLatency += 3 }, l2Miss + 3, l2Hit, 2, 2},
		"memory_bus.response_latency": {func(c *Config) { c.MemoryBus.ResponseLatency += 3 }, l2Miss + 3, l2Hit, 2, 2},
		"no buses":                    {func(c *Config) { c.L2Bus, c.MemoryBus = nil, nil }, l2Miss - 12, l2Hit - 2, 2, 2},
	} {
		r := newRig(t, c.change).inL2(64)
		assert.Equal(t, cycles{c.miss, c.inL2, c.read, c.stored}, cycles{r.read(0), r.read(64), r.read(8), r.write(8)}, key)
	}
	assert.EqualValues(t, 2+8+memoryLatency+2+2, newRig(t, func(c *Config) { c.L2 = nil }).read(0))
}

func TestAnswersQueueForTheirBus(t *testing.T) {
	lines := []Request{load(0), load(64), load(128)}
	assert.Equal(t, cycles{l2Hit, l2Hit + 3, l2Hit + 6}, newRig(t, nil).inL2(0, 64, 128).onData(lines...))
	narrow := func(c *Config) { c.L2Bus.Width = 8 }
	assert.Equal(t, cycles{l2Hit, l2Hit + 9, l2Hit + 18}, newRig(t, narrow).inL2(0, 64, 128).onData(lines...))
	assert.Equal(t, cycles{l2Miss, l2Miss + 5, l2Miss + 10}, newRig(t, nil).onData(lines...))
	narrow = func(c *Config) { c.MemoryBus.Width = 4 }
	assert.Equal(t, cycles{l2Miss, l2Miss + 17, l2Miss + 34}, newRig(t, narrow).onData(lines...))
}

func TestTheFirstLevelSharesOnlyTheWayDown(t *testing.T) {
	r := newRig(t, nil).inL2(0, 64)
	r.offer(r.L1I, load(0))
	r.onData(load(64))
	assert.Equal(t, cycles{l2Hit, l2Hit + 1}, r.answers)
}

func TestMissesToOneLineShareItsFill(t *testing.T) {
	r := newRig(t, nil).inL2(0)
	// The word that missed first comes first. Two answers never share an instant.
	assert.Equal(t, cycles{l2Hit, l2Hit + 1, l2Hit + 2}, r.onData(load(8), load(8), load(16)))
	assert.Equal(t, Stats{LevelStats: LevelStats{Misses: 3, MergedMisses: 2, MissTime: 1000 * (3*l2Hit + 2), FirstTouchTime: 1000 * (3*l2Hit + 2)}}, r.L1D.Stats())
	assert.EqualValues(t, 1, r.L2.Stats().Hits)
}

func TestAFullCacheRefusesEvenHits(t *testing.T) {
	const room = l2Hit - 2 + 1 // the edge after the fill
	for key, c := range map[string]struct {
		change func(*Config)
		last   event.Cycles
	}{
		"none":    {nil, 2},
		"mshrs":   {func(c *Config) { c.L1D.MSHRs = 1 }, room + 2},
		"targets": {func(c *Config) { c.L1D.Targets = 1 }, room + 2},
	} {
		r := newRig(t, c.change).inL2(0)
		r.read(64)
		assert.Equal(t, cycles{l2Hit, c.last}, r.onData(load(0), load(64)), key)
	}
}

func TestAFullL2HoldsUpItsBus(t *testing.T) {
	const filled = l2Miss - 20 - 1 - 2 // when the L2 has its first line
	r := newRig(t, func(c *Config) { c.L2.MSHRs = 1 }).inL2(64)
	assert.Equal(t, cycles{l2Miss, filled + 1 + l2Hit - 2 + 1}, r.onData(load(0), load(64)))
	r = newRig(t, func(c *Config) { c.L2.Targets = 1 }).inL2(64)
	assert.Equal(t, cycles{l2Miss, filled + 1 + l2Hit - 2 + 1}, r.onData(load(0), load(64)))
}

func TestAHitOnALineThatIsStillBeingWrittenWaits(t *testing.T) {
	const fill = l2Hit - 2
	for after, want := range []event.Cycles{2 + 4, 2 + 3, 2} {
		r := newRig(t, nil).inL2(0)
		r.offer(r.L1D, load(0))
		r.wait(fill + event.Cycles(after))
		assert.False(t, r.L1D.ReadHit(8, 8))
		assert.Equal(t, want, r.read(8), after)
		assert.Equal(t, after == 2, r.L1D.ReadHit(8, 8))
	}
}

// dirtySet fills a set of the L1D with dirty lines, and has the next line of that set wait in the L2.
func dirtySet(r *rig) (next uint64) {
	for way := range uint64(4) {
		r.write(way * l1Way)
	}
	r.inL2(4*l1Way, 64)
	return 4 * l1Way
}

func TestAWritebackHoldsTheBusButYieldsToARead(t *testing.T) {
	const fill = l2Hit - 2
	for after, delay := range []event.Cycles{0, 2, 1, 0} {
		r := newRig(t, nil)
		r.offer(r.L1D, load(dirtySet(r)))
		r.wait(fill + event.Cycles(after))
		assert.Equal(t, l2Hit+delay, r.read(64), after)
		assert.EqualValues(t, 1, r.L1D.Stats().Writebacks)
	}
}

func TestTheLastWriteBufferBlocksUntilItsWritebackLeaves(t *testing.T) {
	r := newRig(t, func(c *Config) { c.L1D.WriteBuffers = 1 })
	r.offer(r.L1D, load(dirtySet(r)))
	r.wait(l2Hit - 2)
	assert.EqualValues(t, 2+1+2, r.read(l1Way))
}

func TestWriteThroughHoldsABufferUntilTheAnswer(t *testing.T) {
	const answered = l2Hit - 2
	for buffers, want := range map[int]cycles{3: {2, 2, 2}, 2: {2, 2, answered + 1 + 2}} {
		r := newRig(t, func(c *Config) { c.L1D.WritePolicy, c.L1D.WriteBuffers = WriteThrough, buffers }).inL2(0)
		assert.Equal(t, want, r.onData(storeTo(0), storeTo(8), storeTo(16)))
		assert.EqualValues(t, 3, r.L2.Stats().Hits)
		assert.EqualValues(t, l2Hit, r.read(0), "a store brought its line")
		assert.False(t, r.L1D.WriteHit(0, 8))
	}
}

func TestAWriteThroughL2PassesWritebacksOn(t *testing.T) {
	for policy, writes := range map[WritePolicy]uint64{WriteBack: 0, WriteThrough: 1} {
		r := newRig(t, func(c *Config) { c.L2.WritePolicy = policy })
		r.read(dirtySet(r))
		assert.Equal(t, writes, r.memory.Stats().Writes, policy)
	}
}

func TestAPrefetcherRunsAheadOfAStride(t *testing.T) {
	walk := func(config PrefetchConfig, pcs ...uint64) (latencies cycles, stats Stats) {
		r := newRig(t, func(c *Config) { c.L1D.Prefetcher = &config })
		for line := range uint64(5) {
			for i, pc := range pcs {
				latency := r.onData(Request{Address: uint64(i)<<20 + 128*line, PC: pc})[0]
				if i == 0 {
					latencies = append(latencies, latency)
				}
			}
		}
		return latencies, r.L1D.Stats()
	}
	latencies, stats := walk(PrefetchConfig{Degree: 1, Entries: 4, Confidence: 2}, 2)
	assert.Equal(t, cycles{l2Miss, l2Miss, l2Miss, 2, 2}, latencies)
	assert.Equal(t, []uint64{3, 2}, []uint64{stats.Prefetches, stats.UsefulPrefetches})

	latencies, stats = walk(PrefetchConfig{Degree: 2, Entries: 4, Confidence: 1}, 2)
	assert.Equal(t, cycles{l2Miss, l2Miss, 2, 2, 2}, latencies)
	assert.EqualValues(t, 5, stats.Prefetches)

	latencies, _ = walk(PrefetchConfig{Degree: 1, Entries: 2, Confidence: 1}, 2, 4)
	assert.EqualValues(t, 2, latencies[4])
	latencies, _ = walk(PrefetchConfig{Degree: 1, Entries: 1, Confidence: 1}, 2, 4)
	assert.EqualValues(t, l2Miss, latencies[4], "two instructions shared an entry")
}

func TestAPrefetcherStopsAtTheEndOfThePage(t *testing.T) {
	r := newRig(t, func(c *Config) { c.L1D.Prefetcher = &PrefetchConfig{Degree: 8, Entries: 1, Confidence: 1} })
	r.read(4096 - 3*64)
	r.read(4096 - 2*64)
	assert.Equal(t, cycles{2, l2Miss}, cycles{r.read(4096 - 64), r.read(4096)})
}

func TestDMAKeepsTheDataCacheCoherent(t *testing.T) {
	const throughBus = 1 + 20 + 1
	r := newRig(t, nil)
	r.read(0)
	assert.Equal(t, cycles{throughBus}, r.together(r.DMA, load(0)))

	r.write(0)
	// The write-back leaves after a hit's time and holds the bus. The L2 is then still writing the line.
	assert.Equal(t, cycles{2 + 3 + throughBus + 37}, r.together(r.DMA, load(0)))
	assert.EqualValues(t, 1, r.L1D.Stats().Writebacks)
	assert.EqualValues(t, 2, r.read(0))

	assert.Equal(t, cycles{throughBus}, r.together(r.DMA, storeTo(0)))
	assert.EqualValues(t, l2Hit, r.read(0))
}

func TestFetchAndBypassAgreeWithTheQueuedWay(t *testing.T) {
	wired := func(c *Config) { c.L2, c.MemoryBus, c.L1D.WritePolicy = nil, nil, WriteThrough }
	queued, direct := newRig(t, wired), newRig(t, wired)
	done, ok := direct.L1D.Fetch(0, 8, true)
	assert.True(t, ok)
	assert.Equal(t, queued.clock.Time(queued.read(8)), done)
	assert.Equal(t, queued.L1D.Stats(), direct.L1D.Stats())
	assert.Equal(t, queued.memory.Stats(), direct.memory.Stats())

	store := storeTo(8)
	done, outcome := direct.L1D.Bypass(0, &store)
	assert.Equal(t, Hit, outcome)
	assert.Equal(t, memoryLatency*event.Nanosecond, done)

	_, ok = newRig(t, nil).L1D.Fetch(0, 8, true)
	assert.False(t, ok, "an L2 needs events")
}

func TestAnUnkeptLineStaysOutUntilItIsKept(t *testing.T) {
	r := newRig(t, nil)
	r.together(r.L1I, Request{Address: 64, Unkept: true})
	assert.False(t, r.L1I.Holds(64))
	r.L1I.Keep(r.clock.Time(r.now), 64)
	assert.True(t, r.L1I.ReadHit(64, 4))
}
