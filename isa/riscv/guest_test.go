package riscv_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// guest is a hart with the least of an operating system: write and exit.
type guest struct {
	*riscv.Hart
	memory  *riscv.Memory
	trace   *isa.Trace
	output  bytes.Buffer
	retired uint64
}

const (
	codeAddress = 0x10000
	dataAddress = 0x20000
	everything  = riscv.Read | riscv.Write | riscv.Execute
)

func newGuest(extensions riscv.Extensions, custom riscv.Custom) *guest {
	g := &guest{memory: riscv.NewMemory(riscv.MemoryOptions{}), trace: new(isa.Trace)}
	g.Hart = riscv.NewHart(g.memory, extensions, custom, g.trace)
	return g
}

// encode lays instructions out in memory order, each in two bytes or four.
func encode(words ...uint32) (code []byte) {
	for _, word := range words {
		code = binary.LittleEndian.AppendUint16(code, uint16(word))
		if word&3 == 3 {
			code = binary.LittleEndian.AppendUint16(code, uint16(word>>16))
		}
	}
	return code
}

// withCode gives the guest a writable page of code, and two pages of data.
func (g *guest) withCode(t testing.TB, words ...uint32) *guest {
	require.NoError(t, g.memory.Map(codeAddress, riscv.PageSize, everything))
	require.NoError(t, g.memory.Map(dataAddress, 2*riscv.PageSize, riscv.Read|riscv.Write))
	require.NoError(t, g.memory.Write(codeAddress, encode(words...)))
	g.PC = codeAddress
	return g
}

func running(t testing.TB, words ...uint32) *guest {
	return newGuest(riscv.AllExtensions, nil).withCode(t, words...)
}

func parse(t testing.TB, isa string) riscv.Extensions {
	extensions, err := riscv.ParseExtensions(isa)
	require.NoError(t, err)
	return extensions
}

func loadELF(t testing.TB, path string) *guest {
	return newGuest(riscv.AllExtensions, nil).withELF(t, path)
}

func (g *guest) withELF(t testing.TB, path string) *guest {
	file, err := elf.Open(path)
	require.NoError(t, err)
	defer file.Close()
	require.NoError(t, g.memory.Map(0, 1<<40, everything))
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			data, err := io.ReadAll(segment.Open())
			require.NoError(t, err)
			require.NoError(t, g.memory.Fill(segment.Vaddr, data))
		}
	}
	g.PC = file.Entry
	return g
}

// finish runs to the exit, in batches of a size. Every counter reads as the instructions before it.
func (g *guest) finish(t testing.TB, batch func() int) {
	const write = 64
	for {
		stop := g.Run(batch())
		g.retired += uint64(stop.Retired)
		switch stop.Reason {
		case riscv.Faulted:
			require.NoError(t, stop.Fault)
		case riscv.ReadCycle, riscv.ReadInstret:
			g.SetResult(g.retired - 1)
		case riscv.CodeChanged:
			g.RefreshCode()
		case riscv.Ecall:
			if g.X[riscv.A7] != write {
				return
			}
			data := make([]byte, g.X[riscv.A0+2])
			require.NoError(t, g.memory.Read(g.X[riscv.A0+1], data))
			g.output.Write(data)
			g.X[riscv.A0] = uint64(len(data))
		}
	}
}

func fullBatches() int { return isa.MaxBatch }

func (g *guest) traced() []uint64 { return g.trace.Words[:g.trace.Written] }

func (g *guest) physical(t testing.TB, address uint64) uint64 {
	physical, err := g.memory.Translate(address, riscv.Read)
	require.NoError(t, err)
	return physical
}
