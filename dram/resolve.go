package dram

import (
	"errors"
	"fmt"

	"github.com/cyclesweep/cyclesweep/dram/internal/device"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Validate checks the keys against one another.
func (c *Config) Validate() error {
	if c.Model != DDR3 {
		return nil
	}
	if _, ok := device.Grade(c.Device); !ok {
		return fmt.Errorf("device: %q is not a DDR3 speed grade", c.Device)
	}
	g, t := c.Geometry, c.timing()
	stripe := g.stripe()
	switch {
	case g.RowSize%device.BurstBytes != 0:
		return fmt.Errorf("geometry.row_size: %d bytes is not a whole number of bursts: use a multiple of %d", g.RowSize, device.BurstBytes)
	case c.Size%stripe != 0:
		return fmt.Errorf("size: %d bytes is not a whole number of rows in every bank: use a multiple of ranks × banks × row_size, which is %d", c.Size, stripe)
	case c.Size/stripe > maxRows:
		return fmt.Errorf("size: it makes %d rows a bank, and the most is %d: add ranks or banks, or make the rows larger", c.Size/stripe, maxRows)
	case g.Rows != nil && isa.Bytes(*g.Rows) != c.Size/stripe:
		return fmt.Errorf("geometry.rows: %d rows hold %d bytes, but the size is %d: set it to %d, or leave it out", *g.Rows, isa.Bytes(*g.Rows)*stripe, c.Size, c.Size/stripe)
	case c.Controller.WriteLow >= c.Controller.WriteHigh:
		return errors.New("controller.write_low_percent: it must be below write_high_percent")
	case c.Controller.CommandWindow < t.CK:
		return fmt.Errorf("controller.command_window: no command fits in it: make it at least tCK, which is %dps", t.CK)
	case t.REFI <= t.RFC+t.RP:
		return fmt.Errorf("timing.tREFI: the ranks would never leave refresh: make it more than tRFC + tRP, which is %dps", t.RFC+t.RP)
	}
	return nil
}

// Clock returns the command clock of a DDR3 memory.
func (c *Config) Clock() event.Clock { return event.Clock{Period: c.timing().CK} }

// PeakBandwidth returns the bytes a second that the data bus of a DDR3 memory can carry.
func (c *Config) PeakBandwidth() float64 {
	return device.BurstBytes * float64(event.Second) / float64(c.timing().Burst)
}

const maxRows = 1 << 24

// stripe returns the size of one row in every bank.
func (g Geometry) stripe() isa.Bytes { return isa.Bytes(g.Ranks*g.Banks) * g.RowSize }

func (c *Config) layout() device.Layout {
	g := c.Geometry
	return device.Layout{
		Ranks: uint64(g.Ranks), Banks: uint64(g.Banks), Rows: uint64(c.Size / g.stripe()),
		Columns: uint64(g.RowSize / device.BurstBytes), BanksFirst: g.Mapping == "RoCoRaBa",
	}
}

// timing returns the device's timings with the overrides applied.
func (c *Config) timing() device.Timing {
	t, _ := device.Grade(c.Device)
	o := c.Timing
	override := func(timing, given *event.Picoseconds) {
		if given != nil {
			*timing = *given
		}
	}
	override(&t.CK, o.CK)
	override(&t.CL, o.CL)
	t.Burst, t.CWL = device.ClocksPerBurst*t.CK, t.CL
	override(&t.Burst, o.Burst)
	override(&t.CWL, o.CWL)
	override(&t.RCD, o.RCD)
	override(&t.RP, o.RP)
	override(&t.RAS, o.RAS)
	override(&t.RRD, o.RRD)
	override(&t.FAW, o.FAW)
	override(&t.WR, o.WR)
	override(&t.WTR, o.WTR)
	override(&t.RTP, o.RTP)
	override(&t.RTW, o.RTW)
	override(&t.CS, o.CS)
	override(&t.RFC, o.RFC)
	override(&t.REFI, o.REFI)
	return t
}
