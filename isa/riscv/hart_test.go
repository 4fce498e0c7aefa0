package riscv_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

func TestStopsRetireTheirInstruction(t *testing.T) {
	for word, want := range map[uint32]riscv.Reason{
		ecall: riscv.Ecall, fenceI: riscv.CodeChanged, 0x00004033: riscv.RegionBegin, 0x0010c033: riscv.RegionEnd,
		csrrs(a0, decode.Cycle, zero): riscv.ReadCycle, csrrs(a0, decode.Time, zero): riscv.ReadTime,
		csrrs(a0, decode.Instret, zero): riscv.ReadInstret,
	} {
		g := running(t, nop, word, nop)
		assert.Equal(t, riscv.Stop{Reason: want, Retired: 2}, g.Run(100))
		assert.Equal(t, uint64(codeAddress+8), g.PC)
	}
}

func TestTheDriverSuppliesACounter(t *testing.T) {
	g := running(t, csrrs(a3, decode.Cycle, zero), csrrs(zero, decode.Cycle, zero))
	for range 2 {
		g.Run(9)
		g.SetResult(77)
	}
	assert.Equal(t, [32]uint64{a3: 77}, g.X)
}

func TestM5OpsOverwriteA0(t *testing.T) {
	g := running(t, 0x4600007b, 0xb400007b) // sum; work begin
	copy(g.X[a0:], []uint64{1, 2, 3, 4, 5, 6, 7})
	g.Run(9)
	assert.Equal(t, riscv.Stop{Reason: riscv.M5Op, Retired: 1, M5: riscv.M5Call{Function: riscv.M5WorkBegin, A0: 21, A1: 2}}, g.Run(9))
	assert.Zero(t, g.X[a0])
}

func TestFaultsChangeNothing(t *testing.T) {
	const end = dataAddress + 2*riscv.PageSize
	for _, c := range []struct {
		word             uint32
		pointer, address uint64
		signal           riscv.Signal
		want             string
	}{
		{ld(a0, a1, 8), 0, 8, riscv.SIGSEGV, "at pc 0x10000 (ld a0, 8(a1)): cannot read from address 0x8: nothing is mapped there"},
		{ld(a0, a1, 0), ones - 3, ones - 3, riscv.SIGSEGV, "nothing is mapped"},
		{ld(a0, a1, -4), end, end, riscv.SIGSEGV, "nothing is mapped"},
		{sd(a1, a1, -4), end - riscv.PageSize, end - riscv.PageSize, riscv.SIGSEGV, "cannot write to address 0x21000: the page's permissions"},
		{named("amoadd.w", 0), end - 4, end - 4, riscv.SIGSEGV, "permissions"},
		{named("amoadd.d", 0), dataAddress + 4, dataAddress + 4, riscv.SIGBUS, "must be aligned"},
		{ebreak, 0, codeAddress, riscv.SIGTRAP, "ebreak"},
	} {
		g := running(t, c.word)
		require.NoError(t, g.memory.Protect(dataAddress+riscv.PageSize, riscv.PageSize, riscv.Read))
		g.X[a1] = c.pointer
		before := g.State
		stop := g.Run(1)
		require.ErrorContains(t, stop.Fault, c.want)
		assert.Equal(t, []any{0, c.signal, c.address}, []any{stop.Retired, stop.Fault.Signal, stop.Fault.Address})
		assert.Equal(t, before, g.State)
		assert.Empty(t, g.traced())
		data := make([]byte, 2*riscv.PageSize)
		require.NoError(t, g.memory.Read(dataAddress, data))
		assert.Equal(t, make([]byte, len(data)), data)
	}
}

func TestAJumpRetiresBeforeItsTargetFaults(t *testing.T) {
	g := running(t, jalr(ra, a0, 0))
	g.X[a0] = dataAddress
	assert.Equal(t, riscv.Stop{Retired: 1}, g.Run(1))
	assert.EqualError(t, g.Run(1).Fault, "at pc 0x20000: cannot fetch from address 0x20000: the page's permissions forbid it")
}

func TestAnInstructionAcrossPagesNeedsBoth(t *testing.T) {
	const boundary = codeAddress + riscv.PageSize
	g := running(t)
	code := encode(addi(a0, zero, 5))
	require.NoError(t, g.memory.Write(boundary-2, code[:2]))
	g.PC = boundary - 2
	assert.Equal(t, uint64(boundary), g.Run(1).Fault.Address)
	assert.Equal(t, isa.Shape{Size: 4}, g.Shape(g.PC))

	require.NoError(t, g.memory.Map(boundary, 1, everything))
	require.NoError(t, g.memory.Write(boundary, code[2:]))
	require.Equal(t, riscv.CodeChanged, g.Run(1).Reason)
	g.RefreshCode()
	g.Run(1)
	assert.Equal(t, uint64(5), g.X[a0])
}

func TestAnAccessAcrossPagesTracesBothFrames(t *testing.T) {
	const boundary = dataAddress + riscv.PageSize
	g := running(t, sd(a1, a0, -3), ld(a2, a0, -3), ld(a3, a0, -8))
	upper := g.physical(t, boundary) // touched first, so that the frames are not in order
	g.X[a0], g.X[a1] = boundary, 0x1122334455667788
	g.Run(3)
	assert.Equal(t, g.X[a1], g.X[a2])
	for _, word := range g.traced()[:2] {
		assert.Equal(t, []uint64{g.physical(t, boundary-1), upper}, []uint64{isa.Access(word).At(2), isa.Access(word).At(3)})
	}
	assert.Equal(t, g.physical(t, boundary-8), g.traced()[2])
}

func TestRunningOutOfMemoryKills(t *testing.T) {
	g := &guest{memory: riscv.NewMemory(riscv.MemoryOptions{Limit: riscv.PageSize}), trace: new(isa.Trace)}
	g.Hart = riscv.NewHart(g.memory, riscv.AllExtensions, nil, g.trace)
	g.withCode(t, sd(a0, a0, 0)).X[a0] = dataAddress
	fault := g.Run(1).Fault
	assert.Equal(t, riscv.SIGKILL, fault.Signal)
	assert.ErrorIs(t, fault, riscv.ErrOutOfMemory)
}

func TestASwitchBreaksAReservation(t *testing.T) {
	for _, switched := range []bool{false, true} {
		g := running(t, named("lr.d", 0), named("sc.d", 0))
		g.X[a1] = dataAddress
		if g.Run(1); switched {
			g.Switch(g.State)
		}
		g.Run(1)
		assert.Equal(t, switched, g.X[a0] == 1)
	}
}

func TestBreakpoints(t *testing.T) {
	const second = codeAddress + 4
	g := running(t, addi(a0, a0, 1), addi(a1, a1, 1), jump(-8))
	g.Run(30) // so that the breakpoint lands in decoded, chained code
	g.SetBreakpoint(second)
	assert.Equal(t, riscv.Stop{Reason: riscv.AtBreakpoint, Retired: 1}, g.Run(99))
	assert.Equal(t, riscv.Stop{Reason: riscv.AtBreakpoint, Retired: 3}, g.Run(99))
	assert.Equal(t, riscv.Stop{Retired: 3}, g.Run(3), "the budget ends first")
	assert.Equal(t, riscv.Stop{Reason: riscv.AtBreakpoint}, g.Run(3))

	stopped := g.State
	g.Switch(riscv.State{PC: second})
	assert.Equal(t, riscv.Stop{Reason: riscv.AtBreakpoint}, g.Run(1), "another thread has not passed it")
	g.Switch(stopped)
	assert.Equal(t, riscv.Stop{Retired: 1}, g.Run(1))

	g.RefreshCode()
	assert.Equal(t, riscv.Stop{Reason: riscv.AtBreakpoint, Retired: 2}, g.Run(99))
}

// butterfly is a custom instruction with three sources and two results. With funct3 1 it is illegal.
type butterfly struct{}

func (butterfly) Decode(word uint32) (riscv.CustomInstruction, error) {
	switch word {
	case 0x000b:
		return butterfly{}, nil
	case 0x100b:
		return nil, errors.New("no such lane")
	}
	return nil, nil
}

func (butterfly) Shape() isa.Shape {
	return isa.Shape{Class: isa.Unit, Sources: [3]isa.Reg{a0, a1, a2}, Results: [2]isa.Reg{a0, a1}}
}

func (butterfly) String() string { return "butterfly" }

func (butterfly) Execute(in [3]uint64, memory *riscv.Memory) ([2]uint64, uint64, error) {
	return [2]uint64{in[0] + in[1], in[0] - in[1]}, 42, memory.Write(in[2], []byte{1})
}

func TestCustomInstructions(t *testing.T) {
	g := newGuest(riscv.AllExtensions, butterfly{}).withCode(t, 0x000b, 0x100b, 0x200b)
	g.X[a0], g.X[a1] = 7, 2
	assert.EqualError(t, g.Run(1).Fault, "at pc 0x10000 (butterfly): cannot write to address 0x0: nothing is mapped there")
	g.X[a2] = dataAddress
	assert.ErrorContains(t, g.Run(2).Fault, "illegal instruction: no such lane")
	assert.Equal(t, []uint64{9, 5, 42}, append(g.X[a0:a2:a2], g.traced()...))
	assert.Equal(t, uint8(4), g.Shape(codeAddress).Size)
	assert.Equal(t, isa.Shape{Size: 4}, g.Shape(g.PC))
	g.PC += 4
	assert.ErrorContains(t, g.Run(1).Fault, "no enabled unit")
}

func TestCommitLog(t *testing.T) {
	const floatLoad = 4
	g := running(t,
		addi(t0, zero, 5), sw(t0, a1, 0), 0x4188, nop, named("amoadd.w", 0), named("sc.w", 0), ld(1, a1, 0)|floatLoad,
		named("fdiv.d", dyn), named("fdiv.d", dyn)&^(8<<7), named("fadd.d", dyn), csrrw(a0, decode.FCSR, zero), csrrs(a0, decode.Cycle, zero), ecall)
	g.X[a1], g.X[a2], g.F[a1], g.F[a2] = dataAddress, 2, double(1), double(3)
	var text strings.Builder
	log := riscv.NewCommitLog(g.Hart, &text)
	for stop := log.Step(); stop.Reason != riscv.Ecall; stop = log.Step() {
		if stop.Reason == riscv.ReadCycle {
			g.SetResult(0x99)
		}
	}
	require.NoError(t, log.Flush())
	assert.Equal(t, `core   0: 0 0x0000000000010000 (0x00500293) x5  0x0000000000000005
core   0: 0 0x0000000000010004 (0x0055a023) mem 0x0000000000020000 0x00000005
core   0: 0 0x0000000000010008 (0x4188) x10 0x0000000000000005 mem 0x0000000000020000
core   0: 0 0x000000000001000a (0x00000013)
core   0: 0 0x000000000001000e (0x00c5a52f) x10 0x0000000000000005 mem 0x0000000000020000 mem 0x0000000000020000 0x00000007
core   0: 0 0x0000000000010012 (0x18c5a52f) x10 0x0000000000000001
core   0: 0 0x0000000000010016 (0x0005b087) f1  0x0000000000000007 mem 0x0000000000020000
core   0: 0 0x000000000001001a (0x1ac5f553) c1_fflags 0x0000000000000001 f10 0x3fd5555555555555
core   0: 0 0x000000000001001e (0x1ac5f153) c1_fflags 0x0000000000000001 f2  0x3fd5555555555555
core   0: 0 0x0000000000010022 (0x02c5f553) f10 0x4010000000000000
core   0: 0 0x0000000000010026 (0x00301573) c1_fflags 0x0000000000000000 c2_frm 0x0000000000000000 x10 0x0000000000000001
core   0: 0 0x000000000001002a (0xc0002573) x10 0x0000000000000099
`, text.String())
}

// Whatever the bytes, the hart stops cleanly, and in the same state however its budget is cut up.
func FuzzRun(f *testing.F) {
	f.Add(encode(addi(a0, a0, 1), sw(a0, a1, 8), jump(-8)))
	f.Add(encode(named("fmadd.d", dyn), named("amoswap.w", 0), fenceI, jalr(ra, a1, 2)))
	f.Fuzz(func(t *testing.T, code []byte) {
		run := func(batch int) *guest {
			g := running(t)
			require.NoError(t, g.memory.Write(codeAddress, code[:min(len(code), riscv.PageSize)]))
			for i := range g.X {
				g.X[i], g.F[i] = []uint64{dataAddress, codeAddress}[i%2], double(float64(i)/3)
			}
			for left := 500; left > 0; {
				stop := g.Run(min(batch, left))
				if left -= stop.Retired; stop.Reason == riscv.CodeChanged {
					g.RefreshCode()
				} else if stop.Reason == riscv.Faulted {
					break
				}
			}
			return g
		}
		whole, stepped := run(500), run(1)
		assert.Equal(t, whole.State, stepped.State)
		assert.Equal(t, whole.traced(), stepped.traced())
	})
}
