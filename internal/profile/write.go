package profile

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	pprof "github.com/google/pprof/profile"

	"github.com/cyclesweep/cyclesweep/internal/elffile"
)

// Write writes samples in pprof's format. Each has the label "cause", as in the CPI stack.
func (p *Profiler) Write(w io.Writer, samples Samples, program string, symbols elffile.Symbols) error {
	b := builder{symbols: symbols, locations: map[uint64]*pprof.Location{}, functions: map[uint64]*pprof.Function{}}
	b.DefaultSampleType = sampleTypes[cycles]
	b.Mapping = []*pprof.Mapping{{ID: 1, Limit: math.MaxUint64, File: program, HasFunctions: true}}
	for _, name := range sampleTypes {
		b.SampleType = append(b.SampleType, &pprof.ValueType{Type: name, Unit: "count"})
	}
	for _, key := range slices.SortedFunc(maps.Keys(samples), compareKeys) {
		values := samples[key]
		stack := []*pprof.Location{b.location(key.pc)}
		for c := key.context; c != 0; c = p.calls[c].caller {
			stack = append(stack, b.location(p.calls[c].pc))
		}
		b.Sample = append(b.Sample, &pprof.Sample{Location: stack, Value: values[:], Label: map[string][]string{"cause": {key.cause.String()}}})
	}
	return b.Profile.Write(w)
}

func compareKeys(a, b sampleKey) int {
	return cmp.Or(cmp.Compare(a.context, b.context), cmp.Compare(a.pc, b.pc), cmp.Compare(a.cause, b.cause))
}

// builder numbers a profile's locations and functions.
type builder struct {
	pprof.Profile
	symbols   elffile.Symbols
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
	if !ok {
		symbol = elffile.Symbol{Name: fmt.Sprintf("%#x", pc), Address: pc}
	}
	if b.functions[symbol.Address] == nil {
		f := &pprof.Function{ID: uint64(len(b.Function) + 1), Name: symbol.PlainName(), SystemName: symbol.Name}
		b.functions[symbol.Address], b.Function = f, append(b.Function, f)
	}
	return b.functions[symbol.Address]
}
