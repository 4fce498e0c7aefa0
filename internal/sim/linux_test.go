package sim

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/workloads"
)

// storeLog notes how many bytes are written to each frame.
type storeLog struct {
	cache.Port
	frames map[uint64]isa.Bytes
}

func (l storeLog) Access(now event.Picoseconds, r *cache.Request) (event.Picoseconds, cache.Outcome) {
	at, outcome := l.Port.Access(now, r)
	if r.Write && outcome != cache.Refused {
		l.frames[r.Address&^(riscv.PageSize-1)] += r.Size
	}
	return at, outcome
}

// padded is a unit with some more pages of state.
type padded struct{ units.Unit }

const padding = 3*riscv.PageSize + 8

func (p padded) Build(h *units.Hardware) {
	p.Unit.Build(h)
	units.NewState[int](h, padding, units.Transfer{BytesPerCycle: 8})
}

func TestAThreadsUnitStateIsSavedToFramesOfItsOwn(t *testing.T) {
	machine, err := configs.LoadMachine("minor")
	require.NoError(t, err)
	machine.Units["keccak"] = padded{machine.Units["keccak"]}
	workload, _ := workloads.Lookup("sha3-shatr")
	b := newBench(&Job{Machine: *machine, ELF: workload.ELF(), Seed: 1}, new(results.Run), nil)
	require.NoError(t, b.open())
	opened := b.platform
	defer opened.Close()
	k, stores := opened.(*kernel), storeLog{opened.(*kernel).caches.L1D, map[uint64]isa.Bytes{}}
	k.units.Connect(attach.Wiring{Queue: b.queue, Clock: b.clock, L1D: stores, DMA: stores})
	for b.ending == nil {
		require.NoError(t, b.step(t.Context()))
	}

	k.Settle()
	clear(stores.frames)
	k.Switching(k.process.Thread() + 1)
	address, size := k.saveArea(k.process.Thread())
	var saved isa.Bytes
	for page := address; page < address+size; page += riscv.PageSize {
		frame, err := k.memory.Translate(page, riscv.Read)
		require.NoError(t, err)
		saved += stores.frames[frame]
	}
	assert.EqualValues(t, padding+200, saved)
}
