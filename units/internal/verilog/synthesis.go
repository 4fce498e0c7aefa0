package verilog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
)

// A Target is a cell library or an FPGA family.
type Target struct {
	Liberty string // the library's file
	FPGA    string // xilinx, ice40 or ecp5
}

// An Estimate is what synthesis says of a design.
type Estimate struct {
	Area      float64
	AreaUnit  string
	Delay     event.Picoseconds // 0 for an FPGA
	FlipFlops int
	Source    string // the tool, its version and the library
}

// caveat ends the Source of every estimate. Reports know one by it.
const caveat = "an estimate before place and route"

// cellScript maps for delay, buffers and sizes the gates, and has ABC time the logic between ports and registers.
const cellScript = "synth -noabc -noshare; dfflibmap -liberty cells.lib; " +
	"abc -liberty cells.lib -script +strash;dch;map,-G,250;topo;buffer,-p;upsize;dnsize;stime,-p; opt_clean; stat -liberty cells.lib"

// A family is a kind of FPGA. Multipliers are built from LUTs, so that the area counts them.
type family struct {
	script    string
	luts      *regexp.Regexp
	flipFlops *regexp.Regexp
}

var families = map[string]family{
	"xilinx": {"synth_xilinx -noiopad -noclkbuf -nodsp", regexp.MustCompile(`^(LUT\d|INV|SRL.*)$`), regexp.MustCompile(`^FD`)},
	"ice40":  {"synth_ice40", regexp.MustCompile(`^SB_LUT4$`), regexp.MustCompile(`^SB_DFF`)},
	"ecp5":   {"synth_ecp5 -nodsp", regexp.MustCompile(`^LUT4$`), regexp.MustCompile(`^TRELLIS_FF$`)},
}

// Script returns the commands that Yosys runs on a flattened design.
func (t Target) Script() string {
	if t.Liberty != "" {
		return cellScript
	}
	return families[t.FPGA].script
}

// Synthesise maps a design to a target.
func Synthesise(d Design, t Target) (e Estimate, err error) {
	if t.Script() == "" {
		return e, fmt.Errorf("%q is not an FPGA family: they are %s", t.FPGA, strings.Join(slices.Sorted(maps.Keys(families)), ", "))
	}
	tool, err := Version()
	if err != nil {
		return e, err
	}
	err = inScratch(func(folder string) error {
		if _, _, err := d.elaborate(flattening+"; rename -top unit", filepath.Join(folder, "design.il")); err != nil {
			return err
		}
		if t.Liberty != "" {
			e, err = toCells(folder, t.Liberty)
		} else {
			e, err = toFPGA(folder, t.FPGA)
		}
		return err
	})
	e.Source = fmt.Sprintf("%s %s; %s", shortVersion.FindString(tool), e.Source, caveat)
	return e, err
}

var (
	shortVersion = regexp.MustCompile(`^\S+ \S+`)
	libraryName  = regexp.MustCompile(`(?m)^\s*library\s*\(\s*"?([^")\s]+)`)
	chipArea     = regexp.MustCompile(`Chip area for (?:top )?module .*: ([\d.]+)`)
	longestPath  = regexp.MustCompile(`Delay *= *([\d.]+) ps`)
	mappedFlops  = regexp.MustCompile(`mapped (\d+) \$_`)
)

func toCells(folder, liberty string) (Estimate, error) {
	library, err := os.ReadFile(liberty)
	if err != nil {
		return Estimate{}, err
	}
	library = bytes.TrimPrefix(library, byteOrderMark)
	name := libraryName.FindSubmatch(library)
	if name == nil {
		return Estimate{}, fmt.Errorf("%s is not a Liberty file: it has no library group", liberty)
	}
	if err := os.WriteFile(filepath.Join(folder, "cells.lib"), library, 0o600); err != nil { // a name that a script can hold
		return Estimate{}, err
	}
	log, err := yosys(folder, synthesisLimit, "-p", cellScript, "design.il")
	if err != nil {
		return Estimate{}, fmt.Errorf("the design cannot be mapped to %s, which needs an inverter, a buffer, gates and flip-flops with areas and timing tables: %w", liberty, err)
	}
	e := Estimate{
		Area: sumOf(chipArea, log), AreaUnit: "um2", FlipFlops: int(sumOf(mappedFlops, log)),
		Delay:  event.Picoseconds(math.Ceil(sumOf(longestPath, log))),
		Source: fmt.Sprintf("with the library %s, mapped for delay", name[1]),
	}
	if hasLogic := strings.Contains(log, "ABC RESULTS"); hasLogic && (e.Area == 0 || e.Delay == 0) {
		return e, fmt.Errorf("the cells of %s gave no area or no delay: each needs an area and timing tables", liberty)
	}
	return e, nil
}

// sumOf adds up the numbers that a pattern finds in a log.
func sumOf(pattern *regexp.Regexp, log string) (sum float64) {
	for _, match := range pattern.FindAllStringSubmatch(log, -1) {
		value, _ := strconv.ParseFloat(match[1], 64) // the pattern takes only digits
		sum += value
	}
	return sum
}

func toFPGA(folder, name string) (Estimate, error) {
	f := families[name]
	if _, err := yosys(folder, synthesisLimit, "-q", "-p", f.script+"; tee -q -o cells.json stat -json", "design.il"); err != nil {
		return Estimate{}, err
	}
	text, err := os.ReadFile(filepath.Join(folder, "cells.json"))
	if err != nil {
		return Estimate{}, err
	}
	var statistics struct {
		Design struct {
			Cells map[string]int `json:"num_cells_by_type"`
		}
	}
	if err := json.Unmarshal(text, &statistics); err != nil {
		return Estimate{}, fmt.Errorf("reading Yosys's statistics: %w", err)
	}
	e, memories := Estimate{AreaUnit: "LUTs"}, ""
	for _, cell := range slices.Sorted(maps.Keys(statistics.Design.Cells)) {
		switch count := statistics.Design.Cells[cell]; {
		case cell == "CCU2C": // a carry cell takes two
			e.Area += 2 * float64(count)
		case f.luts.MatchString(cell):
			e.Area += float64(count)
		case f.flipFlops.MatchString(cell):
			e.FlipFlops += count
		case memoryCell.MatchString(cell):
			memories += fmt.Sprintf(", %d %s", count, cell)
		}
	}
	e.Source = fmt.Sprintf("for %s: %.0f LUTs, %d flip-flops%s", name, e.Area, e.FlipFlops, memories)
	return e, nil
}

var memoryCell = regexp.MustCompile(`RAM|DP.*16`)
