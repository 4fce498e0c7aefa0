package engine

import (
	"math"
	"unsafe"

	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
)

// MaxSteps bounds the memo, to about 140 MiB with the rest in proportion. Only a test lowers it.
var MaxSteps = 2 << 20

const (
	lanesPerStep  = 11
	stepsPerState = 8
	stepsPerRun   = 5
)

// step is a question and the answer that it had. The step for that answer follows it in the memo.
type step struct {
	kind     kind
	entry    bool   // native code starts here
	cycle    int16  // counted from the start of the segment
	other    uint32 // the next in a chain of alternatives, or 0
	answer   uint64
	operands operands
}

// kind is one of the engine's own, below, or the number of a Question.
type kind uint8

const (
	endStep    kind = iota // of a segment. Its operands are a segmentEnd
	valueStep              // World.Value
	signalStep             // its answer is the signals of its cycle
	fetchStep              // these three are a Lookup each
	readStep
	writeStep

	// A run of steps starts with one of these, whose operands are a runStart.
	rootStep     // of a state's tree
	otherAnswer  // to its parent's question
	otherSignals // that came before its parent, in its own cycle. None, if the parent's own signals are late

	firstQuestion
)

type runStart struct {
	state  uint32 // at the root of the tree
	parent uint32 // the step in whose chain it is
}

type segmentEnd struct {
	next                uint32 // the first question of the state that follows, or 0 if that is not known here yet
	replays             uint32 // not yet charged to the instructions' accounts
	outcome             uint32
	words, instructions uint8
	visits              uint16 // by Go, towards compiling the way here
}

// outcome is what a replay seldom needs to know of a segment's end.
type outcome struct {
	state              uint32
	firstCost, endCost uint32
	heat               uint32 // its replays, halved at each eviction
}

// memo remembers what the pipeline did from each state that it has been in, as a tree of steps whose leaves
// lead to other states.
type memo struct {
	steps []step // zero is no step
	stateTable
	outcomes  []outcome
	costs     []cost
	uncharged []uint32 // the ends that have replays
	eviction  eviction
}

func newMemo() memo { return memo{steps: make([]step, 1)} }

func (m *memo) full() bool { return m.fuller(1, 1) }

// fuller reports whether any part has used more than a fraction of its room.
func (m *memo) fuller(numerator, denominator int) bool {
	return max(len(m.steps), len(m.costs), len(m.packed)/lanesPerStep, len(m.states)*stepsPerState, len(m.outcomes)*stepsPerRun) >
		MaxSteps*numerator/denominator
}

func (m *memo) size() isa.Bytes {
	return sizeOf(m.steps) + sizeOf(m.costs) + sizeOf(m.outcomes) + sizeOf(m.states) + sizeOf(m.packed) + sizeOf(m.slots)
}

func sizeOf[T any](s []T) isa.Bytes { return isa.Bytes(uintptr(cap(s)) * unsafe.Sizeof(s[0])) }

func (m *memo) clear() {
	m.steps, m.outcomes, m.costs = m.steps[:1], m.outcomes[:0], m.costs[:0]
	m.stateTable = stateTable{m.states[:0], m.packed[:0], m.slots[:0]}
}

// retrace returns the state that led to a step, and appends the answers on the way there, last first.
func (m *memo) retrace(question uint32, answers []knownAnswer) (uint32, []knownAnswer) {
	for i := question - 1; ; i-- {
		s := &m.steps[i]
		if s.kind == rootStep {
			return as[runStart](&s.operands).state, answers
		}
		known := knownAnswer{value: s.answer}
		if s.holdsSignals() {
			known.signalCycle = s.cycle
		}
		answers = append(answers, known)
		if s.kind == otherAnswer || s.kind == otherSignals {
			i = as[runStart](&s.operands).parent
		}
	}
}

// following returns the next step in the memo. Every run stops at an endStep, which needs none.
func (s *step) following() *step { return (*step)(unsafe.Add(unsafe.Pointer(s), unsafe.Sizeof(*s))) }

func (m *memo) index(s *step) uint32 {
	return uint32((uintptr(unsafe.Pointer(s)) - uintptr(unsafe.Pointer(&m.steps[0]))) / unsafe.Sizeof(*s))
}

func (s *step) holdsSignals() bool { return s.kind == signalStep || s.kind == otherSignals }

// findAnswer returns the alternative for an answer to a question, or 0. It moves it to the front of the chain,
// which is long for a return or an indirect jump.
func (m *memo) findAnswer(question *step, answer uint64) uint32 {
	for link := &question.other; *link != 0 && m.steps[*link].kind == otherAnswer; link = &m.steps[*link].other {
		if i := *link; m.steps[i].answer == answer {
			*link = m.steps[i].other
			m.steps[i].other, question.other = question.other, i
			return i
		}
	}
	return 0
}

// findSignals returns the step that holds these signals, in a cycle up to that of step i, or 0.
func (m *memo) findSignals(i uint32, signals knownAnswer) uint32 {
	for ; i != 0; i = m.steps[i].other {
		if s := &m.steps[i]; s.cycle == signals.signalCycle && s.answer == signals.value && s.holdsSignals() {
			break
		}
	}
	return i
}

// addRoot starts a state's tree. Its steps follow with addSteps.
func (m *memo) addRoot(state uint32) {
	root := step{kind: rootStep}
	as[runStart](&root.operands).state = state
	m.steps = append(m.steps, root)
	m.states[state].first = uint32(len(m.steps))
}

// addAlternative starts the run for a new answer at a step. Its steps follow with addSteps.
func (m *memo) addAlternative(question uint32, answer knownAnswer) {
	start := step{kind: otherSignals, cycle: answer.signalCycle, answer: answer.value}
	if answer.signalCycle == 0 {
		start.kind, start.cycle = otherAnswer, m.steps[question].cycle
	}
	m.link(question, start)
}

func (m *memo) link(question uint32, start step) {
	as[runStart](&start.operands).parent = question
	// Answers stay ahead of signals, since they are looked for more often.
	last := question
	for next := m.steps[last].other; next != 0 && m.steps[next].kind < start.kind; next = m.steps[next].other {
		last = next
	}
	start.other, m.steps[last].other = m.steps[last].other, uint32(len(m.steps))
	m.steps = append(m.steps, start)
}

// addSteps completes a run with the rest of a segment, which leads to the given state.
func (m *memo) addSteps(s *segment, cycles int16, words Word, state uint32) {
	last := step{kind: endStep, cycle: cycles}
	*as[segmentEnd](&last.operands) = segmentEnd{outcome: uint32(len(m.outcomes)), words: uint8(words), instructions: uint8(s.issued)}
	m.outcomes = append(reserve(m.outcomes, 1, MaxSteps/stepsPerRun), outcome{state, uint32(len(m.costs)), uint32(len(m.costs) + len(s.costs)), 0})
	m.costs = append(reserve(m.costs, len(s.costs), MaxSteps), s.costs...)
	m.steps = append(append(reserve(m.steps, len(s.steps)+2, MaxSteps), s.steps...), last)
}

// reserve makes room for n more, in a table that will hardly pass a limit. Append's strides are too small.
func reserve[T any](s []T, n, limit int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	room := 4 * (len(s) + n)
	if room > limit/2 {
		room = max(limit, len(s)+n) + limit/64
	}
	return native.Grow(s, room)
}

// extend lengthens a table with zeros.
func extend[T any](s []T, n, limit int) []T {
	s = reserve(s, n, limit)[:len(s)+n]
	clear(s[len(s)-n:])
	return s
}

func (m *memo) costsOf(end *segmentEnd) []cost {
	o := &m.outcomes[end.outcome]
	return m.costs[o.firstCost:o.endCost]
}

// chargeReplays adds the segments replayed so far to the instructions' accounts.
func (m *memo) chargeReplays(p *program) {
	for _, i := range m.uncharged {
		end := as[segmentEnd](&m.steps[i].operands)
		p.charge(m.costsOf(end), uint64(end.replays))
		o := &m.outcomes[end.outcome]
		o.heat, end.replays = uint32(min(uint64(o.heat)+uint64(end.replays), math.MaxUint32)), 0
	}
	m.uncharged = m.uncharged[:0]
}
