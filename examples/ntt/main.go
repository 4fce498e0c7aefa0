// Command ntt is cyclesweep with one more unit: a butterfly for the number-theoretic transform.
package main

import (
	"github.com/cyclesweep/cyclesweep/cmd"
	"github.com/cyclesweep/cyclesweep/units"
)

// NTT is the section units.ntt. Its fields are its YAML keys.
type NTT struct {
	units.Common `yaml:",inline"`

	Modulus   int             `yaml:"modulus" min:"2" max:"2147483647" kind:"behaviour" help:"The prime q."`
	Butterfly units.Operation `yaml:"butterfly" help:"One modular multiplication, with a sum and a difference."`
}

// Build describes the hardware. `ntt.bf a, b, zeta` sets a to a + zeta*b and b to a - zeta*b, modulo q.
func (n *NTT) Build(h *units.Hardware) {
	multiplier := h.Resource("multiplier")
	trivial := h.Counter("trivial", "butterflies whose product was zero")
	q := uint64(n.Modulus)

	h.Add(units.Instruction{
		Name:     "ntt.bf",
		Encoding: "0000000 ttttt sssss 111 ddddd",
		Reads:    units.Rd | units.Rs1 | units.Rs2,
		Writes:   units.Rd | units.Rs1,
		Execute: func(c *units.Call) {
			a, product := c.Rd%q, c.Rs1%q*(c.Rs2%q)%q
			c.Rd, c.Rs1 = (a+product)%q, (a+q-product)%q
			if product == 0 {
				trivial.Value++
			}
		},
		Time: func(p units.Plan) { p.Use(multiplier, n.Butterfly) },
	})
}

func init() { units.Register("ntt", func() units.Unit { return new(NTT) }) }

func main() { cmd.Execute() }
