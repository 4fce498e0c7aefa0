// This is the whole of cyclesweep, with one more unit.
package main

import (
	"github.com/cyclesweep/cyclesweep/cmd"
	"github.com/cyclesweep/cyclesweep/units"
)

// CRC is the section units.crc. Its fields are its YAML keys.
type CRC struct {
	units.Common `yaml:",inline"`

	Update   units.Operation `yaml:"update" help:"Taking in one word."`
	Transfer units.Transfer  `yaml:"transfer" help:"Setting the checksum, and moving it at a thread switch."`
}

// Build describes the hardware of one run.
func (u *CRC) Build(h *units.Hardware) {
	crc := units.NewState[uint32](h, 4, u.Transfer) // a *uint32, of 4 bytes, for each thread
	datapath := h.Resource("datapath")
	h.Add(units.Instruction{
		Name:     "start",
		Encoding: "0000000 00000 sssss 000 00000",
		Reads:    units.Rs1,
		Kind:     units.MoveRegister,
		Execute:  func(c *units.Call) { *crc = uint32(c.Rs1) },
		Time:     func(p units.Plan) { p.Move(datapath, u.Transfer, 4) },
	}, units.Instruction{
		Name:     "update",
		Encoding: "0000000 00000 sssss 001 ddddd",
		Reads:    units.Rs1,
		Writes:   units.Rd,
		Execute: func(c *units.Call) {
			*crc ^= uint32(c.Rs1)
			for range 32 {
				*crc = *crc>>1 ^ *crc&1*0xedb88320
			}
			c.Rd = uint64(int32(*crc))
		},
		Time: func(p units.Plan) { p.Use(datapath, u.Update) },
	})
}

func main() {
	units.Register("crc", func() units.Unit { return new(CRC) })
	cmd.Execute()
}
