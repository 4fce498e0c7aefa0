package riscv

import (
	"errors"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// MachineMode is the privileged state of a hart, which a bare-metal platform keeps. That platform also takes the
// traps, from the stops Ecall and Faulted.
type MachineMode interface {
	// These are asked during Run, so their answers must not depend on the time. An error makes a fault.
	Privilege() uint8 // 0 for user mode, and 3 for machine mode
	CheckCSR(number uint16, writes bool) error
	CheckWait() error
	CheckSpin() error // before a jump to itself, which only an interrupt can end

	// These are called by Complete. A read has no effect.
	ReadCSR(number uint16) uint64
	WriteCSR(number uint16, value uint64)
	Return() // mret, which sets the hart's PC
	Wait()   // wfi
}

// SetMachineMode gives the hart mret, wfi and the platform's CSRs, counters included. It comes before the first Run.
func (h *Hart) SetMachineMode(machine MachineMode) {
	h.machine = machine
	h.extensions, h.usable = h.extensions|decode.MachineMode, h.usable|decode.MachineMode
}

var errFloatIsOff = errors.New("floating point is off: the start-up code must set mstatus.FS")

// AllowFloat turns the floating-point instructions on or off, as mstatus.FS does.
func (h *Hart) AllowFloat(allowed bool) {
	usable := h.extensions
	if !allowed {
		usable &^= decode.F | decode.D | decode.Zfa
	}
	if usable != h.usable {
		h.usable = usable
		h.dropBlocks()
	}
}

// deferred is an instruction that has retired, and whose effect waits for the timing model to reach it.
type deferred struct {
	op     op
	device Device // if it is a load or a store
	offset uint64 // within that device, or else the physical address of a cache block
}

func (h *Hart) deferPrivileged(p *op) error {
	if p.code == decode.MRET && h.machine.Privilege() == 0 {
		return errors.New("mret in user mode")
	}
	if p.code == decode.WFI {
		if err := h.machine.CheckWait(); err != nil {
			return err
		}
	}
	h.stop.Reason, h.deferred = Deferred, deferred{op: *p}
	return nil
}

// DeferredPC returns the address of the instruction at which Run last stopped with Deferred.
func (h *Hart) DeferredPC() uint64 { return h.deferred.op.pc }

// Complete answers Deferred.
func (h *Hart) Complete() {
	x, d, p := h.registers(), &h.deferred, &h.deferred.op
	switch ones := ^uint64(0) >> (64 - 8*p.width()); {
	case d.device != nil && p.isLoad():
		h.supplied = p.extend(d.device.Load(d.offset, p.width()) & ones)
		x[p.rd] = h.supplied
	case d.device != nil:
		d.device.Store(d.offset, p.width(), x[p.rs2]&ones)
	case p.code >= decode.CBOCLEAN && p.code <= decode.CBOINVAL:
		h.blocks.Manage(isa.CleanBlock+isa.BlockOperation(p.code-decode.CBOCLEAN), d.offset, decode.BlockSize)
	case p.code == opFence:
		h.fences.Fence()
	case p.code == decode.MRET:
		h.reservation = reservation{}
		h.machine.Return()
	case p.code == decode.WFI:
		h.machine.Wait()
	default:
		old := h.machine.ReadCSR(uint16(p.csr()))
		if p.writesCSR() {
			h.machine.WriteCSR(uint16(p.csr()), h.updated(p, old))
		}
		h.supplied = h.Signed(old)
		x[p.rd] = h.supplied
	}
}

// spin is the end of advance for an opSpin.
func (h *Hart) spin(p *op, remaining int) (*op, int) {
	if err := h.machine.CheckSpin(); err != nil {
		h.fault(p.pc, err)
		return nil, remaining
	}
	return nil, remaining - 1
}
