package config

import (
	"errors"
	"fmt"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
)

// latencyAsTime reads a count of cycles that is written as a time, such as 50ns.
var latencyAsTime = &Field{scalar: duration, min: new(duration.value(1)), max: new(duration.value(1e12))}

// Reading returns the key as it reads a value: a latency reads as a time if that is how it is written.
func (f *Field) Reading(text string) *Field {
	if f.scalar == cycles && strings.HasSuffix(strings.ToLower(strings.TrimSpace(text)), "s") {
		if _, err := duration.parse(text); err == nil {
			return latencyAsTime
		}
	}
	return f
}

// inCycles rounds a latency that is written as a time up to whole cycles of a machine's core.
func inCycles(f *Field, latency Value, machine *Node, path string) (Value, error) {
	if strings.HasPrefix(path, "units.") {
		return Value{}, errors.New("a unit may have several clocks, so its latencies are never times; write whole cycles")
	}
	clock := machine.Get("core").Get("clock")
	if clock == nil {
		return Value{}, errors.New("a time needs core.clock; give that too")
	}
	hertz, err := frequency.parse(clock.Text)
	if err != nil {
		return Value{}, err
	}
	value, err := f.Parse(fmt.Sprint(int64(event.Hertz(hertz.whole).Clock().Cycle(event.Picoseconds(latency.whole)))))
	if err != nil {
		return Value{}, fmt.Errorf("%s in cycles of %s: %w", latency.Text, clock.Text, err)
	}
	return value, nil
}
