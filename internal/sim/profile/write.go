package profile

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/internal/formats/pprof"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
)

// Write writes samples in pprof's format. Each has the label "cause", as in the CPI stack.
func (p *Profiler) Write(out io.Writer, samples *Samples, name string, program *elffile.File) error {
	w, written := pprof.NewWriter(out, name, "instructions", "l1i_misses", "l1d_misses", "cycles"), map[uint64]pprof.Location{}
	locate := func(pc uint64) pprof.Location {
		if written[pc] == 0 {
			written[pc] = w.Location(pc, framesOf(program, pc))
		}
		return written[pc]
	}
	var within context
	stack := make([]pprof.Location, 1)
	for _, at := range p.inOrder(samples) {
		l := p.locations.get(at)
		if l.caller != within {
			within, stack = l.caller, stack[:1]
			for c := within; c != 0; c = p.calls[c].caller {
				switch pc := p.calls[c].pc; {
				case pc > cutShort:
					stack = append(stack, locate(cutShort), locate(pc-cutShort))
				default:
					stack = append(stack, locate(pc))
				}
			}
		}
		stack[0] = locate(l.pc)
		amounts := samples.of(at)
		for cause := range cpu.Cause(cpu.Causes) {
			counts := [4]uint64{3: amounts[cause]}
			if cause == cpu.Base { // which takes what has no cause
				copy(counts[:], amounts[instructions:])
			}
			if counts != [4]uint64{} {
				w.Sample(stack, counts[:], "cause", cause.String())
			}
		}
	}
	return w.Close()
}

// inOrder returns the locations that have samples, in an order that does not depend on when each was first met.
func (p *Profiler) inOrder(samples *Samples) []place {
	places := make([]place, 0, samples.first.length)
	for at := range place(samples.first.length) {
		if *samples.first.at(int32(at)) != 0 {
			places = append(places, at)
		}
	}
	slices.SortFunc(places, func(i, j place) int {
		a, b := p.locations.get(i), p.locations.get(j)
		return cmp.Or(cmp.Compare(a.caller, b.caller), cmp.Compare(a.pc, b.pc))
	})
	return places
}

// framesOf names code that has no symbol by its address.
func framesOf(program *elffile.File, pc uint64) (frames []pprof.Frame) {
	switch pc {
	case FastForwarded.Address:
		return []pprof.Frame{{Function: FastForwarded.Name}}
	case cutShort:
		return []pprof.Frame{{Function: "(rare calls)"}}
	}
	for _, frame := range program.Frames(pc) {
		frames = append(frames, pprof.Frame{Function: frame.Function, Symbol: frame.Function, File: frame.File, Line: frame.Line})
	}
	if len(frames) == 0 {
		return []pprof.Frame{{Function: fmt.Sprintf("%#x", pc)}}
	}
	if symbol, ok := program.Symbols.At(pc); ok {
		frames[len(frames)-1].Symbol = symbol.Name
	}
	return frames
}
