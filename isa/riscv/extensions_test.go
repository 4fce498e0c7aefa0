package riscv_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// These cases are worked out from the specifications, for the extensions that Debian's QEMU lacks.

const sp, s0, s1, s2 = 2, 8, 9, 18

func on(t testing.TB, isa string, words ...uint32) *guest {
	return newGuest(parse(t, isa), nil).withCode(t, words...)
}

func TestZcbExpandsAsTheSpecificationSays(t *testing.T) {
	for word, want := range map[uint32]string{
		0x81c8: "lbu a0, 1(a1)", 0x81a8: "lbu a0, 2(a1)", 0x85a8: "lhu a0, 2(a1)", 0x85c8: "lh a0, 0(a1)", 0x89e8: "sb a0, 3(a1)",
		0x8da8: "sh a0, 2(a1)", 0x9d61: "andi a0, a0, 255", 0x9d65: "sext.b a0, a0", 0x9d69: "zext.h a0, a0", 0x9d6d: "sext.h a0, a0",
		0x9d75: "xori a0, a0, -1", 0x9d4d: "mul a0, a0, a1", 0x8dc8: ".insn 0x8dc8", 0x9d79: ".insn 0x9d79",
	} {
		for _, base := range []string{"rv32", "rv64"} {
			assert.Equal(t, want, on(t, base+"im_zbb_zcb", word).Disassemble(codeAddress))
		}
	}
	assert.Equal(t, "add.uw a0, a0, zero", on(t, "rv64i_zba_zcb", 0x9d71).Disassemble(codeAddress))
	g := on(t, "rv32im_zbb_zcb", 0x9d4d, 0x9d75, 0x9d69)
	g.X[a0], g.X[a1] = 0x10001, 0x18000
	require.Equal(t, riscv.Stop{Retired: 2}, g.Run(2))
	assert.EqualValues(t, 0x7ffe7fff, g.X[a0])
	g.Run(1)
	assert.EqualValues(t, 0x7fff, g.X[a0])
}

func TestZcmpLaysOutItsFrame(t *testing.T) {
	for _, c := range []struct {
		base, text string
		word       uint32
	}{
		{"rv32i", "cm.push {ra}, -16", 0xb842}, {"rv32i", "cm.push {ra, s0-s2}, -64", 0xb87e}, {"rv32i", "cm.push {ra, s0-s11}, -112", 0xb8fe},
		{"rv64i", "cm.pop {ra, s0-s1}, 32", 0xba62}, {"rv64i", "cm.popret {ra, s0-s11}, 112", 0xbef2}, {"rv32i", "cm.popretz {ra, s0}, 32", 0xbc56},
		{"rv32i", "cm.mvsa01 s1, s2", 0xacaa}, {"rv32i", "cm.mva01s s7, s0", 0xafe2}, {"rv32i", ".insn 0xb832", 0xb832}, {"rv32i", ".insn 0xaca6", 0xaca6},
	} {
		assert.Equal(t, c.text, on(t, c.base+"_zcmp", c.word).Disassemble(codeAddress))
	}

	const top = dataAddress + 64
	for base, size := range map[string]uint64{"rv32i": 4, "rv64i": 8} {
		g := on(t, base+"_zcmp", 0xb876, 0xacaa, 0xac6a, 0xbc76) // push {ra, s0-s2}; mvsa01 s1, s2; mva01s s0, s2; popretz
		g.X[sp], g.X[ra], g.X[s0], g.X[s1], g.X[s2], g.X[a0], g.X[a1] = top, codeAddress+64, 10, 11, ones, 20, 21
		want := g.X
		require.Equal(t, riscv.Stop{Retired: 3, Steps: 4 + 1 + 1}, g.Run(3))
		assert.Equal(t, []uint64{top - 4*size - 16, 20, 21, 10, 21}, []uint64{g.X[sp], g.X[s1], g.X[s2], g.X[a0], g.X[a1]})
		for n, value := range []uint64{ones >> (64 - 8*size), 11, 10, codeAddress + 64} {
			address, stored := top-uint64(n+1)*size, make([]byte, 8)
			require.NoError(t, g.memory.Read(address, stored[:size]))
			assert.Equal(t, []uint64{value, g.physical(t, address)}, []uint64{binary.LittleEndian.Uint64(stored), g.traced()[n]})
		}
		require.Equal(t, riscv.Stop{Retired: 1, Steps: 4 + 1 + 1}, g.Run(1))
		want[a0] = 0
		assert.Equal(t, []any{want, uint64(codeAddress + 64), g.PC}, []any{g.X, g.PC, g.traced()[8]})
	}
}

func TestAPushThatFaultsLeavesSPAndTheTraceAlone(t *testing.T) {
	g := on(t, "rv32i_zcmp", 0xb872)
	g.X[sp] = dataAddress + 8
	assert.Equal(t, riscv.SIGSEGV, g.Run(1).Fault.Signal)
	assert.Equal(t, []uint64{dataAddress + 8, 0}, []uint64{g.X[sp], g.trace.Written})
}

func TestStepsTakeRoomInABatch(t *testing.T) {
	g := on(t, "rv32i_zcmp", 0xb8f2, 0xbaf2, nop, jump(-8))
	g.X[sp] = dataAddress + 128
	for range 50 {
		before := g.trace.Written
		stop := g.Run(isa.MaxBatch)
		require.Equal(t, riscv.Budget, stop.Reason)
		assert.InDelta(t, isa.MaxBatch-7, stop.Retired+stop.Steps, 7)
		assert.EqualValues(t, stop.Steps, g.trace.Written-before)
	}
}

func TestZfa(t *testing.T) {
	const f = decode.FloatRegister
	nan, signalling := math.NaN(), math.Float64frombits(0x7ff0000000000001)
	canonical, d := uint64(0x7ff8000000000000), math.Float64bits
	for _, c := range []struct {
		name  string
		mode  uint32
		a, b  float64
		want  uint64
		flags uint32
	}{
		{"fminm.d", 0, 1, nan, canonical, 0}, {"fmaxm.d", 0, signalling, 1, canonical, nv}, {"fmaxm.d", 0, -2, 1, d(1), 0},
		{"fminm.d", 0, 0, math.Copysign(0, -1), 1 << 63, 0},
		{"fltq.d", 0, nan, 1, 0, 0}, {"fltq.d", 0, 1, 1, 0, 0}, {"fltq.d", 0, -1, 1, 1, 0}, {"fleq.d", 0, 1, 1, 1, 0}, {"fleq.d", 0, 1, signalling, 0, nv},
		{"fround.d", rne, 2.5, 0, d(2), 0}, {"fround.d", rmm, 2.5, 0, d(3), 0}, {"fround.d", rup, -0.25, 0, 1 << 63, 0},
		{"fround.d", rdn, -5e-324, 0, d(-1), 0}, {"fround.d", rne, 0x1p52 - 0.5, 0, d(0x1p52), 0}, {"fround.d", rne, signalling, 0, canonical, nv},
		{"froundnx.d", rtz, -7.9, 0, d(-7), nx}, {"froundnx.d", rne, 1e300, 0, d(1e300), 0}, {"froundnx.d", rne, math.Inf(-1), 0, d(math.Inf(-1)), 0},
		{"fcvtmod.w.d", rtz, -7.9, 0, ones - 6, nx}, {"fcvtmod.w.d", rtz, 0x1p32 + 5.5, 0, 5, nv}, {"fcvtmod.w.d", rtz, 0x1p31, 0, minWord, nv},
		{"fcvtmod.w.d", rtz, -0x1p31, 0, minWord, 0}, {"fcvtmod.w.d", rtz, 0x1p70 + 0x1p20, 0, 1 << 20, nv}, {"fcvtmod.w.d", rtz, nan, 0, 0, nv},
	} {
		g := on(t, "rv32ifd_zfa", named(c.name, c.mode))
		g.F[a1], g.F[a2] = d(c.a), d(c.b)
		require.Equal(t, riscv.Stop{Retired: 1}, g.Run(1))
		assert.Equal(t, []any{c.want, c.flags}, []any{g.X[a0] | g.F[a0], g.FCSR}, "%v", c)
	}

	// The specification gives fli.s's constants as sign, exponent and the top two bits of the fraction.
	for index, bits := range []uint64{
		0x17f << 2, 0x01 << 2, 0x6f << 2, 0x70 << 2, 0x77 << 2, 0x78 << 2, 0x7b << 2, 0x7c << 2, 0x1f4, 0x1f5, 0x1f6, 0x1f7, 0x1f8, 0x1f9, 0x1fa, 0x1fb,
		0x1fc, 0x1fd, 0x1fe, 0x1ff, 0x200, 0x201, 0x202, 0x81 << 2, 0x82 << 2, 0x83 << 2, 0x86 << 2, 0x87 << 2, 0x8e << 2, 0x8f << 2, 0x3fc, 0x3fe,
	} {
		g := on(t, "rv64if_zfa", 0xf0100553|uint32(index)<<15)
		g.Run(1)
		assert.Equal(t, 0xffffffff<<32|bits<<21, g.F[a0], "constant %d", index)
	}

	g := on(t, "rv32ifd_zfa", 0xb2c58553, 0xe2150553, 0xf21085d3) // fmvp.d.x fa0, a1, a2; fmvh.x.d a0, fa0; fli.d fa1, min
	g.X[a1], g.X[a2] = ones, ones-1
	g.Run(3)
	assert.Equal(t, []uint64{0xfffffffe_ffffffff, ones - 1, 1 << 52}, []uint64{g.F[a0], g.X[a0], g.F[a1]})
	assert.Equal(t, isa.Reg(f+a0), g.Shape(codeAddress).Results[0])
}

func TestZicondOnRV32(t *testing.T) {
	for name, want := range map[string][2]uint64{"czero.eqz": {0, ones}, "czero.nez": {ones, 0}} {
		for condition := range uint64(2) {
			g := on(t, "rv32i_zicond", named(name, 0))
			g.X[a1], g.X[a2] = ones, condition*minWord
			g.Run(1)
			assert.Equal(t, want[condition], g.X[a0])
		}
	}
}

func TestCacheBlockOperationsReachTiming(t *testing.T) {
	for base, stores := range map[string]int{"rv32i": 16, "rv64i": 8} {
		g := on(t, base+"_zicbom_zicboz", named("cbo.zero", 0), named("cbo.clean", 0), named("cbo.flush", 0), named("cbo.inval", 0))
		data := bytes.Repeat([]byte{1}, 192)
		require.NoError(t, g.memory.Write(dataAddress, data))
		g.X[a1] = dataAddress + 64 + 37
		var managed blockLog
		g.SetBlocks(&managed)
		for _, want := range []riscv.Stop{{Retired: 2, Steps: stores - 1}, {Retired: 1}, {Retired: 1}} {
			want.Reason = riscv.Deferred
			require.Equal(t, want, g.Run(4))
			g.Complete()
		}
		got := make([]byte, len(data))
		require.NoError(t, g.memory.Read(dataAddress, got))
		clear(data[64:128])
		assert.Equal(t, data, got)
		block := g.physical(t, dataAddress+64)
		assert.Equal(t, []uint64{block + 64 - uint64(64/stores)}, g.traced()[stores-1:])
		assert.Equal(t, blockLog{{isa.CleanBlock, block, 64}, {isa.FlushBlock, block, 64}, {isa.InvalidateBlock, block, 64}}, managed)
		for n, want := range []isa.BlockOperation{isa.ZeroBlock, isa.CleanBlock, isa.FlushBlock, isa.InvalidateBlock} {
			assert.Equal(t, want, g.Shape(codeAddress+4*uint64(n)).Block)
		}
	}
}

type blockLog []struct {
	operation isa.BlockOperation
	physical  uint64
	size      isa.Bytes
}

func (l *blockLog) Manage(operation isa.BlockOperation, physical uint64, size isa.Bytes) {
	*l = append(*l, blockLog{{operation, physical, size}}...)
}

func TestTheEntropySourceFollowsTheRunsSeed(t *testing.T) {
	draw := func(seed uint64) (values [3]uint64) {
		g := &guest{memory: riscv.NewMemory(riscv.MemoryOptions{Seed: seed})}
		g.Hart = riscv.NewHart(g.memory, parse(t, "rv32i_zkr"), nil, new(isa.Trace))
		g.withCode(t, csrrw(a0, decode.Seed, zero), csrrw(a1, decode.Seed, zero), csrrw(a2, decode.Seed, zero)).Run(3)
		for n := range values {
			values[n] = g.X[a0+n] & 0xffff
			assert.Equal(t, uint64(ones)>>31<<31, g.X[a0+n]-values[n], "the status is ES16")
		}
		return values
	}
	assert.Equal(t, draw(1), draw(1))
	assert.NotEqual(t, draw(1), draw(2))
	assert.NotEqual(t, draw(0)[0], draw(0)[1])
}

func TestAnIllegalInstructionNamesItsExtensionOrWidth(t *testing.T) {
	for _, c := range []struct {
		isa  string
		word uint32
		want string
	}{
		{"rv32imc", 0x81c8, "add --set core.isa=rv32imc_zcb"}, {"rv32ic_zcb", 0x9d65, "the Zbb extension"}, {"rv32imc", 0xb842, "D or Zcmp extension, which core.isa does not list: add --set core.isa=rv32imc_zcmp"},
		{"rv64gc", named("fli.d", 0), "the Zfa extension"}, {"rv64if_zfa", named("fround.d", 0), "the D extension"},
		{"rv64gc", named("cbo.zero", 0), "the Zicboz extension"}, {"rv64gc", named("sm4ed", 0), "the Zksed extension"},
		{"rv64gc", csrrw(a0, decode.Seed, zero), "the Zkr extension"}, {"rv64i_zkr", csrrs(a0, decode.Seed, zero), "also writes it"},
		{"rv64i_zaamo", named("lr.w", 0), "the A or Zalrsc extension"}, {"rv64gc_zacas", 0x28c5a52f, "the Zacas extension, which is not simulated"},
		{"rv64gc", 0x00d00073, "Zawrs"}, {"rv64gc", 0x00c5852f, "Zabha"}, {"rv64gc", 0x81c5c573, "Zimop"}, {"rv64gc", 0x6081, "Zcmop"},
		{"rv32gc", ld(a0, a1, 0), "only RV64 has it"}, {"rv32gc", 0x02059513, "only RV64 has it"}, {"rv32gc", 0x1502, "no simulated extension"},
		{"rv64gc_zkn", 0x22c58533, "only RV32 has it"}, {"rv64gc", csrrs(a0, 0xc80, zero), "only RV32 has it"},
		{"rv32ec", addi(16, a0, 0), "a register above x15, which the E extension leaves out: add --set core.isa=rv32ic"}, {"rv32e_zcmp", 0xb872, "a register above x15"},
	} {
		stop := on(t, c.isa, c.word).Run(1)
		require.Equal(t, riscv.Faulted, stop.Reason, "%v", c)
		assert.ErrorContains(t, stop.Fault, c.want)
	}
}

func TestRV32ReadsACounterInHalves(t *testing.T) {
	g := on(t, "rv32i", csrrs(a0, decode.Cycle, zero), csrrs(a1, decode.Cycle+decode.UpperHalf, zero))
	for range 2 {
		require.Equal(t, riscv.ReadCycle, g.Run(1).Reason)
		g.SetResult(0x5_ffff_fffe)
	}
	assert.Equal(t, []uint64{ones - 1, 5}, g.X[a0:a2])
}

// latch is a device that gives back what it was last given, plus the offset.
type latch struct{ value uint64 }

func (l *latch) Load(offset uint64, _ uint8) uint64    { return l.value + offset }
func (l *latch) Store(_ uint64, _ uint8, value uint64) { l.value = value }

func TestADeviceTakesOnlyItsOwnBytesOfAPage(t *testing.T) {
	const lw, physical = 2, 0x7000_0000
	g, device := on(t, "rv64ia", sw(a1, a0, 4), sw(a1, a0, 8), iType(3, lw, a2, a0, 16), iType(3, lw, a2, a0, 12), ld(a2, a0, 4)), new(latch)
	g.MapDevice(dataAddress+8, 8, physical, device)
	g.X[a0], g.X[a1] = dataAddress, 0x1_8000_0000
	for range 2 {
		require.Equal(t, riscv.Stop{Reason: riscv.Deferred, Retired: 2}, g.Run(9))
		g.Complete()
	}
	assert.Equal(t, []uint64{0x8000_0000, minWord + 4}, []uint64{device.value, g.X[a2]})
	assert.Equal(t, []uint64{g.physical(t, dataAddress+4), physical, g.physical(t, dataAddress+16), physical + 4}, g.traced())
	assert.ErrorContains(t, g.Run(1).Fault, "lies within a device")
}
