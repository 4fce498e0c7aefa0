package riscv_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

const (
	rne, rtz, rdn, rup, rmm, dyn = 0, 1, 2, 3, 4, 7
	nx, uf, of, dz, nv           = 1, 2, 4, 8, 16

	ones, minInt64, minWord = 1<<64 - 1, 1 << 63, 0xffffffff80000000
	box, singleNaN          = 0xffffffff << 32, box | 0x7fc00000
	doubleNaN, signalling   = 0x7ff8 << 48, 0x7ff0<<48 | 1
)

func double(v float64) uint64 { return math.Float64bits(v) }
func single(v float32) uint64 { return box | uint64(math.Float32bits(v)) }

// Each value here was worked out by hand from the specification.
func TestEdgeCases(t *testing.T) {
	inf := double(math.Inf(1))
	for _, c := range []struct {
		name    string
		mode    uint32
		a, b, c uint64
		want    uint64
		flags   uint32
	}{
		{name: "divw", a: minWord, b: ones, want: minWord},
		{name: "remw", a: minWord, b: ones, want: 0},
		{name: "div", a: minInt64, b: ones, want: minInt64},
		{name: "rem", a: minInt64, b: ones, want: 0},
		{name: "div", a: 7, want: ones},
		{name: "divu", a: 7, want: ones},
		{name: "rem", a: minInt64, want: minInt64},
		{name: "divw", a: 7, b: 1 << 32, want: ones},
		{name: "divuw", a: 7, b: 1 << 32, want: ones},
		{name: "remuw", a: 0x80000000, b: 1 << 32, want: minWord},
		{name: "ctzw", a: 1 << 53, want: 32},
		{name: "czero.eqz", a: 5, b: 0, want: 0},
		{name: "czero.eqz", a: 5, b: 1 << 63, want: 5},
		{name: "czero.nez", a: 5, b: 0, want: 5},
		{name: "czero.nez", a: 5, b: 1 << 63, want: 0},

		{name: "fadd.s", a: 0x3f800000, b: single(1), want: singleNaN},
		{name: "feq.s", a: 0x3f800000, b: 0x3f800000, want: 0},
		{name: "flt.s", a: 0x3f800000, b: single(2), want: 0, flags: nv},
		{name: "fsgnjn.s", a: 0x3f800000, b: single(1), want: singleNaN | 1<<31},
		{name: "fclass.s", a: 0x3f800000, want: 1 << 9},
		{name: "fmv.x.w", a: 0x12345678_87654321, want: 0xffffffff_87654321},

		{name: "fcvt.w.d", mode: rne, a: double(2.5), want: 2, flags: nx},
		{name: "fcvt.w.d", mode: rmm, a: double(2.5), want: 3, flags: nx},
		{name: "fcvt.w.d", mode: rup, a: double(2.5), want: 3, flags: nx},
		{name: "fcvt.w.d", mode: rtz, a: double(-2.5), want: ones - 1, flags: nx},
		{name: "fcvt.w.d", mode: rdn, a: double(-2.5), want: ones - 2, flags: nx},
		{name: "fcvt.w.d", a: double(3e9), want: math.MaxInt32, flags: nv},
		{name: "fcvt.w.d", a: double(-3e9), want: minWord, flags: nv},
		{name: "fcvt.w.s", a: singleNaN | 1<<31, want: math.MaxInt32, flags: nv},
		{name: "fcvt.wu.d", a: doubleNaN, want: ones, flags: nv},
		{name: "fcvt.lu.d", a: double(-1), want: 0, flags: nv},
		{name: "fcvt.lu.d", mode: rtz, a: double(-0.5), want: 0, flags: nx},
		{name: "fmin.d", a: doubleNaN, b: double(1), want: double(1)},
		{name: "fmax.d", a: double(1), b: signalling, want: double(1), flags: nv},
		{name: "fmin.d", a: 0, b: minInt64, want: minInt64},

		{name: "fdiv.d", a: double(1), b: 0, want: inf, flags: dz},
		{name: "fsub.d", mode: rdn, a: double(1), b: double(1), want: minInt64},
		{name: "fmul.d", mode: rtz, a: double(1e200), b: double(1e200), want: inf - 1, flags: of | nx},
		{name: "fmul.d", a: 3, b: double(0.5), want: 2, flags: uf | nx},
		{name: "fmadd.d", a: inf, b: 0, c: doubleNaN, want: doubleNaN, flags: nv},
		{name: "fmsub.d", a: double(1 + 0x1p-30), b: double(1 - 0x1p-30), c: double(1), want: double(-0x1p-60)},
		// Rounded first to a double, this sum would land half way between two singles.
		{name: "fmadd.s", a: single(1 + 0x1p-12), b: single(1 + 0x1p-12), c: single(0x1p-80), want: single(1 + 0x1p-11 + 0x1p-23), flags: nx},
	} {
		// The mode is in the instruction or in frm, and the inexact flag may be up already, which the fast paths need.
		for _, way := range []struct{ mode, fcsr uint32 }{{c.mode, 0}, {c.mode, nx}, {dyn, c.mode << 5}, {dyn, c.mode<<5 | nx}} {
			g := running(t, named(c.name, way.mode))
			copy(g.X[a1:], []uint64{c.a, c.b, c.c})
			copy(g.F[a1:], []uint64{c.a, c.b, c.c})
			g.FCSR = way.fcsr
			require.Equal(t, riscv.Stop{Retired: 1}, g.Run(1))
			about := fmt.Sprintf("%s on %#x, %#x with fcsr %#x", g.Disassemble(codeAddress), c.a, c.b, way.fcsr)
			assert.Equal(t, c.want, g.X[a0]|g.F[a0], about)
			assert.Equal(t, way.fcsr|c.flags, g.FCSR, about)
		}
	}
}

func TestIllegalInstructionsSayWhy(t *testing.T) {
	for _, c := range []struct {
		isa  string
		word uint32
		want string
	}{
		{"rv64gc", 0x0000, "(.insn 0x0000): illegal instruction: no simulated extension has this encoding"},
		{"rv64gc", 0x6001, "illegal instruction"},
		{"rv64gc", 0x6101, "illegal instruction"},
		{"rv64gc", 0x302d, "illegal instruction"},
		{"rv64gc", 0xffffffff, "illegal instruction"},
		{"rv64gc", named("fadd.d", 5), "rounding mode 5 is reserved"},
		{"rv64gc", named("fcvt.d.s", 6), "rounding mode 6 is reserved"},
		{"rv64gc", csrrw(zero, decode.Cycle, zero), "the cycle counter is read-only"},
		{"rv64gc", csrrs(a0, decode.Time, a1), "the time counter is read-only"},
		{"rv64gc", csrrs(a0, 0x300, zero), "CSR mstatus is not available to a user program"},
		{"rv64gc", 0x30200073, "a privileged instruction"},
		{"rv64gc", named("sh1add", 0), "(sh1add a0, a1, a2): illegal instruction: it needs the Zba extension, which core.isa does not list"},
		{"rv64gc", named("rori", 0), "Zbb or Zbkb extension"},
		{"rv64gc_zbkc", named("clmulr", 0), "the Zbc extension"},
		{"rv64i_zmmul", named("div", 0), "the M extension"},
		{"rv64imaf", named("fadd.d", 0), "the D extension"},
		{"rv64imac", csrrs(a0, decode.FRM, zero), "the F extension"},
		{"rv64imafc", 0x2000, "(fld fs0, 0(s0)): illegal instruction: it needs the D extension"},
		{"rv64g", 0x0001, "the C extension"},
		{"rv64gc", 0x0d0572d7, "a vector instruction"}, // vsetvli
		{"rv64gc", 0x02056007, "a vector instruction"}, // vle32.v
		{"rv64gc", csrrs(a0, 0xc22, zero), "a vector instruction"},
		{"rv64gc", 0x04000053, "the Zfh extension, which is not simulated"},
		{"rv64gc", 0x0000002b, "the custom-1 opcode, and no enabled unit of this machine claims it"},
	} {
		extensions, err := riscv.ParseExtensions(c.isa)
		require.NoError(t, err)
		g := newGuest(extensions, nil).withCode(t, nop, c.word)
		stop := g.Run(10)
		require.Equal(t, riscv.Faulted, stop.Reason, "%#x", c.word)
		assert.ErrorContains(t, stop.Fault, c.want)
		assert.Equal(t, []any{1, riscv.SIGILL, uint64(codeAddress + 4), c.word}, []any{stop.Retired, stop.Fault.Signal, g.PC, stop.Fault.Word})
		assert.Zero(t, g.Shape(g.PC).Class)
	}
}

func TestAReservedModeInFrmIsIllegalOnlyWhenUsed(t *testing.T) {
	g := running(t, named("fadd.d", rne), named("fsgnj.d", 0), named("fadd.d", dyn))
	g.FCSR, g.F[a1], g.F[a2] = 5<<5|nx, double(1), double(2)
	stop := g.Run(3)
	assert.Equal(t, 2, stop.Retired)
	assert.ErrorContains(t, stop.Fault, "frm holds the reserved rounding mode 5")
}

func TestAHintDoesNothing(t *testing.T) {
	g := running(t, 0x7065, addi(zero, zero, 1), 0x0100000f) // c.lui zero; and pause
	want := g.State
	require.Equal(t, riscv.Stop{Retired: 3}, g.Run(3))
	assert.Equal(t, want.X, g.X)
}

func TestASingleIsStoredAsRawBits(t *testing.T) {
	const floatStore = 4
	g := running(t, sw(a1, a0, 0)|floatStore, ld(a0, a0, 0))
	g.X[a0], g.F[a1] = dataAddress, 0x12345678_7f800001
	g.Run(2)
	assert.Equal(t, uint64(0x7f800001), g.X[a0])
}

func TestTheTraceHasADividersWork(t *testing.T) {
	for _, c := range []struct {
		name       string
		a, b, want uint64
	}{
		{"divu", 100, 7, 5}, {"divu", 7, 7, 1}, {"divu", 7, 100, 0}, {"divu", 7, 0, 0}, {"divu", ones, 1, 64},
		{"div", 100, ones, 0}, {"div", ones - 99, 7, 6}, {"remuw", ones, 1, 32},
	} {
		g := running(t, named(c.name, 0))
		g.X[a1], g.X[a2] = c.a, c.b
		g.Run(1)
		assert.Equal(t, []uint64{c.want}, g.traced(), "%v", c)
	}
}

func TestTheTraceSaysWhetherAFloatingDividerMustWork(t *testing.T) {
	for _, c := range []struct {
		name string
		a, b float64
		want uint64
	}{
		{"fdiv", 1, 3, 1}, {"fdiv", -0x1p-140, 0x1p100, 1}, {"fdiv", 0, 3, 0}, {"fdiv", 3, 0, 0}, {"fdiv", 3, math.Inf(-1), 0},
		{"fdiv", math.NaN(), 3, 0}, {"fsqrt", 2, 0, 1}, {"fsqrt", -2, 0, 0}, {"fsqrt", 0, 0, 0}, {"fsqrt", math.Inf(1), 0, 0},
	} {
		for suffix, encode := range map[string]func(float64) uint64{
			".d": math.Float64bits,
			".s": func(v float64) uint64 { return 0xffffffff<<32 | uint64(math.Float32bits(float32(v))) },
		} {
			for flags := range uint32(2) { // the host divides once the inexact flag is up
				g := running(t, named(c.name+suffix, 0))
				g.F[a1], g.F[a2], g.FCSR = encode(c.a), encode(c.b), flags
				g.Run(1)
				assert.Equal(t, []uint64{c.want}, g.traced(), "%v%s, flags %d", c, suffix, flags)
			}
		}
	}
}
