// Package splitadd is the split adder of Baik and Kim: a 32-bit addition done as independent narrower ones,
// with the carries between them dropped. It comes as an instruction, and as a SHA-256 block engine on its own
// clock. With fewer than 32 bits the digest is not SHA-256. Importing it registers units.splitadd.
package splitadd

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/halves"
)

func init() { units.Register("splitadd", func() units.Unit { return new(config) }) }

// config is the section units.splitadd.
type config struct {
	units.Common `yaml:",inline"`

	Bits         int             `yaml:"bits" enum:"32,16,8,4,2,1" kind:"behaviour" help:"The width of each independent addition. With fewer than 32 the digest is not SHA-256."`
	Add          units.Operation `yaml:"add" help:"The splitadd instruction."`
	OperandDelay event.Cycles    `yaml:"operand_delay" min:"0" max:"1000000" help:"Cycles added to splitadd's latency for carrying its operands and its sum. It is 0 beside the ALU."`
	Transfer     units.Transfer  `yaml:"transfer" help:"Moving a doubleword or a block to or from the engine, which is not done on the engine's clock."`
	Engine       engineConfig    `yaml:"engine" help:"The SHA-256 block engine."`
}

// engineConfig describes the block engine.
type engineConfig struct {
	Block   units.Operation `yaml:"block" help:"Compressing one block, in cycles of the engine's clock."`
	Designs designs         `yaml:"designs" help:"The engine as built for each value of bits. Its delay is the period of its clock."`
}

// designs holds the synthesis figures for each width.
type designs struct {
	K32 units.Physical `yaml:"k32" help:"With ordinary adders."`
	K16 units.Physical `yaml:"k16" help:"With 16-bit adders."`
	K8  units.Physical `yaml:"k8" help:"With 8-bit adders."`
	K4  units.Physical `yaml:"k4" help:"With 4-bit adders."`
	K2  units.Physical `yaml:"k2" help:"With 2-bit adders."`
	K1  units.Physical `yaml:"k1" help:"With 1-bit adders, which are XOR gates."`
}

func (c *config) design() *units.Physical {
	d := &c.Engine.Designs
	return map[int]*units.Physical{32: &d.K32, 16: &d.K16, 8: &d.K8, 4: &d.K4, 2: &d.K2, 1: &d.K1}[c.Bits]
}

// Validate checks the keys against each other.
func (c *config) Validate() error {
	switch design := c.design(); {
	case design == nil:
		return fmt.Errorf("bits: must be 32, 16, 8, 4, 2 or 1, not %d", c.Bits)
	case design.Delay == nil:
		return fmt.Errorf("engine.designs.k%d.delay: it is missing, and the engine's clock needs it", c.Bits)
	}
	return nil
}

// PhysicalInputs returns the section `physical` if there is one, and otherwise the engine's design for this width.
func (c *config) PhysicalInputs() *units.Physical {
	if c.Physical != nil {
		return c.Physical
	}
	return c.design()
}

// engine is the state of the block engine. The block is a second buffer: it can be refilled during a compression.
type engine struct {
	Hash  [8]uint32
	Block [blockBytes]byte
}

// Build describes the unit.
func (c *config) Build(h *units.Hardware) {
	if c.Physical == nil { // the delay is then the engine's, whose own clock always allows for it
		h.PathCycles = math.MaxInt64
	}
	if c.Bits < 32 {
		h.Caveat = "With adders under 32 bits, the digest is not SHA-256."
	}
	adder := newAdder(c.Bits)
	datapath := h.Resource("adder")
	h.Add(units.Instruction{
		Name: "splitadd", Encoding: "0000000 ttttt sssss 000 ddddd", Reads: units.Rs1 | units.Rs2, Writes: units.Rd,
		Execute: func(c *units.Call) { c.Rd = uint64(int32(adder.add(uint32(c.Rs1), uint32(c.Rs2)))) },
		Time:    func(p units.Plan) { p.UseFor(datapath, c.Add.Latency+c.OperandDelay, c.Add.Gap()) },
	})
	c.buildEngine(h, adder)
}

func (c *config) buildEngine(h *units.Hardware, adder adder) {
	state := units.NewState[engine](h, 32+blockBytes, c.Transfer)
	port, hash, block, rounds := h.Resource("port"), h.Resource("hash"), h.Resource("block"), h.Resource("engine")
	clock := event.Clock{Period: *c.design().Delay}
	move := func(value units.Resource, wide bool) func(units.Plan) {
		size := units.RegisterBytes
		if wide {
			size = blockBytes
		}
		return func(p units.Plan) {
			p.Hold(value)
			p.Move(port, c.Transfer, size)
		}
	}
	var loaded [blockBytes]byte

	h.Add(halves.Move(h, units.Instruction{
		Name: "shaehw", Encoding: "0000000000 ii sssss 001 00000", Reads: units.Rs1, Kind: units.MoveRegister,
		Execute: func(c *units.Call) { state.Hash[2*c.Imm], state.Hash[2*c.Imm+1] = uint32(c.Rs1), uint32(c.Rs1>>32) },
		Time:    move(hash, false),
	}, func(imm uint32) uint64 { return uint64(state.Hash[2*imm]) | uint64(state.Hash[2*imm+1])<<32 }), halves.Move(h, units.Instruction{
		Name: "shaehr", Encoding: "0000000000 ii 00000 010 ddddd", Writes: units.Rd, Kind: units.MoveRegister,
		Execute: func(c *units.Call) { c.Rd = uint64(state.Hash[2*c.Imm]) | uint64(state.Hash[2*c.Imm+1])<<32 },
		Time:    move(hash, false),
	}, nil), halves.Move(h, units.Instruction{
		Name: "shaebw", Encoding: "000000000 iii sssss 011 00000", Reads: units.Rs1, Kind: units.MoveRegister,
		Execute: func(c *units.Call) { binary.LittleEndian.PutUint64(state.Block[8*c.Imm:], c.Rs1) },
		Time:    move(block, false),
	}, func(imm uint32) uint64 { return binary.LittleEndian.Uint64(state.Block[8*imm:]) }), units.Instruction{
		Name: "shaeld", Encoding: "000000000000 sssss 100 00000", Reads: units.Rs1, Kind: units.MoveMemory,
		Execute: func(c *units.Call) {
			if c.Memory.Load(c.Rs1, loaded[:]) {
				state.Block = loaded
			}
		},
		Time: move(block, true),
	}, units.Instruction{
		Name: "shaec", Encoding: "000000000000 00000 101 00000",
		Execute: func(*units.Call) { adder.compress(&state.Hash, &state.Block) },
		Time: func(p units.Plan) {
			p.Await(hash, 0)
			p.Await(rounds, 0)
			p.Await(block, 0)
			p.ProduceOn(clock, block, 1) // the engine takes its copy in its first cycle
			p.ProduceOn(clock, hash, c.Engine.Block.Latency)
			p.ProduceOn(clock, rounds, c.Engine.Block.Gap())
		},
	})
}
