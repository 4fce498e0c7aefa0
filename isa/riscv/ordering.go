package riscv

import (
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// Fences and cache-block operations change no value, since a hart sees its own accesses in order and caches hold no
// data. A machine that wants to time them has each end the batch as Deferred, and hears of it from Complete.

// Blocks times cbo.clean, cbo.flush and cbo.inval.
type Blocks interface {
	Manage(operation isa.BlockOperation, physical uint64, size isa.Bytes)
}

// Fences is a machine with work outside the core that a fence waits for.
type Fences interface {
	// Unfenced reports whether there may be any. It is asked during Run, so it must not depend on the time.
	Unfenced() bool
	Fence()
}

// SetBlocks comes before the first Run.
func (h *Hart) SetBlocks(blocks Blocks) { h.blocks = blocks }

// SetFences does too.
func (h *Hart) SetFences(fences Fences) { h.fences = fences }

func (h *Hart) manageBlock(p *op) error {
	physical, err := h.memory.Translate(h.Unsigned(h.X[p.rs1]), Read)
	if err == nil && h.blocks != nil {
		h.stop.Reason, h.deferred = Deferred, deferred{op: *p, offset: physical &^ (decode.BlockSize - 1)}
	}
	return err
}

func (h *Hart) deferFence(p *op) {
	if h.fences.Unfenced() {
		h.stop.Reason, h.deferred = Deferred, deferred{op: *p}
	}
}
