package engine

import (
	"math"
	"math/bits"
)

// In big code half the segments are never replayed at all. So a full memo keeps those that have been replayed most,
// with the steps that lead to them, and drops the rest. The unit is a run: the steps from a runStart to an end.

const gone = math.MaxUint32 // in place of a new number

// eviction keeps its tables from one to the next. The collector seldom runs in a heap that holds a full memo.
type eviction struct {
	starts, back, numbers []uint32
	kept                  []bool
}

// zeros returns a table of so many.
func zeros[T any](table *[]T, n int) []T {
	*table = extend((*table)[:0], n, MaxSteps/stepsPerRun)
	return *table
}

// evict makes room. It changes the numbers of steps and states, and all replays must have been charged.
func (m *memo) evict() {
	starts, kept := m.chooseRuns()
	numbers := zeros(&m.eviction.numbers, len(m.states))
	for i := range numbers {
		numbers[i] = gone
	}
	for run, o := range m.outcomes {
		if !kept[run] {
			continue
		}
		numbers[o.state] = 0
		if start := &m.steps[starts[run]]; start.kind == rootStep {
			numbers[as[runStart](&start.operands).state] = 0
		}
	}
	next := uint32(0)
	for i := range numbers {
		if numbers[i] != gone {
			numbers[i], next = next, next+1
		}
	}
	m.keep(numbers)
	m.moveRuns(starts, kept, numbers)
	if m.fuller(7, 8) { // so that the next is a long way off
		m.clear()
	}
}

// chooseRuns returns where each run starts, and one more, and which to keep. A run has the number of its outcome.
func (m *memo) chooseRuns() (starts []uint32, kept []bool) {
	starts = zeros(&m.eviction.starts, len(m.outcomes)+1)[:1]
	starts[0] = 1
	var stepsByHeat [33]int
	for i := 1; i < len(m.steps); i++ {
		if m.steps[i].kind == endStep {
			run := len(starts) - 1
			stepsByHeat[bits.Len32(m.outcomes[run].heat)] += i + 1 - int(starts[run])
			starts = append(starts, uint32(i+1))
		}
	}
	coldest := len(stepsByHeat)
	for room := len(m.steps) * 3 / 5; coldest > 1 && stepsByHeat[coldest-1] <= room; coldest-- {
		room -= stepsByHeat[coldest-1]
	}
	kept = zeros(&m.eviction.kept, len(m.outcomes))
	for run := len(kept) - 1; run >= 0; run-- { // a run comes after the one that it branches from
		kept[run] = kept[run] || bits.Len32(m.outcomes[run].heat) >= coldest
		if start := &m.steps[starts[run]]; kept[run] && start.kind != rootStep {
			kept[m.runOf(as[runStart](&start.operands).parent)] = true
		}
	}
	return starts, kept
}

func (m *memo) runOf(i uint32) uint32 {
	for m.steps[i].kind != endStep {
		i++
	}
	return as[segmentEnd](&m.steps[i].operands).outcome
}

// moveRuns closes the gaps, and builds the trees and the links between them again.
func (m *memo) moveRuns(starts []uint32, kept []bool, stateNumbers []uint32) {
	for run := range kept { // while each run is still where runOf looks for it
		if start := &m.steps[starts[run]]; kept[run] && start.kind != rootStep {
			start.other = m.runOf(as[runStart](&start.operands).parent)
		}
	}
	steps, outcomes, costs := m.steps, m.outcomes, m.costs
	m.steps, m.outcomes, m.costs = steps[:1], outcomes[:0], costs[:0]
	back := zeros(&m.eviction.back, len(kept)) // how far each run has moved
	for run, o := range outcomes {
		if !kept[run] {
			continue
		}
		start, body := steps[starts[run]], steps[starts[run]+1:starts[run+1]]
		back[run] = starts[run] - uint32(len(m.steps))
		if was := as[runStart](&start.operands); start.kind == rootStep {
			m.addRoot(stateNumbers[was.state])
		} else {
			m.link(was.parent-back[start.other], start)
		}
		for _, s := range body {
			s.other = 0
			m.steps = append(m.steps, s)
		}
		as[segmentEnd](&m.steps[len(m.steps)-1].operands).outcome = uint32(len(m.outcomes))
		first := uint32(len(m.costs))
		m.costs = append(m.costs, costs[o.firstCost:o.endCost]...)
		m.outcomes = append(m.outcomes, outcome{stateNumbers[o.state], first, uint32(len(m.costs)), o.heat / 2})
	}
	for i := 1; i < len(m.steps); i++ {
		if s := &m.steps[i]; s.kind == endStep {
			end := as[segmentEnd](&s.operands)
			end.next = m.states[m.outcomes[end.outcome].state].first
		}
	}
}
