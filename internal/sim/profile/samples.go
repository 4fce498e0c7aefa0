package profile

import (
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/event"
)

// Samples are costs, by call stack.
type Samples map[*location]*costs

// location is an instruction within a chain of calls. There is one for each that has been met.
type location struct {
	call
	step
	site  *siteState // of its pc, once it has committed
	costs *costs     // since the last Take, if there are any
}

// step is what it takes to find the location after one.
type step struct {
	version          uint32       // of the code that the rest describes
	traced, branches bool         // it leaves a word in the trace, which may be the next pc
	earlierWords     uint8        // that its steps leave before that
	onward           uint64       // the next pc, if it does not
	next             [2]*location // what followed it lately, which spares most instructions a look-up
}

type costs struct {
	cycles                                [cpu.Causes]event.Cycles
	instructions, fetchMisses, dataMisses uint64
}

// Add adds other samples to these. Either may be nil.
func (s *Samples) Add(other Samples) {
	if *s == nil && len(other) > 0 {
		*s = make(Samples, len(other))
	}
	for at, more := range other {
		sum := (*s)[at]
		if sum == nil {
			sum = new(costs)
			(*s)[at] = sum
		}
		for cause, n := range more.cycles {
			sum.cycles[cause] += n
		}
		sum.instructions += more.instructions
		sum.fetchMisses += more.fetchMisses
		sum.dataMisses += more.dataMisses
	}
}
