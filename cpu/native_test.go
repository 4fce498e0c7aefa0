package cpu_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
)

// busyLoop is short, so that its paths come again, and is made of what native code does without Go.
func busyLoop(random *rand.Rand) []inst {
	program := make([]inst, pick(random, 5, 12, 30))
	addresses := make([]uint64, len(program))
	for i := range program {
		addresses[i] = textStart + 4*uint64(i)
	}
	favourite := pick(random, isa.Store, isa.Store, isa.Load, isa.Branch, isa.JumpIndirect, isa.CSR)
	for i := range program {
		in := &program[i]
		*in = op(pick(random, favourite, favourite, isa.IntALU, isa.Load, isa.Store, isa.Branch), 0, isa.Reg(random.IntN(3)))
		randomize(random, in, addresses)
		switch in.Class {
		case isa.Load, isa.Store: // in a few words of a few pages
			span, width := pick[uint64](random, 16, 256), uint64(in.Width)
			in.word = func(uint64) uint64 {
				return dataStart + random.Uint64N(3)<<isa.PageBits + random.Uint64N(span)&^(width-1)
			}
		case isa.Branch:
			in.base = func() isa.Base { return isa.NewBase(isa.Reg(random.IntN(3)), dataStart-8+random.Uint64N(64)) }
		case isa.JumpIndirect:
			in.Flags = pick(random, 0, 0, isa.Call, isa.Return, isa.Call|isa.Return)
			in.word = func(uint64) uint64 { return pick(random, addresses...) }
		}
	}
	program[len(program)-1] = jumpToStart()
	program[len(program)-1].Flags = pick(random, 0, isa.Call)
	return program
}

// straightBranches has more in a row that fall through than a predictor keeps pending, and then some that are taken.
func straightBranches(*rand.Rand) (program []inst) {
	for i := range uint64(320) {
		branch, next := op(isa.Branch, 0), textStart+4*i+4
		if branch.Target = next + 4; i >= 300 {
			next += 4
		}
		branch.word = func(uint64) uint64 { return next }
		program = append(program, branch)
	}
	return append(program, jumpToStart())
}

// crampedMachine has tables so small that their entries are shared and their queues fill.
func crampedMachine(random *rand.Rand) (preset string, settings []string) {
	preset = pick(random, "minor", "cva6")
	set := func(key string, values ...int) {
		settings = append(settings, fmt.Sprint(key, "=", pick(random, values...)))
	}
	kind := pick(random, "tournament", "bimodal")
	settings = []string{"core.predictor.kind=" + kind, "l1d.size=" + pick(random, "256B", "32KiB"), "l1d.ways=2", "l1d.replacement=lru"}
	tables := []string{"counters", "targets"}
	if kind == "tournament" {
		tables = []string{"local_histories", "local_counters", "global_counters", "targets", "indirect_sets"}
	}
	for _, table := range tables {
		set("core.predictor."+kind+"."+table, 1, 4, 256)
	}
	set("core.predictor."+kind+".return_stack", 1, 3, 16)
	if preset == "cva6" {
		set("l1d.write_buffers", 1, 3, 8, 64)
		set("core.cva6.writes_in_flight", 1, 4, 64)
		set("memory.latency", 1, 6, 20, 40)
		settings = append(settings, "l1d.write_policy="+pick(random, "write_through", "write_through", "write_back"))
	}
	return preset, settings
}

func TestNativeFormsDoWhatGoDoes(t *testing.T) {
	if native.New(1) == nil {
		t.Skip("this host has no native code")
	}
	defer func(usual int64) { native.Eager, engine.Reach = false, usual }(engine.Reach)
	native.Eager = true
	statistics := func(seed uint64, plain bool) (all []string) {
		random := rand.New(rand.NewPCG(seed, 4))
		preset, settings := crampedMachine(random)
		r := newRig(t, preset, settings, pick(random, busyLoop, busyLoop, busyLoop, straightBranches)(random), plain)
		defer r.Close()
		for range 3 {
			r.run(8000)
			all = append(all, fmt.Sprint(r.Now(), *r.Stats(), r.caches.L1I.Stats(), r.caches.L1D.Stats(), r.memory.Stats().BytesWritten))
		}
		require.Equal(t, plain, r.Entries() == 0, "seed %d", seed)
		return all
	}
	for seed := range *seeds / 2 {
		if seed == *seeds/4 {
			engine.Reach = 0 // as in a heap of many gigabytes
		}
		require.Equal(t, statistics(seed, true), statistics(seed, false), "seed %d", seed)
	}
}
