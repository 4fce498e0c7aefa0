package linux

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
)

// signalFrame is Linux's rt_sigframe on RISC-V: a siginfo_t and a ucontext_t.
type signalFrame struct {
	Info    siginfo
	_       [2]uint64
	Stack   signalStack
	Blocked signalSet
	_       [128]byte
	X       [32]uint64 // with the pc in place of x0
	F       [32]uint64
	FCSR    uint32
	_       [268]byte
}

// Fault gives a fault to the guest's handler, or else ends the process with a message that places it.
func (p *Process) Fault(fault *riscv.Fault) {
	const unmapped, forbidden = 1, 2 // the first is also the plain code of the other faults
	s, t := signal(fault.Signal), p.current
	where := "at pc " + p.symbols.Place(fault.PC)
	if fault.Instruction != "" {
		where += " (" + fault.Instruction + ")"
	} else if caller, known := p.symbols.At(p.hart.X[riscv.RA] - 1); known {
		where += ", with a return address in " + caller.Name
	}
	if errors.Is(fault.Err, riscv.ErrOutOfMemory) {
		p.killForMemory(fmt.Sprintf("%s, touching address %#x", where, fault.Address))
		return
	}
	cause := fault.Err
	if s == sigSegv && p.pastEndOfFile(fault.Address) {
		s, cause = sigBus, fmt.Errorf("address %#x lies past the end of the file that is mapped there", fault.Address)
	}
	if p.actions[s].Handler > handleByIgnoring && !t.blocked.has(s) {
		info := siginfo{Signal: s, Code: unmapped, Detail: fault.Address}
		if errors.Is(fault.Err, riscv.ErrProtected) {
			info.Code = forbidden
		}
		if p.enterHandler(info) {
			return
		}
	}
	detail := fmt.Sprintf("%s: %v", where, cause)
	if s == sigSegv && fault.Address >= mappingsTop && fault.Address < p.stackBottom {
		detail += " (the stack has overflowed: see os.stack)"
	}
	p.killWith(s, detail)
}

func (p *Process) killWith(s signal, detail string) {
	if p.ending != nil {
		return
	}
	if p.lastID > processID {
		detail = fmt.Sprintf("in thread %d %s", p.current.id, detail)
	}
	p.ending = killed(results.Fault, s, fmt.Sprintf("%v %s", s, detail))
}

func (p *Process) killForMemory(where string) {
	p.ending = killed(results.Limit, sigKill, fmt.Sprintf(
		"out of guest memory %s, with %d KiB in use: raise os.memory_limit or memory.size", where, p.memory.Touched()/isa.KiB))
}

// deliverSignals acts on all that the current thread does not block.
func (p *Process) deliverSignals() {
	t := p.current
	for p.ending == nil {
		s, pending := p.nextSignal(t)
		if !pending {
			if t.restore == nil {
				return
			}
			t.blocked, t.restore = *t.restore, nil
			continue
		}
		info, _ := p.take(t, s.set())
		if where := "at pc " + p.symbols.Place(p.hart.PC); p.actions[s].Handler == handleByDefault {
			p.killWith(s, where)
		} else if !p.enterHandler(info) {
			p.killWith(sigSegv, fmt.Sprintf("%s: the stack has no room for the handler of %v", where, s))
		}
	}
}

// enterHandler pushes a frame and points the hart at the handler. It fails if the stack is unusable.
func (p *Process) enterHandler(info siginfo) bool {
	t, action, state := p.current, p.actions[info.Signal], p.hart.State
	sp := state.X[riscv.SP]
	frame := signalFrame{Info: info, Stack: t.describeStack(sp), Blocked: t.blocked, X: state.X, F: state.F, FCSR: state.FCSR}
	frame.X[0] = state.PC
	if t.restore != nil {
		frame.Blocked, t.restore = *t.restore, nil
	}
	if action.Flags&saOnStack != 0 && frame.Stack.Flags&^stackDisarms == 0 {
		sp = t.stack.Address + t.stack.Size
	}
	sp = (sp - uint64(binary.Size(frame))) &^ 15
	failure, _ := p.attempt(func() (result, bool) {
		store(p, sp, frame)
		p.mapTrampoline()
		return 0, true
	})
	if failure != 0 {
		return false
	}

	if t.stackDisarms {
		t.stack, t.stackDisarms = span{}, false
	}
	t.blocked |= action.Mask &^ unblockable
	if action.Flags&saNoDefer == 0 {
		t.blocked |= info.Signal.set()
	}
	if action.Flags&saResetHand != 0 {
		p.actions[info.Signal].Handler = handleByDefault
	}
	state.PC, state.X[riscv.RA], state.X[riscv.SP] = action.Handler&^1, trampolineAt, sp
	copy(state.X[riscv.A0:], []uint64{uint64(info.Signal), sp, sp + uint64(binary.Size(info))})
	p.hart.Switch(state)
	return true
}

// mapTrampoline waits for the first signal, so that other programs get the frames that gem5 gives them.
func (p *Process) mapTrampoline() {
	if !p.hasTrampoline {
		code := []byte{0x93, 0x08, 0xb0, 0x08, 0x73, 0, 0, 0} // li a7, 139; ecall: unwinders look for just these
		p.reached(p.memory.Map(trampolineAt, riscv.PageSize, riscv.Read|riscv.Execute))
		p.reached(p.memory.Fill(trampolineAt, code))
		p.hasTrampoline = true
	}
}

func (p *Process) sigreturn(args) result {
	var frame signalFrame
	if failure, _ := p.attempt(func() (result, bool) {
		frame = load[signalFrame](p, p.hart.X[riscv.SP])
		return 0, true
	}); failure != 0 {
		p.killWith(sigSegv, fmt.Sprintf("in a return from a signal handler: no frame at address %#x", p.hart.X[riscv.SP]))
		return failure
	}
	state := riscv.State{X: frame.X, F: frame.F, PC: frame.X[0] &^ 1, FCSR: frame.FCSR & 0xff}
	state.X[0] = 0
	p.hart.Switch(state)
	p.current.blocked = frame.Blocked &^ unblockable
	if frame.Stack.Flags == stackDisarms {
		p.current.stack, p.current.stackDisarms = span{frame.Stack.Address, frame.Stack.Size}, true
	}
	return result(state.X[riscv.A0])
}
