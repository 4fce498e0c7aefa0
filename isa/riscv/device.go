package riscv

import (
	"errors"

	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// Device is registers that loads and stores reach in place of memory. Each access ends the batch as Deferred,
// and comes from Complete, so it may depend on the time.
type Device interface {
	Load(offset uint64, width uint8) uint64
	Store(offset uint64, width uint8, value uint64)
}

type mappedDevice struct {
	Device
	address, size, physical uint64
}

var errDevice = errors.New("only a plain load or store that lies within a device may reach its registers")

// MapDevice puts a device over a range of addresses, mapped or not. The trace has its accesses from physical on.
// Where devices overlap, the first has the access.
func (h *Hart) MapDevice(address, size, physical uint64, device Device) {
	h.devices = append(h.devices, mappedDevice{device, address, size, physical})
	h.memory.Exclude(address, address+size)
}

// deviceAt returns the device that holds any byte of an access, or nil.
func (h *Hart) deviceAt(address uint64, width uint8) *mappedDevice {
	for n := range h.devices {
		if d := &h.devices[n]; address+uint64(width) > d.address && address < d.address+d.size {
			return d
		}
	}
	return nil
}

func (p *op) isLoad() bool { return p.code >= decode.LD && p.code <= decode.FLW }

// deferToDevice reports whether a load or a store lies within a device, and if so retires it.
func (h *Hart) deferToDevice(p *op, sum uint64) bool {
	address := h.Unsigned(sum)
	d := h.deviceAt(address, p.width())
	if d == nil || address < d.address || address+uint64(p.width()) > d.address+d.size {
		return false
	}
	h.stop.Reason, h.deferred = Deferred, deferred{*p, d.Device, address - d.address}
	h.record(d.physical + address - d.address)
	return true
}
