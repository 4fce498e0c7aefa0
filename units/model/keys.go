// Package model is the unit that a machine makes from C or Verilog, with the key `model`. docs/units.md is the guide.
//
// Deprecated: it is for the loader. Use configs.LoadMachine.
package model

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/cmodel"
)

// New returns a unit whose keys are yet to be filled in.
func New() units.Unit { return new(config) }

// Header returns cyclesweep_model.h, for a C model that is built by hand.
func Header() []byte { return cmodel.Header() }

// config is a section of `units` whose name is not that of a unit in Go.
type config struct {
	Model        []file `yaml:"model" kind:"behaviour" help:"Its sources, relative to this file: C (.c), that C prebuilt (.elf), or Verilog (.v, .sv)."`
	units.Common `yaml:",inline"`

	Top          *string                 `yaml:"top" kind:"behaviour" help:"The top Verilog module. It is the only one that nothing instantiates unless given."`
	Parameters   map[string]string       `yaml:"parameters" untyped:"true" kind:"behaviour" help:"C macros, or parameters of the top module."`
	Instructions map[string]*instruction `yaml:"instructions" help:"Each is a C function of its name. Without any, a clocked module takes every R-type word on its opcode."`
	Transfer     *units.Transfer         `yaml:"transfer" omit:"interval" help:"Each model_load and model_store, and moving the state between threads."`
	Synthesis    *synthesis              `yaml:"synthesis" help:"Has Yosys fill in the physical figures of a Verilog model."`

	Tool   *string `yaml:"tool" help:"Filled in: the compiler or the Yosys that read the model."`
	Digest *string `yaml:"digest" help:"Filled in: it stands for that tool, the parameters, the sources and what they include."`

	design  *design
	entries []namedEntry
	// inert says, of each key that this model gives no effect, when it would have one.
	inert map[string]string
}

type instruction struct {
	Encoding string        `yaml:"encoding" kind:"behaviour" help:"Bits 31 to 7: 0, 1, or d, s, t, r and i for rd, rs1, rs2, rs3 and the immediate."`
	Latency  *event.Cycles `yaml:"latency" min:"1" max:"1000000" or:"fit" help:"Cycles from its issue to a dependant's. With fit, it is physical.delay in whole cycles. A clocked module's is measured."`
	Interval *event.Cycles `yaml:"interval" min:"1" max:"1000000" help:"Cycles from its issue to the unit's next. It is the latency unless given."`
	PerWork  *event.Cycles `yaml:"per_work" min:"0" max:"1000000" help:"Cycles more for each unit that it gives to model_work."`
}

// fit is the Latency that is written as `fit`.
const fit event.Cycles = 0

type synthesis struct {
	Liberty *file   `yaml:"liberty" help:"A cell library, relative to this file, for area and delay."`
	FPGA    *string `yaml:"fpga" enum:"xilinx,ice40,ecp5" help:"A family of FPGA, for the area in LUTs."`
}

func (s *synthesis) Validate() error {
	if (s.Liberty == nil) == (s.FPGA == nil) {
		return errors.New("give either liberty or fpga; none takes away one that is inherited")
	}
	return nil
}

// A file is named relative to the YAML file that names it.
type file struct{ written, host string }

// SetPaths and Paths are how the loader of machines reaches a file's name as written, and its absolute path.
func (f *file) SetPaths(written, host string) { f.written, f.host = written, host }
func (f file) Paths() (written, host string)  { return f.written, f.host }

type language string

const (
	inC       language = "C"
	prebuilt  language = "prebuilt C"
	inVerilog language = "Verilog"
)

var languages = map[string]language{".c": inC, ".S": inC, ".s": inC, ".elf": prebuilt, ".v": inVerilog, ".sv": inVerilog}

func (f file) language() language { return languages[filepath.Ext(f.written)] }

var (
	identifier  = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)
	leadingZero = regexp.MustCompile(`^-?0\d+$`)
)

// parameters returns them as both languages read them alike. To C's #if, the word true would be 0.
func (u *config) parameters() map[string]string {
	values := maps.Clone(u.Parameters)
	for name, value := range values {
		switch value {
		case "true", "True", "TRUE":
			values[name] = "1"
		case "false", "False", "FALSE":
			values[name] = "0"
		}
	}
	return values
}

// Validate checks what needs no tool.
func (u *config) Validate() error {
	if len(u.Model) == 0 {
		return errors.New("model: name its sources, as in `model: mine.c`")
	}
	for i, source := range u.Model {
		switch first := u.Model[0]; {
		case source.language() == "":
			return fmt.Errorf("model: %s is not a .c, .S, .elf, .v or .sv file; a header needs no listing", source.written)
		case source.language() != first.language():
			return fmt.Errorf("model: %s is %s and %s is %s; keep to one of the two", first.written, first.language(), source.written, source.language())
		case source.language() == prebuilt && i > 0:
			return errors.New("model: a prebuilt model is one file; link them together")
		case slices.ContainsFunc(u.Model[:i], func(other file) bool { return other.host == source.host }):
			return fmt.Errorf("model: %s is listed twice; remove one", source.written)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.Parameters)) {
		switch {
		case !identifier.MatchString(name):
			return fmt.Errorf("parameters: %q is no name; use letters, digits and underscores", name)
		case strings.ContainsAny(u.Parameters[name], "\x00\r\n"):
			return fmt.Errorf("parameters.%s: write the value on one line", name)
		case leadingZero.MatchString(u.Parameters[name]):
			return fmt.Errorf("parameters.%s: %s is octal in C and decimal in Verilog; write it without the leading zero", name, u.Parameters[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.Instructions)) {
		if !identifier.MatchString(name) {
			return fmt.Errorf("instructions: %q is no name for a C function; use letters, digits and underscores", name)
		}
	}
	return nil
}
