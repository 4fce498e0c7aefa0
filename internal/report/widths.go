package report

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cyclesweep/cyclesweep/results"
)

// A core is a run's pipeline, and the width of its registers, such as RV32.
type core struct{ pipeline, width string }

func coreOf(run *results.Run) (c core) {
	var machine struct {
		Core struct{ Pipeline, ISA string }
	}
	if json.Unmarshal(run.Machine, &machine) == nil && len(machine.Core.ISA) >= len("rv32") {
		c.pipeline, c.width = machine.Core.Pipeline, strings.ToUpper(machine.Core.ISA[:len("rv32")])
	}
	return c
}

// widthWarnings finds a baseline whose own core.isa has made another processor of the workload's pipeline.
func (a *Analysis) widthWarnings() (warnings []string) {
	for b, name := range a.Baselines {
		for _, row := range a.every() {
			if c := &row.Comparisons[b]; c.Speedup.Seeds > 0 {
				ours, theirs := a.digests[row.Workload.points[0]].core, a.digests[c.Baseline.points[0]].core
				if ours.pipeline == theirs.pipeline && ours.width != theirs.width {
					warnings = append(warnings, fmt.Sprintf("the baseline %s runs on %s where the workload runs on %s, with the same pipeline. "+
						"Unless you mean to compare widths, change the baseline's core.isa.", name, theirs.width, ours.width))
					break
				}
			}
		}
	}
	return warnings
}
