package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/toolcache"
	"github.com/cyclesweep/cyclesweep/units/internal/verilog"
)

func (u *config) readVerilog(*sync.Map) (*design, error) {
	tool, err := verilog.Version()
	if err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	source := verilog.Design{Sources: u.paths(), Top: stated(u.Top), Parameters: u.parameters()}
	job := toolcache.Job{Tool: tool, Files: source.Sources, Options: []string{source.Top}}
	for _, name := range slices.Sorted(maps.Keys(u.Parameters)) {
		job.Options = append(job.Options, name+"="+u.Parameters[name])
	}
	netlist, err := job.Get(func() ([]byte, []string, error) { return verilog.Read(source) })
	if err != nil {
		return nil, underKey(err)
	}
	module, err := verilog.Load(netlist.Data)
	if err != nil {
		return nil, underKey(err)
	}
	d := &design{
		tool: tool, digest: netlist.Digest, stateSize: module.StateBytes, measured: module.Clocked,
		find:  func(_ string, e encoding) (entry, error) { return entry{encoding: e}, checkReach(module, e) },
		start: func() (instance, error) { return circuit{module.Start()}, nil },
	}
	if u.Synthesis != nil {
		job.Files = netlist.Files
		if d.physical, err = u.Synthesis.run(source, job); err != nil {
			return nil, fmt.Errorf("synthesis: %w", err)
		}
	}
	return d, nil
}

// underKey lays an error at the door of `model`, unless it names a key already.
func underKey(err error) error {
	if key, _, _ := strings.Cut(err.Error(), ": "); key == "top" || key == "parameters" {
		return err
	}
	return fmt.Errorf("model: %w", err)
}

// checkReach refuses an operand that a clocked module could never see.
func checkReach(module *verilog.Module, e encoding) error {
	const functPlaces = 0x7f<<25 | 7<<12
	if module.Clocked && (e.reads&units.Rs3 != 0 || e.immediate&^functPlaces != 0) {
		return errors.New("a clocked module sees only rs1, rs2, funct7 and funct3; drop rs3, and keep an immediate to bits 31 to 25 and 14 to 12")
	}
	return nil
}

// run synthesises the design that the job has read.
func (s *synthesis) run(source verilog.Design, job toolcache.Job) (*units.Physical, error) {
	var target verilog.Target
	target.Liberty, target.FPGA = s.target()
	job.Options = append(slices.Clip(job.Options), "synthesis", target.Script())
	if target.Liberty != "" {
		job.Files, job.Options = append(slices.Clip(job.Files), target.Liberty), append(job.Options, filepath.Base(target.Liberty))
	}
	made, err := job.Get(func() ([]byte, []string, error) {
		estimate, err := verilog.Synthesise(source, target)
		if err != nil {
			return nil, nil, err
		}
		data, err := json.Marshal(estimate)
		return data, nil, err
	})
	if err != nil {
		return nil, err
	}
	var estimate verilog.Estimate
	err = json.Unmarshal(made.Data, &estimate)
	physical := &units.Physical{AreaUnit: estimate.AreaUnit, Source: estimate.Source}
	if estimate.Area > 0 { // wires alone have none
		physical.Area = &estimate.Area
	}
	if target.Liberty != "" {
		physical.Delay = new(max(1, estimate.Delay))
	}
	return physical, err
}

type circuit struct{ *verilog.Instance }

func (i circuit) call(at *entry, c *units.Call) (effort, error) {
	rd, cycles, err := i.Call(verilog.Operands{Rs1: c.Rs1, Rs2: c.Rs2, Rs3: c.Rs3, Imm: uint64(c.Imm), Funct: at.funct(c.Imm)})
	c.Rd = rd
	return effort{cycles: event.Cycles(cycles)}, err
}
