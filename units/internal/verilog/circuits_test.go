package verilog_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	_ "github.com/cyclesweep/cyclesweep/units/bundled"
	"github.com/cyclesweep/cyclesweep/units/internal/rig"
	"github.com/cyclesweep/cyclesweep/units/internal/verilog"
)

// A circuit is a bundled unit's Verilog. Its parameter means what the key of the unit in Go does.
type circuit struct {
	unit, parameter, key string
	values               []string
	targets              []string // those that its study shows
}

var (
	keccak   = circuit{"keccak", "REGISTER", "register", []string{"none", "theta", "pi"}, []string{"cells", "xilinx"}}
	splitadd = circuit{"splitadd", "BITS", "bits", []string{"32", "16", "8", "4", "2", "1"}, []string{"cells"}}
	aeskey   = circuit{"aeskey", "SCHEDULE", "schedule", []string{"standard", "pipelined", "forkjoin"}, []string{"cells", "xilinx"}}
)

func (c circuit) design(value string) verilog.Design {
	return verilog.Design{Sources: []string{"../../" + c.unit + "/" + c.unit + ".v"}, Parameters: map[string]string{c.parameter: value}}
}

// A pair is a circuit and its unit in Go, which are given the same commands.
type pair struct {
	t        *testing.T
	inGo     rig.Rig
	instance *verilog.Instance
	calls    []verilog.Operands
}

// do checks that both give the same value in the same cycles.
func (p *pair) do(name string, funct3, imm int, rs1 uint64) {
	operands := verilog.Operands{Rs1: rs1, Funct: uint32(imm<<3 | funct3)}
	p.calls = append(p.calls, operands)
	rd, cycles, err := p.instance.Call(operands)
	require.NoError(p.t, err)
	want := p.inGo.Do(name, imm, rs1)
	require.EqualValues(p.t, p.inGo.Drain()-want.Issue, cycles, "the cycles of %s %d", name, imm)
	if name == "shatrd" || name == "shaehr" || name == "aeskr" {
		require.Equal(p.t, want.Rd, rd, "%s %d", name, imm)
	}
}

// compare runs some work on each variant of the circuit and of its unit, and then the same calls under Icarus.
func (c circuit) compare(t *testing.T, work func(p *pair, random *rand.Rand), settings func(value string) []string) {
	for _, value := range c.values {
		t.Run(value, func(t *testing.T) {
			design := c.design(value)
			module := load(t, design)
			p := &pair{t: t, inGo: rig.New(t, c.unit, append(settings(value), c.key+"="+value)...), instance: module.Start()}
			random := rand.New(rand.NewPCG(1, 2))
			work(p, random)
			work(p, random)
			agreeWithIcarus(t, design, module, append(p.calls, randomCalls(random, 20)...))
		})
	}
}

func presetKeys(string) []string { return nil }

func TestTheKeccakCircuitIsItsUnit(t *testing.T) {
	keccak.compare(t, func(p *pair, random *rand.Rand) {
		for lane := range 25 {
			p.do("shatw", 1, lane, random.Uint64())
		}
		p.do("shatp", 6, 0, 0)
		p.do("shatx", 2, random.IntN(25), random.Uint64())
		p.do("shatr", 0, random.IntN(24), 0)
		p.do("shatr", 0, 23, 0)
		p.do("shatp", 6, 20+random.IntN(4), 0)
		for lane := range 25 {
			p.do("shatrd", 3, lane, 0)
		}
	}, presetKeys)
}

func TestTheSplitAdderCircuitIsItsUnit(t *testing.T) {
	onTheBenchsClock := func(bits string) []string { return []string{"engine.designs.k" + bits + ".delay=1ns"} }
	splitadd.compare(t, func(p *pair, random *rand.Rand) {
		p.do("shaehw", 1, random.IntN(4), random.Uint64())
		for doubleword := range 8 {
			p.do("shaebw", 3, doubleword, random.Uint64())
		}
		p.do("shaec", 5, 0, 0)
		for doubleword := range 4 {
			p.do("shaehr", 2, doubleword, 0)
		}
	}, onTheBenchsClock)
}

func TestTheKeyScheduleCircuitIsItsUnit(t *testing.T) {
	aeskey.compare(t, func(p *pair, random *rand.Rand) {
		p.do("aeskw", 0, 0, random.Uint64())
		p.do("aeskw", 0, 1, random.Uint64())
		p.do("aeskx", 1, 0, 0)
		for doubleword := range 22 {
			p.do("aeskr", 2, doubleword, 0)
		}
	}, presetKeys)
}

func BenchmarkCall(b *testing.B) {
	oneLine := write(b, "module m(input [63:0] rs1, rs2, output [63:0] rd); assign rd = (rs1 ^ rs2) + {rs1[0], rs1[63:1]}; endmodule")
	designs := []verilog.Design{oneLine, keccak.design("none")}
	for i, name := range []string{"one line", "Keccak round"} {
		b.Run(name, func(b *testing.B) {
			instance := load(b, designs[i]).Start()
			for b.Loop() {
				if _, _, err := instance.Call(verilog.Operands{Rs1: 1}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "calls/s")
		})
	}
}
