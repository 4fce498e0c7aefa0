package traffic

import (
	"fmt"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Flags describe traffic as a user typed it. Duration and Range may be empty.
type Flags struct {
	Pattern, Reads, Period, Duration, Range string
}

// flagKeys has the flags read as the keys of a machine are, with the same units and messages.
type flagKeys struct {
	Pattern  Pattern           `yaml:"pattern" enum:"linear,random" help:"The order of addresses."`
	Reads    int               `yaml:"reads" min:"0" max:"100" help:"The percentage of reads."`
	Period   event.Picoseconds `yaml:"period" min:"1ps" max:"3600s" help:"The time between requests."`
	Duration event.Picoseconds `yaml:"duration" min:"1ns" max:"3600s" help:"The time to run for."`
	Range    isa.Bytes         `yaml:"range" min:"64B" max:"256GiB" help:"The span of addresses."`
}

// Parse checks the flags against a memory of the given capacity, and returns the load and how long to run it.
func (f Flags) Parse(capacity isa.Bytes, replaying bool) (load Load, duration event.Picoseconds, err error) {
	parse := func(name, text string) config.Value {
		field, problem := config.For[flagKeys]().Lookup(name)
		var value config.Value
		if problem == nil {
			value, problem = field.Parse(text)
		}
		if problem != nil && err == nil {
			err = fmt.Errorf("--%s: %w", name, problem)
		}
		return value
	}
	load = Load{
		Pattern:     Pattern(parse("pattern", f.Pattern).Text),
		ReadPercent: int(parse("reads", strings.TrimSuffix(f.Reads, "%")).Number),
		Period:      event.Picoseconds(parse("period", f.Period).Number),
		Range:       min(DefaultRange, capacity),
	}
	if f.Range != "" {
		load.Range = isa.Bytes(parse("range", f.Range).Number)
	}
	switch duration = referenceDuration; {
	case f.Duration != "":
		duration = event.Picoseconds(parse("duration", f.Duration).Number)
	case replaying:
		duration = event.Never
	}
	switch {
	case err != nil:
	case load.Range > capacity || load.Range%RequestBytes != 0:
		err = fmt.Errorf("--range: %s must be a multiple of %d bytes, and no more than memory.size", f.Range, RequestBytes)
	case !replaying && load.Period >= duration:
		err = fmt.Errorf("--period: the first request comes after %s, when the run is over: make --duration longer", f.Period)
	}
	return load, duration, err
}
