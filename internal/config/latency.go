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
	if f.word != "" && strings.EqualFold(strings.TrimSpace(text), f.word) {
		return wordField(f.word)
	}
	if f.untyped {
		if _, whole := count.parseCanonical(text); whole {
			return Number(true)
		}
	}
	if f.scalar == cycles && strings.HasSuffix(strings.ToLower(strings.TrimSpace(text)), "s") {
		if _, err := duration.parse(text); err == nil {
			return latencyAsTime
		}
	}
	return f
}

func wordField(word string) *Field { return &Field{scalar: text{}, enum: []string{word}} }

// inCycles rounds a latency that is written as a time up to whole cycles of a machine's core.
func inCycles(f *Field, latency Value, machine *Node, path string) (Value, error) {
	if strings.HasPrefix(path, "units.") {
		return Value{}, errors.New("a unit may have several clocks, so its latencies are never times; write whole cycles")
	}
	clock, err := coreClock(machine)
	if err != nil {
		return Value{}, err
	}
	value, err := f.Parse(fmt.Sprint(int64(clock.Cycle(event.Picoseconds(latency.whole)))))
	if err != nil {
		return Value{}, fmt.Errorf("%s in cycles of %s: %w", latency.Text, machine.Get("core").Get("clock").Text, err)
	}
	return value, nil
}
