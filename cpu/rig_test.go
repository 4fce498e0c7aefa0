package cpu_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

const (
	textStart = 0x10000
	dataStart = 0x100000
)

// inst is an instruction that computes nothing: word draws what a hart would have put in the trace.
type inst struct {
	isa.Shape
	word func(pc uint64) uint64
	base func() isa.Base // of a branch or a CSR instruction; may be nil
}

// rig is a core with its memory system, and a stand-in for the hart.
type rig struct {
	*cpu.Core
	code   map[uint64]inst
	pc     uint64
	trace  *isa.Trace
	caches *cache.Hierarchy
	memory dram.Memory
	queue  *event.Queue
	clock  event.Clock
	busy   event.Cycles // until when the stand-in unit takes nothing
	moved  uint64       // from the code's addresses to its frames
	batch  int          // the most instructions that run retires at a time
}

func newRig(t testing.TB, preset string, settings []string, program []inst, plain bool) *rig {
	t.Helper()
	machine, err := configs.LoadMachine(preset, settings...)
	require.NoError(t, err)
	r := &rig{code: map[uint64]inst{}, pc: textStart, trace: new(isa.Trace), queue: &event.Queue{Plain: plain}, clock: machine.Core.Clock.Clock()}
	r.batch = isa.MaxBatch
	pc := uint64(textStart)
	for _, in := range program {
		r.code[pc] = in
		pc += uint64(in.Size)
	}
	r.memory = dram.New(machine.Memory, r.queue, r.clock, 0)
	r.caches = cache.New(machine.Config, r.queue, r.clock, r.memory)
	for _, region := range machine.Map {
		r.caches.Map(region)
	}
	wiring := cpu.Wiring{Queue: r.queue, Code: r, Trace: r.trace, L1I: r.caches.L1I, L1D: r.caches.L1D, Units: r, Plain: plain}
	r.Core, err = cpu.New(machine.Core, wiring, r.pc)
	require.NoError(t, err)
	return r
}

func (r *rig) Shape(pc uint64) isa.Shape {
	if in, ok := r.code[pc]; ok {
		return in.Shape
	}
	return isa.Shape{Size: 2}
}

func (r *rig) Physical(pc uint64) (uint64, bool) { return pc + r.moved, pc < dataStart }

func (r *rig) Readable(address, _ uint64) (uint64, bool) { return address, address >= dataStart }

// Issue is a unit whose latency is its ticket, and which takes nothing for half of that.
func (r *rig) Issue(ticket uint64, now event.Cycles, core event.Handler, done, retry uint64) cpu.Cause {
	if now < r.busy {
		r.queue.Schedule(r.clock.Time(r.busy), event.UnitPriority, core, retry)
		return cpu.UnitCompute
	}
	r.busy = now + event.Cycles(ticket+1)/2
	r.queue.Schedule(r.clock.Time(now+event.Cycles(ticket)), event.UnitPriority, core, done)
	return cpu.Base
}

// retire does a hart's part for n instructions.
func (r *rig) retire(n int) {
	for range n {
		in := r.code[r.pc]
		next := r.pc + uint64(in.Size)
		if in.Class == isa.Jump {
			next = in.Target
		}
		if in.Class.Traced() {
			word := in.word(r.pc)
			r.trace.Words[r.trace.Written%isa.TraceWords] = word
			if in.base != nil {
				r.trace.Bases[r.trace.Written%isa.TraceWords] = in.base()
			}
			r.trace.Written++
			if in.Class == isa.Branch || in.Class == isa.JumpIndirect {
				next = word
			}
		}
		r.pc = next
	}
}

// run times n instructions to their commit, and returns the cycles that they took.
func (r *rig) run(n int) event.Cycles {
	start := r.Now()
	for ; n > 0; n -= r.batch {
		r.retire(min(n, r.batch))
		r.Advance(min(n, r.batch))
	}
	r.Drain()
	r.Resume(r.pc)
	return r.Now() - start
}

func op(class isa.Class, result isa.Reg, sources ...isa.Reg) inst {
	in := inst{Shape: isa.Shape{Class: class, Size: 4, Results: [2]isa.Reg{result}}, word: func(uint64) uint64 { return 1 }}
	copy(in.Sources[:], sources)
	return in
}

func access(class isa.Class, address uint64, result isa.Reg, sources ...isa.Reg) inst {
	in := op(class, result, sources...)
	in.Width, in.word = 8, func(uint64) uint64 { return address }
	return in
}

func jumpToStart() inst {
	in := op(isa.Jump, 0)
	in.Target = textStart
	return in
}
