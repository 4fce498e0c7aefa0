package cmodel

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/units"
)

// The limits of one call, which stop a model that loops for ever within seconds.
const (
	maxInstructions           = 200_000_000
	maxTransfers              = 1 << 20
	maxMoved        isa.Bytes = 64 * isa.MiB
)

// The private hart's stack ends where a page begins with the ecall that every function returns to.
const (
	stackSize     = 8 * isa.MiB
	returnAddress = 1 << 38
	stackBottom   = returnAddress - uint64(stackSize)
	ecall         = 0x73
	gp            = 3
)

// The heap is as runtime/library.c has it. Its first word is the size of the part in use.
const (
	heapStart = 1 << 37
	heapSize  = 16 * isa.MiB
	heapBooks = 26 * 8
)

// A Machine is a model in one run: its own hart and memory.
type Machine struct {
	// Work and Moves are what the last call gave to model_work, and the size of each of its loads and stores.
	Work  uint64
	Moves []isa.Bytes

	program       *Program
	memory        *riscv.Memory
	hart          *riscv.Hart
	globalPointer uint64

	guest  units.Memory
	moved  isa.Bytes
	buffer []byte
	before []byte // the state, in case the guest's memory faults
}

// Start returns the model with its variables as they were initialised, and its constructors run.
func (p *Program) Start() (*Machine, error) {
	m := &Machine{program: p, memory: riscv.NewMemory(riscv.MemoryOptions{})}
	m.hart = riscv.NewHart(m.memory, riscv.AllExtensions, requests{m}, new(isa.Trace))
	m.globalPointer, _ = p.file.Variable("__global_pointer$")
	err := cmp.Or(
		m.memory.Map(stackBottom, uint64(stackSize), riscv.Read|riscv.Write),
		m.memory.Map(heapStart, uint64(heapSize), riscv.Read|riscv.Write),
		m.memory.Map(returnAddress, riscv.PageSize, riscv.Read|riscv.Execute),
		m.memory.Fill(returnAddress, binary.LittleEndian.AppendUint32(nil, ecall)),
		p.place(m.memory),
	)
	if err != nil {
		return nil, fmt.Errorf("its segments cannot be loaded: %w", err)
	}
	for _, address := range p.file.Constructors() {
		if err := m.Call(&Function{address: address}, new(units.Call)); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// Call runs a function on the call's operands, and sets its Rd. If the guest's memory refuses an access,
// the state is put back and there is no error: the guest gets that fault.
func (m *Machine) Call(f *Function, c *units.Call) error {
	h := m.hart
	h.PC, h.X[riscv.RA], h.X[riscv.SP], h.X[gp], h.FCSR = f.address, returnAddress, returnAddress, m.globalPointer, 0
	for i, operand := range [...]uint64{c.Rs1, c.Rs2, c.Rs3, uint64(c.Imm)} {
		h.X[riscv.A0+i] = f.pass(i, operand)
	}
	m.Work, m.Moves, m.moved, m.guest = 0, m.Moves[:0], 0, c.Memory
	if c.Memory != nil {
		m.before = m.copyState(m.before[:0])
	}
	for budget := maxInstructions; ; {
		stop := h.Run(budget)
		switch {
		case stop.Reason == riscv.Ecall && h.PC == returnAddress+4:
			if c.Rd = h.X[riscv.A0]; f.noResult {
				c.Rd = 0
			}
			return nil
		case stop.Reason == riscv.CodeChanged:
			h.RefreshCode()
			budget -= stop.Retired
		case stop.Reason == riscv.Faulted && errors.Is(stop.Fault, errGuestFault):
			m.putState(m.before)
			return nil
		default:
			return m.explain(stop)
		}
	}
}

// explain wraps no error, or the guest could take the model's fault for one of its own.
func (m *Machine) explain(stop riscv.Stop) error {
	where := "its own code"
	for _, pc := range []uint64{m.hart.X[riscv.RA] - 1, m.hart.PC} { // the caller, if it has jumped to nowhere
		if symbol, ok := m.program.file.Symbols.At(pc); ok {
			where = symbol.Name + "()"
		}
	}
	switch fault := stop.Fault; {
	case stop.Reason == riscv.Budget:
		return fmt.Errorf("the model was still running in %s after %d million of its own instructions; look for a loop that never ends", where, maxInstructions/1_000_000)
	case fault == nil:
		return fmt.Errorf("the model made a system call or read a counter in %s, and it has neither", where)
	case fault.Signal == riscv.SIGTRAP || fault.Word == 0 && fault.Signal == riscv.SIGILL:
		return fmt.Errorf("the model trapped in %s: an assert failed, it called abort or exit, or it used a null pointer", where)
	case fault.Signal == riscv.SIGSEGV && m.hart.X[riscv.SP] < stackBottom:
		return fmt.Errorf("the model overflowed its stack of %d MiB in %s", stackSize/isa.MiB, where)
	case fault.Signal == riscv.SIGSEGV:
		return fmt.Errorf("the model faulted in %s: %s; it reaches the guest's memory only through model_load and model_store", where, fault.Err.Error())
	}
	return fmt.Errorf("the model failed in %s: %s", where, cmp.Or(errors.Unwrap(stop.Fault.Err), stop.Fault.Err).Error())
}

// Save copies the static variables and the heap, and returns a function that puts the copy back.
func (m *Machine) Save() (restore func()) {
	saved := m.copyState(nil)
	return func() { m.putState(saved) }
}

// Only a damaged file has a section that is not mapped, and its code faults there.

func (m *Machine) copyState(into []byte) []byte {
	add := func(address, size uint64) {
		start := len(into)
		into = slices.Grow(into, int(size))[:start+int(size)]
		_ = m.memory.Read(address, into[start:])
	}
	for _, section := range m.program.writable {
		add(section.Address, section.Size)
	}
	var used [8]byte
	_ = m.memory.Read(heapStart, used[:])
	add(heapStart, min(max(binary.LittleEndian.Uint64(used[:]), heapBooks), uint64(heapSize)))
	return into
}

func (m *Machine) putState(from []byte) {
	for _, section := range m.program.writable {
		_ = m.memory.Write(section.Address, from[:section.Size])
		from = from[section.Size:]
	}
	_ = m.memory.Write(heapStart, from)
}
