package cva6_test

import (
	"debug/elf"
	"encoding/binary"
	"io"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

const reference = "../../../test/testdata/reference"

// A rig is the cva6 preset with no operating system. It runs a program up to its first ecall.
type rig struct {
	machine  *configs.Machine
	memory   *riscv.Memory
	entry    uint64
	observer engine.Observer
}

// A measurement covers the time between a program's last two rdcycles.
type measurement struct {
	start, cycles event.Cycles
	causes        [cpu.Causes]event.Cycles
	l1d           cache.Stats // up to the last rdcycle
}

func newRig(t testing.TB, set ...string) *rig {
	machine, err := configs.LoadMachine("cva6", set...)
	require.NoError(t, err)
	return &rig{machine: machine, memory: riscv.NewMemory(riscv.MemoryOptions{Physical: isa.GiB, Limit: isa.GiB})}
}

func (r *rig) place(t testing.TB, address, size uint64, permission riscv.Permission, data []byte) {
	first := address &^ (riscv.PageSize - 1)
	size = (address + size - first + riscv.PageSize - 1) &^ (riscv.PageSize - 1)
	require.NoError(t, r.memory.Map(first, size, permission))
	require.NoError(t, r.memory.Place(first, size))
	require.NoError(t, r.memory.Fill(address, data))
}

// load loads a reference program.
func (r *rig) load(t testing.TB, name string) *rig {
	file, err := elf.Open(filepath.Join(reference, "programs", "elf", name+".elf"))
	require.NoError(t, err)
	defer file.Close()
	for _, segment := range file.Progs {
		if segment.Type == elf.PT_LOAD {
			data, err := io.ReadAll(segment.Open())
			require.NoError(t, err)
			permission := riscv.Read | riscv.Write
			if segment.Flags&elf.PF_X != 0 {
				permission = riscv.Read | riscv.Execute
			}
			r.place(t, segment.Vaddr, segment.Memsz, permission, data)
		}
	}
	r.entry = file.Entry
	return r
}

// Where assemble puts things. The data's address is in s0.
const (
	codeAddress = 0x10000
	dataAddress = 0x20000
)

// assemble loads a program of 32-bit instructions.
func (r *rig) assemble(t testing.TB, words []uint32) *rig {
	code, err := binary.Append(nil, binary.LittleEndian, words)
	require.NoError(t, err)
	r.place(t, codeAddress, uint64(len(code)), riscv.Read|riscv.Execute, code)
	r.place(t, dataAddress, 16*riscv.PageSize, riscv.Read|riscv.Write, nil)
	r.entry = codeAddress
	return r
}

func (r *rig) run(t testing.TB) (m measurement) {
	queue, trace, clock := new(event.Queue), new(isa.Trace), r.machine.Core.Clock.Clock()
	caches := cache.New(r.machine.Config, queue, clock, dram.New(r.machine.Memory, queue, clock, 0))
	units, err := attach.New(r.machine.Units)
	require.NoError(t, err)
	units.Connect(attach.Wiring{Queue: queue, Clock: clock, L1D: caches.L1D, DMA: caches.DMA})
	hart := riscv.NewHart(r.memory, riscv.AllExtensions, units, trace)
	hart.PC, hart.X[s0] = r.entry, dataAddress
	wiring := cpu.Wiring{Queue: queue, Code: hart, Trace: trace, L1I: caches.L1I, L1D: caches.L1D, Units: units}
	core, err := cpu.New(r.machine.Core, wiring, r.entry)
	require.NoError(t, err)
	if r.observer != nil {
		core.Observe(r.observer)
	}
	for {
		stop := hart.Run(isa.MaxBatch)
		if core.Advance(stop.Retired); stop.Reason == riscv.Budget {
			continue
		}
		core.Drain()
		switch stop.Reason {
		case riscv.Ecall:
			core.Settle()
			return m
		case riscv.ReadCycle:
			m = measurement{start: m.start + m.cycles}
			m.cycles, m.l1d = core.Now()-m.start, caches.L1D.Stats()
			core.Collect(func(site *cpu.Site) {
				for cause, cycles := range site.Cycles {
					m.causes[cause] += cycles
				}
			})
		case riscv.CodeChanged:
			hart.RefreshCode()
			core.Forget()
		case riscv.Faulted:
			require.NoError(t, stop.Fault)
		}
		core.Resume(hart.PC)
	}
}
