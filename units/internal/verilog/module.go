package verilog

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units/internal/verilog/netlist"
)

// The ports of each kind of module.
var (
	combinationalPorts = []port{
		{"rs1", input, 64}, {"rs2", input, 64}, {"rs3", input, 64}, {"imm", input, 64}, {"funct", input, 64}, {"rd", output, 64},
	}
	clockedPorts = []port{
		{"clk", input, 1}, {"reset", input, 1}, {"cmd_valid", input, 1}, {"cmd_ready", output, 1},
		{"cmd_payload_function_id", input, 64}, {"cmd_payload_inputs_0", input, 64}, {"cmd_payload_inputs_1", input, 64},
		{"rsp_valid", output, 1}, {"rsp_ready", input, 1}, {"rsp_payload_outputs_0", output, 64},
	}
)

type port struct {
	name, direction string
	widest          int
}

const input, output = "input", "output"

// A Module is a compiled design with the ports of a unit. It never changes, so runs may share it.
type Module struct {
	Clocked    bool
	Ports      []string  // its inputs
	StateBytes isa.Bytes // its registers, and the memories that it writes

	program *netlist.Program
	wiring
	narrow bool // its result has 32 bits
}

// wiring says where the ports are. An input that the module lacks has a word that nothing reads.
type wiring struct {
	rs1, rs2, rs3, imm, funct, rd                 netlist.Slot
	reset, cmdValid, cmdReady, rspValid, rspReady netlist.Slot
}

// Read has Yosys turn a design into what [Load] takes. It also returns every file that went into that.
func Read(d Design) (flattened []byte, files []string, err error) {
	// Registers with asynchronous controls become plain ones, with multiplexers before and after.
	const script = "async2sync t:$adff t:$aldff t:$dffsr; dffunmap; opt_clean"
	err = inScratch(func(folder string) error {
		o, read, err := d.elaborate("", filepath.Join(folder, "design.il"))
		if err != nil {
			return err
		}
		rtlil, err := os.ReadFile(filepath.Join(folder, "design.il"))
		if err != nil {
			return err
		}
		if err := checkDrivers(string(rtlil)); err != nil {
			return err
		}
		_, err = yosys(folder, readingLimit, "-q", "-e", "Driver-driver conflict", "-p", flattening+"; "+script, "-o", "netlist.json", "design.il")
		if err != nil {
			return o.locate(err)
		}
		files = read
		flattened, err = os.ReadFile(filepath.Join(folder, "netlist.json"))
		return err
	})
	return flattened, files, err
}

// Load checks and compiles what [Read] gave.
func Load(flattened []byte) (*Module, error) {
	n, err := netlist.Parse(flattened)
	if err != nil {
		return nil, err
	}
	m := &Module{Clocked: countPorts(n, clockedPorts) > countPorts(n, combinationalPorts)}
	if err := m.checkPorts(n); err != nil {
		return nil, err
	}
	if m.program, err = n.Compile(); err != nil {
		return nil, err
	}
	at := m.program.Port
	result := "rd"
	m.wiring = wiring{rs1: at("rs1"), rs2: at("rs2"), rs3: at("rs3"), imm: at("imm"), funct: at("funct")}
	if m.Clocked {
		result = "rsp_payload_outputs_0"
		m.rs1, m.rs2, m.funct = at("cmd_payload_inputs_0"), at("cmd_payload_inputs_1"), at("cmd_payload_function_id")
		m.reset, m.cmdValid, m.cmdReady, m.rspValid, m.rspReady = at("reset"), at("cmd_valid"), at("cmd_ready"), at("rsp_valid"), at("rsp_ready")
	}
	m.rd, m.narrow, m.StateBytes = at(result), len(n.Ports[result].Bits) == 32, isa.Bytes((m.program.StateBits+7)/8)
	return m, nil
}

func countPorts(n *netlist.Netlist, ports []port) (count int) {
	for _, p := range ports {
		if _, found := n.Ports[p.name]; found {
			count++
		}
	}
	return count
}

func (m *Module) checkPorts(n *netlist.Netlist) error {
	kind, ports := "combinational", combinationalPorts
	if m.Clocked {
		kind, ports = "clocked", clockedPorts
	}
	var names, absent []string
	for _, p := range ports {
		names = append(names, p.name)
		if _, found := n.Ports[p.name]; !found {
			absent = append(absent, p.name)
		}
	}
	strangers := slices.DeleteFunc(slices.Sorted(maps.Keys(n.Ports)), func(name string) bool { return slices.Contains(names, name) })
	all := fmt.Sprintf("a %s module's ports are %s", kind, strings.Join(names, ", "))

	for _, p := range ports {
		found, has := n.Ports[p.name]
		switch {
		case !has && (m.Clocked || p.direction == output):
			if near := suggest.Nearest(p.name, strangers); len(near) > 0 {
				return fmt.Errorf("%sthe module has no port %s; did you mean %s to be that?", n.Place(near[0]), p.name, near[0])
			}
			return fmt.Errorf("%sthe module has no port %s, only %s; %s", n.Place(""), p.name, strings.Join(slices.Sorted(maps.Keys(n.Ports)), ", "), all)
		case !has:
		case found.Direction != p.direction:
			return fmt.Errorf("%sthe port %s is an %s: make it an %s", n.Place(p.name), p.name, found.Direction, p.direction)
		case len(found.Bits) > p.widest:
			return fmt.Errorf("%sthe port %s has %d bits: it can have %d at most", n.Place(p.name), p.name, len(found.Bits), p.widest)
		case p.direction == input:
			m.Ports = append(m.Ports, p.name)
		}
	}
	for _, name := range strangers {
		if n.Ports[name].Direction == output {
			continue // it is left unconnected
		}
		hint := all
		if near := suggest.Nearest(name, absent); len(near) > 0 {
			hint = "did you mean " + near[0] + "?"
		} else if name == "clk" {
			hint += ", and a clocked one has CFU Playground's"
		}
		return fmt.Errorf("%snothing would drive the port %s; %s", n.Place(name), name, hint)
	}
	for _, name := range strangers {
		delete(n.Ports, name)
	}
	return nil
}
