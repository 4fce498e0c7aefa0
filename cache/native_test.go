package cache

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/internal/native/hit"
)

func TestNativeHitsAreThoseOfGo(t *testing.T) {
	code := native.New(1 << 16)
	if code == nil {
		t.Skip("this host has no native code")
	}
	defer code.Free()
	random, inGo, compiled := rand.New(rand.NewPCG(1, 1)), newRig(t, nil), newRig(t, nil)
	port := hit.Port{Cache: compiled.L1D.Native(), Table: native.Reg(3), Count: native.Reg(4)}
	hits := 0
	for range 3000 {
		address, size := pick[uint64](random, 0, 1<<18, 1<<37)+random.Uint64N(4)*l1Way+random.Uint64N(128), pick[uint8](random, 1, 2, 8)
		blocked := random.IntN(8) == 0
		inGo.L1D.blocked, compiled.L1D.blocked = blocked, blocked
		code.Reset()
		start, want, miss := code.Here(), false, native.Link(0)
		switch random.IntN(3) {
		case 0:
			want, miss = inGo.L1D.ReadHit(address, 1), port.Fetch(code, address, native.Reg(1))
		case 1:
			want, miss = inGo.L1D.ReadHit(address, uint64(size)), port.Read(code, native.Reg(2), size, native.Reg(1), native.Reg(2))
		default:
			want, miss = inGo.L1D.WriteHit(address, uint64(size)), port.Write(code, native.Const(address), size, native.Reg(1), native.Reg(2))
		}
		code.Move(native.Reg(0), native.Const(1))
		code.Land(miss)
		code.Return()
		require.NoError(t, code.Commit())
		registers := native.Registers{2: address}
		port.Enter(&registers)
		code.Run(start, &registers)
		port.Leave(&registers)
		require.Equal(t, want, registers[0] == 1)
		hits += int(registers[0])
		inGo.L1D.blocked, compiled.L1D.blocked = false, false
		if !want {
			require.Equal(t, inGo.onData(load(address), load(address)), compiled.onData(load(address), load(address)))
			require.Equal(t, inGo.read(address), compiled.read(address))
		}
	}
	require.Greater(t, hits, 300)
	require.Equal(t, inGo.L1D.lines, compiled.L1D.lines)
	require.Equal(t, inGo.L1D.Stats(), compiled.L1D.Stats())
}
