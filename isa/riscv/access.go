package riscv

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// This file has the accesses that the fast loop leaves: TLB misses, page crossings, stores over code, and atomics.

func (h *Hart) load(p *op) error {
	address := h.registers()[p.rs1] + p.imm
	if h.deferToDevice(p, address) {
		return nil
	}
	return h.loadMemory(p, address)
}

func (h *Hart) loadMemory(p *op, address uint64) error {
	at, err := h.locate(address, p.width(), Read)
	if err != nil {
		return err
	}
	h.registers()[p.rd] = p.extend(h.read(at))
	h.record(at.access)
	return nil
}

// extend fills a register from the bytes that a load has read.
func (p *op) extend(value uint64) uint64 {
	switch p.code {
	case decode.LB, decode.LH, decode.LW:
		return signExtend(value, p.width())
	case decode.FLW:
		return value | nanBox
	}
	return value
}

func (h *Hart) store(p *op) error {
	address := h.registers()[p.rs1] + p.imm
	if h.deferToDevice(p, address) {
		return nil
	}
	return h.storeMemory(p, address)
}

func (h *Hart) storeMemory(p *op, address uint64) error {
	at, err := h.locate(address, p.width(), Write)
	if err != nil {
		return err
	}
	h.write(at, h.registers()[p.rs2])
	h.record(at.access)
	return nil
}

// reservation is the address of the latest lr, until something breaks it.
type reservation struct {
	address uint64
	width   uint8 // zero if there is none
}

func (h *Hart) atomic(p *op) error {
	x := h.registers()
	address, operand, need := x[p.rs1], signExtend(x[p.rs2], p.width()), Write
	if p.code == decode.LR {
		need = Read
	}
	if address&uint64(p.width()-1) != 0 {
		return &AccessError{Address: h.Unsigned(address), Need: need, Err: errMisaligned}
	}
	at, err := h.locate(address, p.width(), need)
	if err != nil {
		return err
	}
	result := signExtend(h.read(at), p.width())
	switch p.code {
	case decode.LR:
		h.reservation = reservation{address, p.width()}
	case decode.SC:
		reserved := h.reservation == reservation{address, p.width()}
		if reserved {
			h.write(at, operand)
		}
		result, h.reservation = bit(!reserved), reservation{}
	default:
		h.write(at, combine(p.code, result, operand))
	}
	x[p.rd] = result
	h.record(at.access)
	return nil
}

// combine returns what an AMO stores. Extending the signs of two words keeps their unsigned order too.
func combine(code decode.Op, old, operand uint64) uint64 {
	switch code {
	case decode.AMOADD:
		return old + operand
	case decode.AMOXOR:
		return old ^ operand
	case decode.AMOAND:
		return old & operand
	case decode.AMOOR:
		return old | operand
	case decode.AMOMIN:
		return uint64(min(int64(old), int64(operand)))
	case decode.AMOMAX:
		return uint64(max(int64(old), int64(operand)))
	case decode.AMOMINU:
		return min(old, operand)
	case decode.AMOMAXU:
		return max(old, operand)
	}
	return operand
}

func signExtend(value uint64, bytes uint8) uint64 {
	unused := (64 - 8*bytes) & 63
	return uint64(int64(value) << unused >> unused)
}

// location is an access that is known to be allowed.
type location struct {
	host    unsafe.Pointer // nil unless a window holds all of it
	address uint64
	access  uint64 // as an isa.Access
	width   uint8
}

// locate takes an address as the fast loop works it out, in 64 bits. On RV32 that may be a multiple of 2^32 away
// from the true one, and the window is then moved by as much, so that the fast loop need not truncate.
func (h *Hart) locate(sum uint64, width uint8, need Permission) (location, error) {
	address := h.Unsigned(sum)
	at := location{address: address, width: width}
	window := h.memory.TLB.Loads.For(address)
	if need == Write {
		window = h.memory.TLB.Stores.For(address)
	}
	if !window.Holds(sum, width) {
		if h.deviceAt(address, width) != nil {
			return at, &AccessError{Address: address, Need: need, Err: errDevice}
		}
		var err error
		if at.access, err = h.memory.Refill(address, need); err != nil {
			return at, err
		}
		if window.Holds(address, width) {
			window.Start += sum - address
		}
	}
	if window.Holds(sum, width) {
		at.host, at.access = unsafe.Add(window.Host, sum-window.Start), window.Physical+sum-window.Start
	} else if nextPage := address | (PageSize - 1) + 1; nextPage-address < uint64(width) {
		second, err := h.memory.Translate(nextPage, need)
		if err != nil {
			return at, err
		}
		at.access |= second / PageSize << isa.PhysicalBits
	}
	return at, nil
}

func (h *Hart) read(at location) uint64 {
	switch {
	case at.host == nil:
		var bytes [8]byte
		mustSucceed(h.memory.Read(at.address, bytes[:at.width]))
		return binary.LittleEndian.Uint64(bytes[:])
	case at.width == 8:
		return *(*uint64)(at.host)
	case at.width == 4:
		return uint64(*(*uint32)(at.host))
	case at.width == 2:
		return uint64(*(*uint16)(at.host))
	}
	return uint64(*(*uint8)(at.host))
}

func (h *Hart) write(at location, value uint64) {
	switch {
	case at.host == nil:
		var bytes [8]byte
		binary.LittleEndian.PutUint64(bytes[:], value)
		mustSucceed(h.memory.Write(at.address, bytes[:at.width]))
	case at.width == 8:
		*(*uint64)(at.host) = value
	case at.width == 4:
		*(*uint32)(at.host) = uint32(value)
	case at.width == 2:
		*(*uint16)(at.host) = uint16(value)
	default:
		*(*uint8)(at.host) = uint8(value)
	}
}

func mustSucceed(err error) {
	if err != nil {
		panic(fmt.Sprintf("riscv: an access failed after it was located: %v", err))
	}
}
