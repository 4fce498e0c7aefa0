package report

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/results"
)

// The shapes of sweep that a report has to suit.

var (
	roundLatency = latencies("units.keccak.round.latency", 1, 2, 4, 8, 16, 32, 64)
	presets      = words("machine", "minor", "cva6")
	software     = []baseline{{"sha3-reference", 0, always(900_000, 1_200_000)}, {"sha3-optimized", 0, always(30_000, 42_000)}}
)

// weighted costs 1,000 cycles, and so many more for each unit of each axis. A word counts as its length.
func weighted(noise float64, weights ...float64) model {
	return func(at []Value, seed uint64) *results.Run {
		cycles := 1000.0
		for i, weight := range weights {
			if at[i].Numeric {
				cycles += weight * at[i].Number
			} else {
				cycles += weight * float64(len(at[i].Text))
			}
		}
		return took(cycles*(1+noise*float64(seed*seed%7)), 1500)
	}
}

func oneAxis() *Sweep {
	return fixture{[]Axis{roundLatency}, 5, weighted(0, 720), software}.sweep()
}

func withPresets() *Sweep {
	s := fixture{[]Axis{presets, roundLatency}, 5, weighted(0.08, 400, 720), software}.sweep()
	s.Description = "What a Keccak round instruction buys, against its latency."
	s.Published = []Published{{Label: "over optimised software", Speedup: 8.02, Source: "a paper", Baseline: "sha3-optimized"}}
	probe := func(n, speedup float64) *Probe { return &Probe{Value: latencies("", n).Values[0], Speedup: speedup} }
	s.Searches = []Search{
		{Key: roundLatency.Key, Unit: "cycles", Where: "machine=minor", Baseline: "sha3-optimized", Target: 1, Reached: probe(37, 1.0004), Missed: probe(38, 0.988)},
		{Key: roundLatency.Key, Unit: "cycles", Where: "machine=cva6", Baseline: "sha3-optimized", Target: 1, Missed: probe(1, 0.9)},
	}
	return s
}

func fourAxes() *Sweep {
	inputs := words("vars.algorithm", "sha3-224", "sha3-256", "shake128-long")
	inputs.Workloads = true
	axes := []Axis{presets, inputs, roundLatency, latencies("units.keccak.transfer.latency", 0, 1, 2, 4, 8, 16)}
	return fixture{axes, 2, weighted(0.001, 100, 200, 720, 500), software}.sweep()
}

func categorical() *Sweep {
	return fixture{[]Axis{presets, words("units.aeskey.schedule", "standard", "pipelined", "fork")}, 4, weighted(0.03, 900, 2000), software[1:]}.sweep()
}

func noAxis() *Sweep { return fixture{nil, 3, weighted(0.01), software}.sweep() }

func noBaseline() *Sweep {
	return fixture{[]Axis{latencies("memory.latency", 10, 20, 30, 40, 50), latencies("core.width", 1, 2)}, 3, weighted(0.01, 7000, -20000), nil}.sweep()
}

func inRegions(m model) model {
	return func(at []Value, seed uint64) *results.Run {
		run := m(at, seed)
		run.Regions = []results.Region{{Name: "keygen", Measure: run.Measure}, {Name: "sign", Measure: took(float64(run.Cycles)+9000, 8000).Measure}}
		return run
	}
}

func severalRegions() *Sweep {
	s := fixture{[]Axis{roundLatency}, 2, inRegions(weighted(0, 720)), []baseline{{"software", 0, inRegions(always(30_000, 42_000))}}}.sweep()
	s.Regions = []string{"keygen", "sign"}
	return s
}

// withFailures faults at latency 4, fails for seed 2 at latency 8, and has not run latency 64.
func withFailures() *Sweep {
	workload := func(at []Value, seed uint64) *results.Run {
		run := weighted(0.01, 720)(at, seed)
		switch latency := at[0].Number; {
		case latency == 4:
			run.Status, run.Reason = results.Fault, "illegal instruction at 0x10078"
		case latency == 8 && seed == 2:
			run = took(1, 1)
			run.Status, run.Reason = results.Mismatch, "its output differs"
		case latency == 64:
			return nil
		}
		return run
	}
	return fixture{[]Axis{roundLatency}, 3, workload, software[1:]}.sweep()
}

// offloaded spends 10,000 cycles outside its 100 offloaded calls, against a baseline of 40,000.
func offloaded() *Sweep {
	workload := func(at []Value, _ uint64) *results.Run {
		run := took(10_000+100*at[0].Number, 9000)
		run.Offloads = map[string]results.Offload{"permutation": {Calls: 100, Cycles: event.Cycles(100 * at[0].Number)}}
		return run
	}
	return fixture{[]Axis{latencies("offload.permutation.latency", 1, 10, 100, 1000)}, 1, workload, []baseline{{"no offload", 0, always(40_000, 39_000)}}}.sweep()
}

// withHardware has four designs, of which the third is both larger and slower than the second.
func withHardware() *Sweep {
	designs := map[float64]struct{ area, cycles float64 }{1: {100, 8000}, 2: {200, 4000}, 3: {300, 5000}, 4: {400, 2000}}
	workload := func(at []Value, _ uint64) *results.Run {
		d := designs[at[0].Number]
		run := took(d.cycles, 1500)
		run.Hardware = []results.Hardware{{Unit: "ntt", Area: d.area, AreaUnit: "um2", Delay: 1500, PowerMilliwatts: 2.5, Source: "Table 1"}}
		run.Counters["units.ntt.busy_ps"] = uint64(run.Time / 2)
		return run
	}
	return fixture{[]Axis{latencies("units.ntt.lanes", 1, 2, 3, 4)}, 1, workload, software[1:]}.sweep()
}

// cold makes a third of a model's cycles first-touch misses, and says what they are warm if it is asked to.
func cold(m model, warm bool) model {
	return func(at []Value, seed uint64) *results.Run {
		run := m(at, seed)
		run.FirstTouchCycles, run.CodeBytes = run.Cycles/3, run.Instructions/10
		if warm {
			run.CyclesWarm = run.Cycles - 1000
			run.TimeWarm = event.Picoseconds(run.CyclesWarm) * event.Nanosecond
		}
		return run
	}
}

// coldAndWarm takes 1,000 + 500 × latency cycles cold, against 31,000. Both take 1,000 fewer warm.
func coldAndWarm(warm bool) *Sweep {
	baselines := []baseline{{"plain", 0, cold(always(31_000, 42_000), warm)}}
	return fixture{[]Axis{latencies("units.mine.latency", 1, 2, 4)}, 1, cold(weighted(0, 500), warm), baselines}.sweep()
}

// withLateHardware is withHardware, but its largest and fastest design does not meet timing.
func withLateHardware() *Sweep {
	s := withHardware()
	load := s.Load
	s.Load = func(i int) (*results.Run, error) {
		run, err := load(i)
		if len(run.Hardware) > 0 {
			run.UnitsUsed, run.Hardware[0].MissesTiming = []string{"ntt"}, run.Hardware[0].Area == 400
		}
		return run, err
	}
	return s
}

var hostileNames = []string{"<script>", "=1+1", "a,b", "50%_x", "$(id)", `"><img src=x onerror=alert(1)>`, "a|b`c\\d\n*e*\x1b[2J", "θ→π 漢😀"}

func hostile() *Sweep {
	var baselines []baseline
	for i, name := range hostileNames {
		baselines = append(baselines, baseline{name, 0, always(float64(10_000*(i+1)), 42_000)})
	}
	s := fixture{[]Axis{words("vars.<b>", hostileNames...), latencies("=key", 1, 2)}, 1, weighted(0, 50, 720), baselines}.sweep()
	s.Name, s.Description, s.Notes, s.Command = "</title><script>alert(1)</script>", "- # [link](x)", hostileNames, hostileNames
	return s
}

func large(side int) *Sweep {
	return fixture{[]Axis{latencies("units.keccak.round.latency", upTo(100)...), latencies("units.keccak.transfer.latency", upTo(side)...)},
		1, weighted(0, 720, 90), software}.sweep()
}

func allFailed() *Sweep {
	broken := func([]Value, uint64) *results.Run {
		return &results.Run{Status: results.Error, Reason: "not an ELF file"}
	}
	return fixture{[]Axis{roundLatency}, 1, broken, software}.sweep()
}

func nothingRun() *Sweep {
	absent := func([]Value, uint64) *results.Run { return nil }
	return fixture{[]Axis{presets, roundLatency}, 2, absent, []baseline{{"software", 1, absent}}}.sweep()
}

func shapes() map[string]*Sweep {
	return map[string]*Sweep{
		"one axis": oneAxis(), "presets": withPresets(), "four axes": fourAxes(), "categorical": categorical(), "no axis": noAxis(),
		"no baseline": noBaseline(), "regions": severalRegions(), "failures": withFailures(), "offload": offloaded(),
		"hardware": withHardware(), "hostile": hostile(), "large": large(12), "all failed": allFailed(), "nothing run": nothingRun(),
		"cold and warm": coldAndWarm(true), "late": withLateHardware(),
	}
}
