// Package gem5stats writes measurements as gem5's stats.txt, under gem5's names and in its units.
package gem5stats

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/results"
)

// defaultPrefixes are the names that gem5's own se.py gives the parts.
var defaultPrefixes = map[string]string{
	"core": "system.cpu", "l1i": "system.cpu.icache", "l1d": "system.cpu.dcache", "l2": "system.l2",
	"memory": "system.mem_ctrls", "other": "system",
}

// Machine is what the rows need besides a measurement.
type Machine struct {
	prefixes      map[string]string
	period        event.Picoseconds
	peakBandwidth float64 // of the DRAM, in bytes a second
}

// NewMachine takes the prefixes that replace the default ones, by part.
func NewMachine(prefixes map[string]string, corePeriod event.Picoseconds, peakBandwidth float64) (*Machine, error) {
	m := &Machine{prefixes: maps.Clone(defaultPrefixes), period: corePeriod, peakBandwidth: peakBandwidth}
	for _, part := range slices.Sorted(maps.Keys(prefixes)) {
		prefix := prefixes[part]
		if _, ok := defaultPrefixes[part]; !ok {
			return nil, fmt.Errorf("no part is named %q: choose from %s", part, strings.Join(slices.Sorted(maps.Keys(defaultPrefixes)), ", "))
		}
		if prefix == "" || strings.ContainsFunc(prefix, unicode.IsSpace) {
			return nil, fmt.Errorf("the prefix of %s must be one word, such as %s", part, defaultPrefixes[part])
		}
		m.prefixes[part] = prefix
	}
	return m, nil
}

// File is a stats.txt that is being written.
type File struct {
	machine *Machine
	output  *bufio.Writer
}

// NewFile starts a file.
func NewFile(output io.Writer, machine *Machine) *File {
	return &File{machine, bufio.NewWriter(output)}
}

// Dump appends the block of a window that ended at the given time.
func (f *File) Dump(m *results.Measure, end event.Picoseconds) {
	fmt.Fprint(f.output, "\n---------- Begin Simulation Statistics ----------\n")
	b := block{File: f, Measure: m}
	b.global(end)
	b.core()
	for _, cache := range []string{"l1d", "l1i", "l2"} {
		b.cache(cache)
	}
	b.memory()
	b.others()
	fmt.Fprint(f.output, "\n---------- End Simulation Statistics   ----------\n")
}

// Flush returns the first error in writing.
func (f *File) Flush() error { return f.output.Flush() }

// block writes the rows of one dump.
type block struct {
	*File
	*results.Measure
	prefix string // of the rows that follow
}

func (b *block) part(name string) { b.prefix = b.machine.prefixes[name] + "." }

const rowFormat = "%-40s %12s %10s %10s # %s (%s)\n"

func (b *block) text(name, value, description, unit string) {
	fmt.Fprintf(b.output, rowFormat, b.prefix+name, value, "", "", description, unit)
}

// share writes an element of a vector with its percentage of the total, and that of the elements so far.
func (b *block) share(name string, value, soFar, total uint64, description string) {
	percent := func(n uint64) string {
		if total == 0 {
			return ""
		}
		return fmt.Sprintf("%.2f%%", 100*float64(n)/float64(total))
	}
	fmt.Fprintf(b.output, rowFormat, b.prefix+name, strconv.FormatUint(value, 10), percent(value), percent(soFar), description, "Count")
}

func (b *block) whole(name string, value uint64, description, unit string) {
	b.text(name, strconv.FormatUint(value, 10), description, unit)
}

func (b *block) count(name string, value uint64, description string) {
	b.whole(name, value, description, "Count")
}

func (b *block) ratio(name string, above, below float64, description, unit string) {
	text := "nan"
	if value := above / below; below != 0 && value == math.Trunc(value) {
		text = strconv.FormatFloat(value, 'f', 0, 64)
	} else if below != 0 {
		text = strconv.FormatFloat(value, 'f', 6, 64)
	}
	b.text(name, text, description, unit)
}
