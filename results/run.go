// Package results holds the record of one run, and the statistics that compare runs.
package results

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/cyclesweep/cyclesweep/event"
)

// Format is the version of the record that this build reads and writes.
const Format = 1

// Status says how a run ended. Only a run that is OK enters a statistic.
type Status string

// The ways in which a run can end.
const (
	OK       Status = "ok"
	Fault    Status = "fault"    // the guest was killed by a signal, or deadlocked
	Exit     Status = "exit"     // it exited with a status other than zero
	Mismatch Status = "mismatch" // it did not print what its baselines print
	Limit    Status = "limit"    // it reached a limit on instructions, memory or output
	Error    Status = "error"    // the simulator could not run it
)

// Run is the record of one program on one machine. It holds nothing of the host, so the same inputs give the same bytes.
type Run struct {
	Format     int      `json:"format"`
	Program    string   `json:"program"` // its base name
	Args       []string `json:"args,omitempty"`
	Seed       uint64   `json:"seed"`
	Status     Status   `json:"status"`
	Reason     string   `json:"reason,omitempty"` // why the status is not OK
	ExitStatus int      `json:"exit_status"`      // the guest's, or 128 + the signal that killed it

	// Measure covers the region of interest if Marked, and otherwise the whole run.
	Measure
	Marked bool `json:"marked"`
	// Regions are those that were asked for by name. Where there are any, a sweep reports them instead of Measure.
	Regions []Region `json:"regions,omitempty"`

	UnknownSyscalls []uint64        `json:"unknown_syscalls,omitempty"` // numbers answered with ENOSYS, ascending
	Warnings        []string        `json:"warnings,omitempty"`
	UnitsUsed       []string        `json:"units_used,omitempty"` // those that executed anything, inside a region or not
	Caveats         []string        `json:"caveats,omitempty"`    // what those units ask to have said beside the results
	Hardware        []Hardware      `json:"hardware,omitempty"`
	LeakCheck       *LeakCheck      `json:"leak_check,omitempty"` // at the first seed of an experiment that asks for it
	Machine         json.RawMessage `json:"machine,omitempty"`    // every resolved key, nested as in YAML
}

// Region is a named part of a run.
type Region struct {
	Name string `json:"name"`
	Measure
}

// Measure is all that was counted over one region. A region that is entered again is summed.
type Measure struct {
	Cycles       event.Cycles            `json:"cycles"`
	Time         event.Picoseconds       `json:"time_ps"`
	Instructions uint64                  `json:"instructions"`
	Entries      uint64                  `json:"entries"`                   // how often the region was entered
	CPIStack     map[string]event.Cycles `json:"cpi_stack"`                 // by cause, zeros included; it sums to Cycles
	Mix          map[string]uint64       `json:"instruction_mix,omitempty"` // by class, without zeros; it sums to Instructions
	Counters     map[string]uint64       `json:"counters,omitempty"`        // by dotted name, such as l1d.misses or units.keccak.rounds
	Offloads     map[string]Offload      `json:"offloads,omitempty"`        // by the offload's name
	Functions    []Function              `json:"functions,omitempty"`       // the most cycles first
	Lines        []Line                  `json:"lines,omitempty"`           // likewise, if the job asked for them

	// CyclesWarm and TimeWarm are with the caches and predictors as the same region has just left them.
	// They are zero unless the job asked for them.
	CyclesWarm event.Cycles      `json:"cycles_warm,omitempty"`
	TimeWarm   event.Picoseconds `json:"time_warm_ps,omitempty"`
	// FirstTouchCycles estimates how many of Cycles went on misses to lines that no cache had held before.
	FirstTouchCycles event.Cycles `json:"first_touch_cycles"`
	CodeBytes        uint64       `json:"code_bytes"` // the size of the functions that ran
	Calls            Calls        `json:"calls,omitzero"`
}

// Calls is the spread of a region's cycles over the times that it ran.
type Calls struct {
	Min    event.Cycles `json:"cycles_min"`
	Median event.Cycles `json:"cycles_median"` // of an even number, the lower of the middle two
	Max    event.Cycles `json:"cycles_max"`
}

// Offload is what a function that was priced as hardware cost.
type Offload struct {
	Calls  uint64       `json:"calls"`
	Cycles event.Cycles `json:"cycles"` // charged for all calls: computing, transfer and the operands' lines
}

// Function is one function's own share of a region, without that of its callees.
type Function struct {
	Name              string       `json:"name"`
	Cycles            event.Cycles `json:"cycles"`
	Instructions      uint64       `json:"instructions"`
	InstructionMisses uint64       `json:"l1i_misses"`
	DataMisses        uint64       `json:"l1d_misses"`
	MainStall         string       `json:"main_stall,omitempty"` // a cause in the CPI stack
}

// Line is the share of one line of source. Its Name is that of the function that it is written in, inlined or not.
type Line struct {
	Function
	File string `json:"file"`
	Line int    `json:"line"`
}

// Hardware is the area, delay and power that a machine states for a unit which the program used.
// They are inputs, never simulated. Zero is "not stated".
type Hardware struct {
	Unit            string            `json:"unit"`
	Area            float64           `json:"area,omitempty"`
	AreaUnit        string            `json:"area_unit,omitempty"` // such as um2 or slices
	Delay           event.Picoseconds `json:"delay_ps,omitempty"`  // of the critical path
	PowerMilliwatts float64           `json:"power_mw,omitempty"`
	Source          string            `json:"source,omitempty"`
	// MissesTiming says that Delay is longer than the machine gives the unit, so its cycles are too few.
	MissesTiming bool `json:"misses_timing,omitempty"`
}

// WriteJSON writes the record, indented, in the current format.
func (r *Run) WriteJSON(w io.Writer) error {
	record := *r
	record.Format = Format
	if record.CPIStack == nil {
		record.CPIStack = map[string]event.Cycles{}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(&record)
}

// ParseRun reads a record that WriteJSON wrote.
func ParseRun(data []byte) (*Run, error) {
	var run Run
	if err := json.Unmarshal(data, &run); err != nil {
		return nil, fmt.Errorf("not a run record: %w", err)
	}
	if run.Format != Format {
		return nil, fmt.Errorf("the run record has format %d, and this cyclesweep reads format %d", run.Format, Format)
	}
	return &run, nil
}
