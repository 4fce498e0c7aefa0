package sim

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// kernel is the timing side of the operating system: it charges for what linux.Process decides.
type kernel struct {
	*system
	threads map[linux.ThreadID]*attach.Thread
	stats   kernelStats
}

type kernelStats struct {
	Syscalls        uint64 `stat:"syscalls" help:"system calls"`
	ContextSwitches uint64 `stat:"context_switches" help:"times that the core went to another thread"`
}

func newKernel(s *system) *kernel {
	return &kernel{system: s, threads: map[linux.ThreadID]*attach.Thread{}}
}

func (k *kernel) Now() event.Picoseconds { return k.now() }

func (k *kernel) IdleUntil(t event.Picoseconds) {
	k.core.Stall(k.hart.PC, cpu.Idle, max(0, k.clock.Cycle(t)-k.core.Now()))
}

func (k *kernel) Switching(to linux.ThreadID) {
	cost, pc := k.job.Machine.OS.ContextSwitch, k.hart.PC
	k.stats.ContextSwitches++
	k.core.Stall(pc, cpu.ContextSwitch, cost.Latency)
	if len(k.threads) == 0 {
		k.adopt(k.process.Thread(), k.units.Thread())
	}
	if k.threads[to] == nil {
		k.adopt(to, k.units.NewThread())
	}
	if cost.UnitState == linux.Lazy {
		k.units.Switch(k.threads[to], cost.TrapLatency)
	} else {
		k.units.Switch(k.threads[to], 0)
		k.units.SwapNow(k.core, pc)
	}
}

// saveArea is a page above the guest's addresses, whose frame stands for the kernel's copy of a thread's unit state.
func saveArea(id linux.ThreadID) uint64 { return 1<<55 + uint64(id)*riscv.PageSize }

func (k *kernel) adopt(id linux.ThreadID, thread *attach.Thread) {
	k.threads[id] = thread
	// The area is only timed, so frame 0 will do if the guest has used up its memory.
	if k.memory.Map(saveArea(id), riscv.PageSize, riscv.Read) == nil {
		thread.SaveArea, _ = k.memory.Translate(saveArea(id), riscv.Read)
	}
}

func (k *kernel) Exited(id linux.ThreadID) {
	k.units.Thread().Exit()
	k.calls.threadExited(id)
	if k.threads[id] != nil {
		_ = k.memory.Unmap(saveArea(id), riscv.PageSize) // at worst, the page stays
	}
	k.threads[id] = nil
}

func (k *kernel) Unsupported(number uint64, name string) {
	numbers := &k.record.UnknownSyscalls
	at, _ := slices.BinarySearch(*numbers, number)
	*numbers = slices.Insert(*numbers, at, number)
	if name != "" {
		name = " (" + name + ")"
	}
	k.warn("system call %d%s is not implemented, and returned ENOSYS", number, name)
}
