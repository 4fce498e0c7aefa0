package cpu_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
)

var seeds = flag.Uint64("seeds", 200, "how many random programs and machines to run with and without shortcuts")

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomProgram has every class of instruction. Its branches and addresses are drawn as it runs, some in
// patterns and some not, so that remembered segments are both followed and left.
func randomProgram(random *rand.Rand) []inst {
	program := make([]inst, pick(random, 6, 25, 120, 600))
	addresses, pc := make([]uint64, len(program)), uint64(textStart)
	for i := range program {
		program[i].Size, addresses[i] = pick[uint8](random, 2, 4), pc
		pc += uint64(program[i].Size)
	}
	anyClass := func() isa.Class { return isa.Class(1 + random.IntN(isa.Classes-1)) }
	favourites := pick(random, // so that rare instructions meet each other
		[]isa.Class{isa.IntALU}, []isa.Class{anyClass(), anyClass()}, []isa.Class{isa.Atomic, isa.Fence, isa.CSR, isa.System, isa.Unit},
		[]isa.Class{isa.FloatAdd, isa.FloatMul, isa.FloatDiv, isa.FloatSqrt, isa.FloatMisc})
	for i := range program {
		in := &program[i]
		in.Class = pick(random, isa.IntALU, pick(random, favourites...), pick(random, favourites...), isa.Load, isa.Store, isa.Branch, anyClass())
		in.Sources = [3]isa.Reg{isa.Reg(random.IntN(8)), isa.Reg(random.IntN(8))}
		if in.Class != isa.Store && in.Class != isa.Branch && in.Class != isa.Fence {
			in.Results[0] = isa.Reg(random.IntN(8))
		}
		randomize(random, in, addresses)
	}
	last := &program[len(program)-1]
	last.Shape = isa.Shape{Class: isa.Jump, Size: last.Size, Target: textStart}
	return program
}

var classTraits = [isa.Classes]isa.Flags{
	isa.FloatAdd: isa.Single, isa.FloatMul: isa.Single, isa.FloatDiv: isa.Single, isa.FloatSqrt: isa.Single,
	isa.FloatMisc: isa.Single | isa.Converts, isa.Crypto: isa.Carryless, isa.System: isa.SyncsCode,
}

func randomize(random *rand.Rand, in *inst, addresses []uint64) {
	switch in.Class {
	case isa.Load, isa.Store, isa.Atomic:
		in.Width = pick[uint8](random, 1, 2, 4, 8)
		if in.Class == isa.Atomic {
			in.Width, in.Flags = 8, pick(random, 0, isa.Acquire, isa.Release, isa.Acquire|isa.Release, isa.LoadReserved, isa.Conditional)
		}
		span, stride, offset := pick[uint64](random, 24, 1<<10, 1<<20), pick[uint64](random, 0, 0, 8, 72), uint64(0)
		alignment := uint64(in.Width)
		if in.Class != isa.Atomic && random.IntN(8) == 0 {
			alignment = 1
		}
		in.word = func(uint64) uint64 {
			if offset += stride; stride == 0 {
				offset = random.Uint64()
			}
			return dataStart + offset%span&^(alignment-1)
		}
	case isa.Jump:
		in.Target, in.Flags = pick(random, addresses...), pick(random, 0, isa.Call)
	case isa.Branch:
		in.Target, in.base = pick(random, addresses...), randomBase(random)
		bias := pick(random, 0.02, 0.02, 0.5, 0.9)
		in.word = func(pc uint64) uint64 {
			if random.Float64() < bias {
				return in.Target
			}
			return pc + uint64(in.Size)
		}
	case isa.CSR:
		in.Flags = pick(random, 0, isa.WritesCSR)
		first, second := randomBase(random), randomBase(random)
		in.base, in.word = first, func(uint64) uint64 { return uint64(second()) }
	case isa.JumpIndirect:
		in.Flags = pick(random, 0, isa.Call, isa.Return)
		targets := []uint64{pick(random, addresses...), pick(random, addresses...)}
		in.word = func(uint64) uint64 { return pick(random, targets...) }
	default:
		if in.Class == isa.Unit {
			in.Flags = pick(random, 0, isa.Blocking, isa.Transfer, isa.Transfer|isa.UsesMemory)
			in.Early = pick[int16](random, 0, isa.UsualEarly, 5)
		}
		if traits := classTraits[in.Class]; traits != 0 {
			in.Flags = traits & isa.Flags(random.Uint32())
		}
		least, most := uint64(1), pick[uint64](random, 1, 4, 60)
		if in.Class == isa.FloatDiv || in.Class == isa.FloatSqrt {
			least, most = 0, 2
		}
		in.word = func(uint64) uint64 { return least + random.Uint64N(most) }
	}
}

// randomBase draws addresses that are sometimes unmapped, and sometimes those of recent stores.
func randomBase(random *rand.Rand) func() isa.Base {
	register, span := isa.Reg(random.IntN(8)), pick[uint64](random, 32, 1<<20)
	return func() isa.Base { return isa.NewBase(register, dataStart-8+random.Uint64N(span)) }
}

func randomMachine(random *rand.Rand) (preset string, settings []string) {
	set := func(key string, values ...string) {
		if random.IntN(3) == 0 {
			settings = append(settings, key+"="+pick(random, values...))
		}
	}
	preset = pick(random, "minor", "minor", "cva6", "cva6", "ibex", "ibex-maxperf")
	if strings.HasPrefix(preset, "ibex") {
		settings = []string{"l1i.size=512B", "l1d.size=2KiB"}
	} else {
		set("core.predictor.kind", "tournament", "bimodal")
	}
	set("core.clock", "333MHz", "3GHz")
	set("l1i.size", "256B", "1KiB")
	set("l1d.size", "1KiB", "4KiB")
	set("l1d.mshrs", "1", "2")
	set("l1d.write_policy", "write_back", "write_through")
	set("l1d.write_buffers", "1", "2")
	set("l1d.prefetcher.degree", "1", "4")
	set("l1i.prefetcher.degree", "2")
	set("l2.size", "8KiB")
	set("l1i.mshrs", "1", "2")
	set("l1d.targets", "1", "2")
	set("l1d.ways", "1", "2")
	if random.IntN(3) == 0 {
		settings = append(settings, pick(random, []string{"memory.model=ddr3"}, []string{"memory.model=fixed"},
			[]string{"memory.model=fixed", "memory.latency=1"}, []string{"memory.model=fixed", "memory.latency=400"},
			[]string{"memory.model=ddr3", "memory.controller.read_queue=2", "memory.controller.write_queue=2"})...)
	}
	switch preset {
	case "minor":
		set("core.width", "1")
		set("l1d.tag_latency", "1", "5")
		set("l1i.data_latency", "1", "4")
		set("l1i.line", "8B", "16B")
		set("core.minor.idling", "false")
		set("core.minor.fetch_buffer", "1", "4")
		set("core.minor.issue_buffer", "1", "32")
		set("core.minor.store_buffer", "1", "32")
		set("core.minor.transfers", "1", "8")
		set("core.minor.accesses", "1", "16")
		set("core.minor.stores_per_cycle", "1", "8")
		set("core.minor.decode_buffer", "1", "16")
		set("core.minor.address.latency", "4")
		set("core.minor.crypto.latency", "1", "7")
		set("core.minor.float_div.latency", "300")
	case "ibex", "ibex-maxperf":
		set("core.ibex.writeback_stage", "true", "false")
		set("core.ibex.branch_target_alu", "true", "false")
		set("l1i.data_latency", "1", "40")
		set("l1d.tag_latency", "1", "40")
		settings = append(settings, pick(random, nil, []string{"l1i=none", "l1d=none"}, []string{"l1i=none", "l1d=none", "l2=none"})...)
	case "cva6":
		set("l1d.tag_latency", "2", "5")
		set("l1d.response_latency", "0", "3")
		set("l1i.data_latency", "3")
		set("l1i.line", "8B", "64B")
		set("l1d.line", "8B", "64B")
		set("core.cva6.instruction_queue", "2", "64")
		set("core.cva6.target_queue", "1", "8")
		set("core.cva6.scoreboard", "1", "32")
		set("core.cva6.commit_ports", "1")
		set("core.cva6.speculative_stores", "1", "16")
		set("core.cva6.committed_stores", "1", "16")
		set("core.cva6.writes_in_flight", "1", "64")
		set("core.cva6.latency.multiply", "1", "7")
		for _, class := range []string{"add", "mul", "add_single", "mul_single", "convert", "misc"} {
			set("core.cva6.latency.float_"+class, "1", "2", "9")
		}
		for _, class := range []string{"div", "sqrt", "div_single", "sqrt_single", "special"} {
			set("core.cva6.latency.float_"+class, "4", "5", "40")
		}
		set("memory_bus", "{request_latency: 0, response_latency: 0, width: 4B}", "{request_latency: 8, response_latency: 2, width: 64B}")
	}
	for _, sometimes := range []string{
		"l1i=none", "l1d=none", fmt.Sprintf("map.code={base: %d, size: 256B, latency: %d}", textStart, pick(random, 1, 3, 50)),
		fmt.Sprintf("map.data={base: %d, size: 512B, latency: %d}", dataStart, pick(random, 1, 3, 50)),
	} {
		if random.IntN(8) == 0 {
			settings = append(settings, sometimes)
		}
	}
	return preset, settings
}

// tally is an auditor that only adds up.
type tally struct {
	commits int
	cycles  event.Cycles
}

func (t *tally) Commit(*cpu.Site)                                { t.commits++ }
func (t *tally) Charge(_ *cpu.Site, _ cpu.Cause, n event.Cycles) { t.cycles += n }

func (*tally) Miss(*cpu.Site, uint64, uint64) {}

// history drives a random machine as a driver might, and returns every statistic after each stop.
func history(t *testing.T, seed uint64, plain bool) (statistics []string) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 1))
	preset, settings := randomMachine(random)
	t.Log(preset, settings)
	r := newRig(t, preset, settings, randomProgram(random), plain)
	var charged event.Cycles
	var audited tally
	if plain {
		r.batch = 1 + int(seed%7)
	} else if seed%2 == 0 {
		r.Audit(&audited)
	}
	for stop := range 60 {
		n := 1 + random.IntN(20) // many short runs try a drain in many places
		if stop%10 == 0 {
			n = pick(random, 1, 90, 5000, 12000)
		}
		r.run(n)
		switch random.IntN(16) {
		case 0:
			r.Forget()
		case 1:
			r.pc = textStart
		case 2:
			r.retire(500)
			r.Warm(500)
		case 3:
			r.Settle()
			r.retire(500)
			r.Drop()
			r.Stall(r.pc, cpu.UnitCompute, 40)
		}
		r.Resume(r.pc)
		sites, committed := map[uint64]cpu.Site{}, 0
		r.Collect(func(site *cpu.Site) {
			sites[site.PC] = *site
			committed += int(site.Instructions)
			for _, cycles := range site.Cycles {
				charged += cycles
			}
		})
		require.Equal(t, n, committed)
		require.Equal(t, r.Now(), charged)
		if !plain && seed%2 == 0 {
			require.Equal(t, tally{n, charged}, audited)
			audited.commits = 0
		}
		statistics = append(statistics, fmt.Sprint(r.Now(), *r.Stats(), r.caches.L1I.Stats(), r.caches.L1D.Stats(), sites))
	}
	return statistics
}

// The even seeds have an auditor, which keeps a replay to Go. The odd ones run native code.
func TestShortcutsChangeNoStatistic(t *testing.T) {
	native.Eager = true
	t.Cleanup(func() { native.Eager = false })
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			plain, quick := history(t, seed, true), history(t, seed, false)
			for stop := range plain {
				require.True(t, plain[stop] == quick[stop], "stop %d:\n%.300s\n%.300s", stop, plain[stop], quick[stop])
			}
		})
	}
}

func TestEvictionChangesNothing(t *testing.T) {
	defer func(usual int) { engine.MaxSteps = usual }(engine.MaxSteps)
	for seed := range uint64(20) {
		engine.MaxSteps = 512 << (seed % 5)
		require.True(t, slices.Equal(history(t, seed, true), history(t, seed, false)), "seed %d", seed)
	}
}

func TestNothingAllocatesInASteadyLoop(t *testing.T) {
	for _, preset := range []string{"minor", "cva6", "ibex"} {
		for _, plain := range []bool{false, true} {
			address := uint64(0)
			stream := access(isa.Load, 0, 5)
			stream.word = func(uint64) uint64 { address += 8; return dataStart + address%(1<<17) }
			r := newRig(t, preset, nil, []inst{stream, op(isa.IntMul, 6, 5), access(isa.Store, dataStart, 0, 6), jumpToStart()}, plain)
			r.run(300_000)
			assert.Zero(t, testing.AllocsPerRun(20, func() { r.retire(isa.MaxBatch); r.Advance(isa.MaxBatch) }), "%s, plain %v", preset, plain)
		}
	}
}
