package sim

import (
	"context"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// run alternates between the hart, which retires a batch, and the core, which times it, until the process ends
// or reaches the limit on instructions.
func (s *system) run(ctx context.Context) error {
	limit, outside := s.job.InstructionLimit, s.job.fastForward()
	if limit == 0 {
		limit = ^uint64(0)
	}
	for s.process.Ending() == nil && s.retired < limit {
		if err := ctx.Err(); err != nil {
			return err
		}
		budget := min(uint64(min(isa.MaxBatch, s.process.SliceLeft())), limit-s.retired)
		if s.job.NoShortcuts || s.calls.unwinding() {
			budget = 1
		}
		stop := s.outputs.execute(int(budget))
		s.retired += uint64(stop.Retired)
		s.spend(stop.Retired, outside)
		sliceOver := s.process.Retire(stop.Retired)
		s.calls.followUnwinding()
		s.handle(&stop)
		if sliceOver && stop.Reason != riscv.Ecall && s.process.Ending() == nil { // a system call schedules by itself
			s.core.Drain()
			s.process.Preempt()
			s.core.Resume(s.hart.PC)
		}
	}
	return nil
}

// spend gives a batch its time.
func (s *system) spend(instructions int, outside FastForward) {
	if instructions == 0 {
		return
	}
	switch offload := s.offloading(); {
	case offload != nil:
		offload.Instructions += uint64(instructions)
		s.core.Drop()
		s.core.Resume(s.hart.PC)
	case outside == FastForwardOff || s.meter.measuring():
		s.outputs.timeBatch(instructions)
		s.core.Advance(instructions)
	case outside == FastForwardWarm:
		s.core.Warm(instructions)
	default:
		s.core.Skip(instructions)
		s.core.Resume(s.hart.PC)
	}
}

// handle deals with whatever stopped the hart.
func (s *system) handle(stop *riscv.Stop) {
	switch stop.Reason {
	case riscv.Budget:
		return
	// These three leave the pipeline alone, unless they turn out to bound something.
	case riscv.AtBreakpoint:
		s.calls.atBreakpoint()
		return
	case riscv.RegionBegin:
		s.markers.begin(traceMarker)
		return
	case riscv.RegionEnd:
		s.markers.end(traceMarker)
		return
	}

	s.core.Drain()
	switch stop.Reason {
	case riscv.Ecall:
		s.kernel.stats.Syscalls++
		s.process.Syscall()
	case riscv.ReadCycle:
		s.hart.SetResult(uint64(s.core.Now()))
	case riscv.ReadTime:
		s.hart.SetResult(s.nanoseconds())
	case riscv.ReadInstret:
		s.hart.SetResult(s.retired - 1)
	case riscv.M5Op:
		s.m5(stop.M5)
	case riscv.CodeChanged:
		s.hart.RefreshCode()
		s.core.Forget()
	case riscv.Faulted:
		s.process.Fault(stop.Fault)
	}
	s.core.Resume(s.hart.PC)
}

func (s *system) now() event.Picoseconds { return s.clock.Time(s.core.Now()) }
func (s *system) nanoseconds() uint64    { return uint64(s.now() / event.Nanosecond) }
