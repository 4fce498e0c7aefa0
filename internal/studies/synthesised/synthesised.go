// Package synthesised holds what Yosys made of the bundled units' circuits, so that the studies need only Go.
// A test in units/internal/verilog notices when figures.csv is stale, and rewrites it.
package synthesised

import (
	_ "embed"
	"encoding/csv"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

//go:embed figures.csv
var figures string

// A Circuit is one design of a unit. Its area and delay are in standard cells.
type Circuit struct {
	Design            string
	Area, Nanoseconds float64
	FlipFlops         float64
	LUTs              float64 // for Xilinx, or 0 if it was not mapped to those
	Source            string
}

// Circuits returns some designs of a unit.
func Circuits(unit string, designs ...string) ([]Circuit, error) {
	rows, err := csv.NewReader(strings.NewReader(figures)).ReadAll()
	number := func(text string) float64 {
		value, bad := strconv.ParseFloat(text, 64)
		err = errors.Join(err, bad)
		return value
	}
	const unitColumn, designColumn, target, area, delay, flipFlops, source = 0, 1, 2, 3, 5, 6, 7
	circuits := make([]Circuit, len(designs))
	for i, design := range designs {
		c := &circuits[i]
		for _, row := range rows {
			switch {
			case row[unitColumn] != unit || row[designColumn] != design:
			case row[target] == "xilinx":
				c.LUTs = number(row[area])
			default:
				c.Design, c.Source = design, row[source]
				c.Area, c.Nanoseconds, c.FlipFlops = number(row[area]), number(row[delay])/1000, number(row[flipFlops])
			}
		}
		if c.Design == "" {
			return nil, fmt.Errorf("there are no synthesised figures for the design %s of %s", design, unit)
		}
	}
	return circuits, err
}

// Method says where a unit's figures come from.
func Method(unit string, c Circuit) string {
	method := fmt.Sprintf("Ours are for units/%s/%[1]s.v, with its ports. Source: %s. The delay leaves out the flip-flops' own.", unit, c.Source)
	if c.LUTs > 0 {
		method += " LUTs are from the same Yosys, for Xilinx's 7 series."
	}
	return method
}
