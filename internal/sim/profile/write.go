package profile

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	pprof "github.com/google/pprof/profile"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
)

// Write writes samples in pprof's format. Each has the label "cause", as in the CPI stack.
func (p *Profiler) Write(w io.Writer, samples Samples, program string, symbols elffile.Symbols) error {
	b := builder{symbols: symbols, locations: map[uint64]*pprof.Location{}, functions: map[uint64]*pprof.Function{}}
	b.Mapping = []*pprof.Mapping{{ID: 1, Limit: math.MaxUint64, File: program, HasFunctions: true}}
	for _, name := range []string{"instructions", "l1i_misses", "l1d_misses", "cycles"} { // pprof shows the last
		b.SampleType = append(b.SampleType, &pprof.ValueType{Type: name, Unit: "count"})
	}
	for cause := range b.labels {
		b.labels[cause] = map[string][]string{"cause": {cpu.Cause(cause).String()}}
	}
	var within context
	var callers []*pprof.Location
	for _, at := range slices.SortedFunc(maps.Keys(samples), compareLocations) {
		leaf := b.location(at.pc)
		if at.caller != within {
			within, callers = at.caller, callers[:0]
			for c := within; c != 0; c = p.calls[c].caller {
				callers = append(callers, b.location(p.calls[c].pc))
			}
		}
		b.addSamples(append([]*pprof.Location{leaf}, callers...), samples[at])
	}
	return b.Write(w)
}

func compareLocations(a, b *location) int {
	return cmp.Or(cmp.Compare(a.caller, b.caller), cmp.Compare(a.pc, b.pc))
}

// addSamples adds one for each cause that cost anything. Instructions and misses go with the base cause.
func (b *builder) addSamples(stack []*pprof.Location, sum *costs) {
	for cause := range cpu.Cause(cpu.Causes) {
		values := [4]int64{3: int64(sum.cycles[cause])}
		if cause == cpu.Base {
			values[0], values[1], values[2] = int64(sum.instructions), int64(sum.fetchMisses), int64(sum.dataMisses)
		}
		if values != [4]int64{} {
			b.Sample = append(b.Sample, &pprof.Sample{Location: stack, Value: slices.Clone(values[:]), Label: b.labels[cause]})
		}
	}
}

// builder numbers a profile's locations and functions.
type builder struct {
	pprof.Profile
	symbols   elffile.Symbols
	labels    [cpu.Causes]map[string][]string
	locations map[uint64]*pprof.Location
	functions map[uint64]*pprof.Function
}

func (b *builder) location(pc uint64) *pprof.Location {
	if b.locations[pc] == nil {
		l := &pprof.Location{ID: uint64(len(b.Location) + 1), Mapping: b.Mapping[0], Address: pc, Line: []pprof.Line{{Function: b.function(pc)}}}
		b.locations[pc], b.Location = l, append(b.Location, l)
	}
	return b.locations[pc]
}

// function names code that has no symbol by its address.
func (b *builder) function(pc uint64) *pprof.Function {
	symbol, ok := b.symbols.At(pc)
	if pc == FastForwarded.Address {
		symbol = FastForwarded
	} else if !ok {
		symbol = elffile.Symbol{Name: fmt.Sprintf("%#x", pc), Address: pc}
	}
	if b.functions[symbol.Address] == nil {
		f := &pprof.Function{ID: uint64(len(b.Function) + 1), Name: symbol.PlainName(), SystemName: symbol.Name}
		b.functions[symbol.Address], b.Function = f, append(b.Function, f)
	}
	return b.functions[symbol.Address]
}
