package cpu_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// perPass returns the steady cycles of one pass of a loop on the minor preset.
func perPass(t *testing.T, body []inst, settings ...string) float64 {
	t.Helper()
	const passes = 120
	loop := append(slices.Clone(body), jumpToStart())
	r := newRig(t, "minor", settings, loop, false)
	r.run(passes * len(loop))
	once := r.run(passes * len(loop))
	return float64(r.run(2*passes*len(loop))-once) / passes
}

func times(n int, body ...inst) []inst { return slices.Repeat(body, n) }

func minorKey(key string, value int) string { return fmt.Sprintf("core.minor.%s=%d", key, value) }

func TestEachClassHasItsLatencyIntervalAndEarlySources(t *testing.T) {
	for key, class := range map[string]isa.Class{
		"integer": isa.IntALU, "bit_manip": isa.BitManip, "crypto": isa.Crypto, "multiply": isa.IntMul, "divide": isa.IntDiv,
		"float_add": isa.FloatAdd, "float_mul": isa.FloatMul, "float_div": isa.FloatDiv, "float_sqrt": isa.FloatSqrt,
		"float_misc": isa.FloatMisc,
	} {
		timing := func(latency, interval, early int) []string {
			return []string{minorKey(key+".latency", latency), minorKey(key+".interval", interval), minorKey(key+".early", early)}
		}
		chain := times(12, op(class, 5, 5))
		assert.Equal(t, 12.0*20, perPass(t, chain, timing(20, 1, 0)...), key)
		assert.Equal(t, 12.0*21, perPass(t, chain, timing(21, 1, 0)...), key)
		assert.Equal(t, 12.0*15, perPass(t, chain, timing(20, 1, 5)...), key)

		// The jump has a unit to itself only if the others do not use the integer units.
		if class > isa.Crypto {
			assert.Equal(t, 12.0*7, perPass(t, times(12, op(class, 5)), timing(7, 7, 0)...), key)
		}
	}
	alone := []string{minorKey("integer_units", 1), minorKey("integer.latency", 7), minorKey("integer.interval", 7)}
	assert.Equal(t, 13.0*7, perPass(t, times(12, op(isa.IntALU, 5)), alone...))
}

func TestWidthAndIntegerUnitsBoundIndependentWork(t *testing.T) {
	body := times(63, op(isa.IntALU, 5))
	const refetch = 2*2 + 1 // a stale line and then the target's, at the L1I's latency
	assert.Equal(t, 64.0/2+refetch, perPass(t, body))
	assert.Equal(t, 64.0+refetch, perPass(t, body, "core.width=1"))
	assert.Equal(t, 64.0, perPass(t, body, minorKey("integer_units", 1)), "the buffers hide the refetch")
}

func TestATightLoopWaitsForAStaleLineAndThenItsOwn(t *testing.T) {
	body := times(2, op(isa.IntALU, 5))
	assert.Equal(t, 2.0*(2+1), perPass(t, body))
	assert.Equal(t, 2.0*(5+1), perPass(t, body, "l1i.data_latency=5", "core.minor.idling=false"))
	assert.Equal(t, 2.0*(1+1), perPass(t, body, "l1i.data_latency=1", "l1i.tag_latency=1"))
}

func TestLoadsFollowTheirKeys(t *testing.T) {
	load := access(isa.Load, dataStart, 5, 5)
	busy := "core.minor.idling=false"
	// A load whose address comes from another goes to the cache when that one commits.
	assert.Equal(t, 8.0*30, perPass(t, times(8, load), busy, "l1d.data_latency=30"))
	assert.Equal(t, 8.0*31, perPass(t, times(8, load), "l1d.data_latency=30"), "the reply finds the clock stopped")
	// Its address takes the latency less what it may start early, once the guess says that the source is ready.
	assert.Equal(t, 8.0*(10+2-1), perPass(t, times(8, load), busy, minorKey("address.latency", 10)))
	assert.Equal(t, 8.0*(10+2-4), perPass(t, times(8, load), busy, minorKey("address.latency", 10), minorKey("address.early", 4)))
	// A divide starts when the guess says so, although the load is slower, and feeds the next load.
	guessed := []string{busy, "l1d.data_latency=30", minorKey("divide.latency", 40), minorKey("assumed_load_latency", 12)}
	assert.Equal(t, 12.0+40, perPass(t, []inst{load, op(isa.IntDiv, 5, 5)}, guessed...))

	free := times(8, access(isa.Load, dataStart, 5))
	assert.Equal(t, 8.0*5, perPass(t, free, busy, minorKey("address.latency", 5), minorKey("address.interval", 5)))

	// Four loads run in the shadow of a divide, and commit in the 3 cycles after it. With room for three,
	// the last starts a cycle after the divide commits. The CSR instruction keeps the passes apart.
	shadowed := slices.Concat([]inst{op(isa.IntDiv, 6)}, free[:4], []inst{op(isa.CSR, 0)})
	with := func(transfers int) float64 {
		return perPass(t, shadowed, busy, "l1d.data_latency=30", minorKey("divide.latency", 100), minorKey("transfers", transfers))
	}
	assert.Equal(t, with(4)-3+1+30, with(3))
}

func TestStoresFollowTheirKeys(t *testing.T) {
	stores := times(12, access(isa.Store, dataStart, 0))
	slow := []string{"core.minor.idling=false", "l1d.tag_latency=30"}
	assert.Equal(t, 12.0*30/2, perPass(t, stores, slow...))
	assert.Equal(t, 12.0*30/3, perPass(t, stores, append(slow, minorKey("accesses", 3))...))
	// A place in the buffer is held from the commit, a cycle before the store is sent.
	assert.Equal(t, 12.0*31/4, perPass(t, stores, append(slow, minorKey("accesses", 16), minorKey("store_buffer", 4))...))
}

func TestTheBuffersLetFetchRunAheadOfALongStall(t *testing.T) {
	// While the second divide waits to issue, fetch fills the buffers. Afterwards it delivers a line of
	// 16 instructions in 41 cycles, so each line's worth of room saves that much.
	body := append(times(2, op(isa.IntDiv, 5, 5)), times(253, op(isa.IntALU, 6))...)
	slow := []string{"core.minor.idling=false", "l1i.data_latency=40", minorKey("divide.latency", 1000)}
	usual := perPass(t, body, slow...)
	for _, more := range []string{minorKey("fetch_buffer", 2+1), minorKey("decode_buffer", 3+8), minorKey("issue_buffer", 7+8)} {
		assert.Equal(t, usual-41, perPass(t, body, append(slow, more)...), more)
	}
}

func TestAMispredictionCostsARefetchFromCommit(t *testing.T) {
	// A return that no call precedes is never predicted. It commits 3 cycles after it issues, fetch hears a cycle
	// later, and the line takes the L1I's latency and 3 more to issue.
	stray := op(isa.JumpIndirect, 0)
	stray.Flags, stray.word = isa.Return, func(uint64) uint64 { return textStart }
	r := newRig(t, "minor", nil, []inst{stray}, false)
	r.run(100)
	r.Collect(func(*cpu.Site) {})
	assert.EqualValues(t, 1000*(3+1+2+3), r.run(1000))
	r.Collect(func(site *cpu.Site) {
		assert.EqualValues(t, 1000, site.Cycles[cpu.Base])
		assert.Equal(t, "branch_mispredict", cpu.Cause(slices.Index(site.Cycles[:], 8000)).String())
	})
}

func TestStoresPerCycleBoundsABurst(t *testing.T) {
	// Eight stores wait for one line, and eight more for them. One reply comes, and seven more in the next cycle.
	// The load behind the fence waits for the last store.
	line := uint64(0)
	first := access(isa.Store, 0, 0)
	first.word = func(uint64) uint64 { line += 64; return dataStart + line }
	same := access(isa.Store, 0, 0)
	same.word = func(uint64) uint64 { return dataStart + line }
	body := slices.Concat([]inst{first}, times(15, same), []inst{op(isa.Fence, 0), access(isa.Load, dataStart, 5)})
	with := func(n int) float64 {
		return perPass(t, body, "memory.model=fixed", "l2=none", minorKey("accesses", 8),
			minorKey("store_buffer", 32), minorKey("stores_per_cycle", n))
	}
	assert.Equal(t, with(1)-8+(1+4), with(2))
}

func TestADrainJustBeforeAFenceLeavesTheClockRunning(t *testing.T) {
	// The front fills up during the divide and comes to rest, and a fence has no unit to keep the clock going.
	program := slices.Concat([]inst{op(isa.IntDiv, 5), op(isa.Fence, 0)}, times(100, op(isa.IntALU, 6)), []inst{jumpToStart()})
	r := newRig(t, "minor", []string{minorKey("divide.latency", 1000)}, program, false)
	r.run(1)
	assert.EqualValues(t, 2, r.run(1), "it issues, and then commits")
}

func TestAWrongPathLoadGoesToItsTrueAddress(t *testing.T) {
	// The branch is taken at first sight, so it is predicted to fall through to the load.
	run := func(base isa.Base) (event.Cycles, *rig) {
		branch, load := op(isa.Branch, 0), op(isa.Load, 5, 6)
		branch.Target, load.Width, load.Offset = textStart+8, 8, -64
		branch.word, branch.base = func(uint64) uint64 { return branch.Target }, func() isa.Base { return base }
		r := newRig(t, "minor", []string{"memory.model=fixed", "memory.latency=100"}, []inst{branch, load, op(isa.IntALU, 7)}, false)
		r.warmCode()
		return r.run(2), r
	}
	unknown, r := run(isa.NewBase(7, dataStart+64))
	assert.Zero(t, r.caches.L1D.Stats().Misses)

	faulted, r := run(isa.NewBase(6, dataStart))
	assert.Equal(t, unknown, faulted)
	assert.Zero(t, r.caches.L1D.Stats().Misses)

	missed, r := run(isa.NewBase(6, dataStart+64))
	assert.Greater(t, missed, unknown+100, "the right path commits only after the reply")
	assert.EqualValues(t, 1, r.caches.L1D.Stats().Misses)
}

func TestTheLoadAfterACSRInstructionGoesToTheCacheTwice(t *testing.T) {
	// The divide holds the CSR instruction back, so the load goes before the refetch and again after it.
	accesses := func(base isa.Base) uint64 {
		csr := op(isa.CSR, 0)
		csr.word = func(uint64) uint64 { return uint64(base) }
		r := newRig(t, "minor", nil, []inst{op(isa.IntDiv, 7), csr, access(isa.Load, dataStart, 5, 6)}, false)
		r.warmCode()
		r.run(3)
		return r.caches.L1D.Stats().Hits + r.caches.L1D.Stats().Misses
	}
	assert.EqualValues(t, 2, accesses(isa.NewBase(6, dataStart)))
	assert.EqualValues(t, 1, accesses(isa.NewBase(8, dataStart)))
}

func TestAcquireAndReleaseCostWhatFencesDo(t *testing.T) {
	atomic := func(flags isa.Flags) inst {
		in := access(isa.Atomic, dataStart, 5)
		in.Flags = flags
		return in
	}
	store, fence := access(isa.Store, dataStart+64, 0), op(isa.Fence, 0)
	cost := func(body ...inst) float64 { return perPass(t, times(3, body...), "l1d.tag_latency=10") }
	assert.Equal(t, cost(store, fence, atomic(0)), cost(store, atomic(isa.Release)))
	assert.Equal(t, cost(store, atomic(0), fence), cost(store, atomic(isa.Acquire)))
	assert.Equal(t, cost(store, fence, atomic(0), fence), cost(store, atomic(isa.Acquire|isa.Release)))
	assert.Greater(t, cost(store, atomic(isa.Release)), cost(store, atomic(0)))
}

func TestAWrongPathStoreWaitsForRoomToBeDiscarded(t *testing.T) {
	// The first store misses and fills the buffer. The branch is predicted to fall through.
	run := func(skipped inst) event.Cycles {
		branch := op(isa.Branch, 0)
		branch.Target, branch.word = textStart+12, func(uint64) uint64 { return textStart + 12 }
		program := []inst{access(isa.Store, dataStart, 0), branch, skipped, op(isa.IntALU, 7)}
		r := newRig(t, "minor", []string{"memory.model=fixed", "memory.latency=100", minorKey("store_buffer", 1)}, program, false)
		r.warmCode()
		return r.run(3)
	}
	assert.Less(t, run(op(isa.IntALU, 6)), event.Cycles(100))
	assert.Greater(t, run(access(isa.Store, dataStart, 0)), event.Cycles(100))
}

func (r *rig) warmCode() {
	for line := range uint64(4) {
		r.caches.L1I.Warm(textStart+64*line, false)
	}
}
