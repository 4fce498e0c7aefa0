package riscv_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// twins are two harts with one program, of which the first compiles it.
type twins struct {
	*testing.T
	compiled, plain *guest
	turns           [2][]isa.Turn
}

func newTwins(t *testing.T, visits uint16, bytes int, build func() *guest) *twins {
	code := native.New(1)
	if code == nil {
		t.Skip("this host has no native code")
	}
	code.Free()
	w := &twins{T: t, compiled: build(), plain: build()}
	w.compiled.CompileAtOnce(visits, bytes)
	t.Cleanup(func() { w.compiled.UseNative(false) })
	w.both(func(g *guest) { g.trace.Sampler = byPC{} })
	return w
}

// byPC samples every register somewhere.
type byPC struct{}

func (byPC) Sample(pc uint64, _ func(uint64) isa.Shape) (first, second isa.Reg) {
	return isa.Reg(pc / 4 % 32), isa.Reg(pc / 4 % 11)
}

func (w *twins) both(do func(*guest)) { do(w.compiled); do(w.plain) }

// run gives both a batch, and demands that nothing tells them apart.
func (w *twins) run(budget int) riscv.Stop {
	from, got := w.plain.trace.Written, w.compiled.Run(budget)
	if got.Reason == riscv.Budget {
		require.Positive(w, got.Retired)
		budget = got.Retired
	}
	if want := w.plain.Run(budget); got != want || w.compiled.Registers() != w.plain.Registers() || w.compiled.trace.Written != w.plain.trace.Written {
		require.Equal(w, want, got)
		require.Equal(w, w.plain.Registers(), w.compiled.Registers())
		require.Equal(w, w.plain.trace.Written, w.compiled.trace.Written)
	}
	for ; from < w.plain.trace.Written; from++ {
		at, a, b := from%isa.TraceWords, w.plain.trace, w.compiled.trace
		if a.Words[at] != b.Words[at] || a.Bases[at] != b.Bases[at] {
			w.Fatalf("before pc %#x, word %d is %#x beside %#x, not %#x beside %#x", w.plain.PC, from, b.Words[at], b.Bases[at], a.Words[at], a.Bases[at])
		}
	}
	if got.Reason == riscv.CodeChanged {
		w.both(func(g *guest) { g.RefreshCode() })
	}
	return got
}

func (w *twins) runToEcall() {
	for stop := riscv.Budget; stop != riscv.Ecall; {
		stop = w.run(isa.MaxBatch).Reason
	}
}

// firstDifference returns the offset of the first byte that differs in a stretch of memory, or -1.
func (w *twins) firstDifference(address uint64, size int) int {
	got, want := make([]byte, size), make([]byte, size)
	require.NoError(w, errors.Join(w.compiled.memory.Read(address, got), w.plain.memory.Read(address, want)))
	for i := range got {
		if got[i] != want[i] {
			return i
		}
	}
	return -1
}

func TestNativeCodeDoesEachInstructionAsTheFastLoopDoes(t *testing.T) {
	for seed, base := range []string{"rv64", "rv32", "rv32", "rv64"} {
		p := newRandomProgram(uint64(seed/2), parse(t, base+"gcb_zicond_zbc_zkn_zks_zfa_zcb"))
		p.keepsCode = true
		p.addInstructions(25)
		path := p.write(t)
		w := newTwins(t, 1, 32<<20, func() *guest { return newGuest(p.extensions, nil).withELF(t, path) })
		for range 4 { // the first compiles it, and the next the exits that it takes
			w.both(func(g *guest) { g.PC = p.start })
			w.runToEcall()
			if at := w.firstDifference(outputAddress, 8*len(p.outputs)); at >= 0 {
				t.Fatal(p.outputs[at/8](), "differs")
			}
		}
		require.Greater(t, w.compiled.CompiledBlocks(), 5000)
	}
}

// tangle returns loops, calls and runs of accesses near the end of a page, with some that fault or change the code.
func tangle(random *rand.Rand, length int) (words []uint32) {
	const sp, s1, s2, s3 = 2, 9, 18, 19 // two point at data and one at the code, and the last is for calls
	register := func() uint32 { return []uint32{zero, t0, 8, a0, a1, a2, 15, 16, 28}[random.IntN(9)] }
	for len(words) < length {
		base, near := []uint32{sp, s1}[random.IntN(2)], int32(random.IntN(160)-80)
		to := int32(4 * (min(max(len(words)+random.IntN(40)-16, 0), length) - len(words)))
		switch kind := random.IntN(100); {
		case kind < 25:
			words = append(words, iType(0x03, []uint32{0, 1, 2, 4, 5}[random.IntN(5)], register(), base, near))
		case kind < 30: // amoadd, amoswap, amoxor, amoor or amoand, or else an lr and then an sc that may be elsewhere
			atomic := func(function, address, operand uint32) uint32 {
				return iType(0x2f, 2+random.Uint32N(8)/7, register(), address, int32(function<<7|operand))
			}
			if random.IntN(2) == 0 {
				words = append(words, atomic([]uint32{0, 1, 4, 8, 12}[random.IntN(5)], base, register()))
			} else {
				words = append(words, atomic(2, base, zero), atomic(3, []uint32{base, base, sp}[random.IntN(3)], register()))
			}
		case kind < 45:
			words = append(words, sType(random.Uint32N(3), register(), base, near))
		case kind < 65:
			words = append(words, iType(0x13, []uint32{0, 0, 3, 4, 7}[random.IntN(5)], register(), register(), near))
		case kind < 72:
			words = append(words, iType(0x33, random.Uint32N(8), register(), register(), int32(random.Uint32N(2)<<5|register())))
		case kind < 76:
			words = append(words, iType(0x13, 4, base, base, 8<<random.IntN(5))) // xori, which stays in the page
		case kind < 92:
			o := uint32(to)
			words = append(words, o>>12<<31|o>>5&63<<25|register()<<20|register()<<15|[]uint32{0, 1, 4, 5, 6, 7}[random.IntN(6)]<<12|o&30<<7|o>>11&1<<7|0x63)
		case kind < 95:
			words = append(words, jump(max(to, 8))|[]uint32{zero, ra}[random.IntN(2)]<<7)
		case kind < 98:
			words = append(words, jalr([]uint32{zero, s3}[random.IntN(2)], s2, int32(4*random.IntN(length))))
		case kind < 99:
			words = append(words, iType(0x03, 2, register(), register(), 0))
		default:
			words = append(words, sw(zero, s2, int32(4*random.IntN(50*length)%2048)))
		}
	}
	return append(words, jalr(zero, s2, 0), jalr(zero, s2, 0))
}

func TestNativeCodeFollowsATangleAsTheFastLoopDoes(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 7))
		length := 20 + random.IntN(200)
		words, extensions := tangle(random, length), parse(t, []string{"rv64gc", "rv32gc"}[seed%2])
		w := newTwins(t, uint16(1+seed%3), 8<<10<<(seed%4), func() *guest {
			g := newGuest(extensions, nil).withCode(t, words...)
			g.X[2], g.X[9], g.X[18] = dataAddress+riscv.PageSize-8, dataAddress+riscv.PageSize+512, codeAddress
			return g
		})
		for i, g := range []*guest{w.compiled, w.plain} {
			if seed%5 == 0 {
				g.Follow(2, func(turn isa.Turn) { w.turns[i] = append(w.turns[i], turn) })
			}
		}
		for range 150 {
			somewhere := codeAddress + 4*random.Uint64N(uint64(length))
			stop := w.run([]int{1 + random.IntN(40), 300, isa.MaxBatch}[random.IntN(3)])
			if stop.Reason == riscv.Faulted || random.IntN(2) == 0 {
				value := random.Uint64N(5)
				w.both(func(g *guest) { g.PC, g.X[a0] = somewhere, value })
			} else if random.IntN(30) == 0 {
				w.both(func(g *guest) { g.SetBreakpoint(somewhere) })
			}
		}
		require.Equal(t, -1, w.firstDifference(dataAddress, 2*riscv.PageSize), "seed %d", seed)
		require.True(t, slices.Equal(w.turns[0], w.turns[1]), "seed %d", seed)
	}
}

func TestNativeCodeWritesTheTraceAgainOnceItIsNeeded(t *testing.T) {
	for _, less := range []riscv.TraceDetail{riscv.NoWords, riscv.WordsOnly} {
		w := newTwins(t, 2, 32<<20, func() *guest { return loadELF(t, testenv.Program(t, "quicksort")) })
		w.compiled.NeedTrace(less)
		for range 10 {
			w.plain.Run(w.compiled.Run(isa.MaxBatch).Retired)
		}
		require.True(t, w.plain.trace.Bases != w.compiled.trace.Bases, "nothing was left out")
		require.Equal(t, less == riscv.WordsOnly, w.plain.trace.Words == w.compiled.trace.Words)
		w.compiled.NeedTrace(riscv.WholeTrace)
		w.both(func(g *guest) { clear(g.trace.Bases[:]) })
		w.runToEcall()
	}
}

func TestNativeCodeRunsTheKernelsAsTheFastLoopDoes(t *testing.T) {
	for _, name := range []string{"quicksort", "call_indirect", "sha3_unrolled", "decimal", "divide", "large_code"} {
		w := newTwins(t, 2, 32<<20, func() *guest { return loadELF(t, testenv.Program(t, name)) })
		w.runToEcall()
		require.Positive(t, w.compiled.CompiledBlocks(), name)
	}
}
