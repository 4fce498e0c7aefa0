package avr

import (
	"cmp"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/cpu/atmega"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/results"
)

// function is one that the observer follows.
type function struct {
	*platform.Function
	entries []uint64
	active  bool
	entrySP uint16
}

func (b *Board) watch(f *platform.Function) error {
	entries, err := f.Entries(b.image.symbols)
	for _, entry := range entries {
		b.core.Hart.SetBreakpoint(uint16(entry / 2))
	}
	b.functions = append(b.functions, &function{Function: f, entries: entries})
	return err
}

// called enters the functions that begin here. A recursive call is part of the outer one.
func (b *Board) called() {
	hart := b.core.Hart
	for _, f := range b.functions {
		if !f.active && slices.Contains(f.entries, 2*uint64(hart.PC)) && f.Enter() {
			f.active, f.entrySP, hart.ReturnWatch = true, hart.SP, min(hart.ReturnWatch, hart.SP)
		}
	}
}

// returned leaves the functions whose frames are gone.
func (b *Board) returned() {
	hart := b.core.Hart
	hart.ReturnWatch = math.MaxUint16
	for _, f := range b.functions {
		if f.active && hart.SP > f.entrySP {
			f.active = false
			f.Leave()
		} else if f.active {
			hart.ReturnWatch = min(hart.ReturnWatch, f.entrySP)
		}
	}
}

// Settle has nothing to wait for.
func (b *Board) Settle() {}

// Collect gives functions by name, and all their cycles as base ones: the AVR's causes are kept only in total.
func (b *Board) Collect(visit func(elffile.Symbol, *cpu.Site)) []uint64 {
	return b.profiles[0].Collect(func(word uint16, site atmega.Site) {
		b.site = cpu.Site{PC: 2 * uint64(word), Instructions: site.Instructions}
		b.site.Cycles[cpu.Base] = site.Cycles
		in, _ := b.image.symbols.At(b.site.PC)
		visit(elffile.Symbol{Name: cmp.Or(in.Name, "(unknown)"), Size: in.Size}, &b.site)
	})
}

// Describe implements platform.Platform.
func (b *Board) Describe(counts []uint64) results.Measure {
	totals := b.Config.Totals(counts)
	return results.Measure{CPIStack: totals.Causes, Mix: totals.Mix, Counters: map[string]uint64{
		"core.loads": totals.Mix["load"], "core.stores": totals.Mix["store"], "core.interrupts": totals.Interrupts,
		"sram.reads": totals.SRAMReads, "sram.writes": totals.SRAMWrites,
		// These three describe the whole program, whatever the region.
		"program.flash_bytes": b.image.flashBytes, "program.static_ram_bytes": b.image.ramBytes,
		"program.peak_stack_bytes": uint64(b.core.Hart.PeakStack()),
	}}
}
