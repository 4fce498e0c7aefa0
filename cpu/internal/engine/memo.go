package engine

import "github.com/cyclesweep/cyclesweep/event"

// MaxSteps and maxStates bound the memo to some tens of MiB. When it is full it starts again. Only a test lowers it.
var MaxSteps = 1 << 20

const maxStates = 1 << 17

// step is one question and the answer that it had. The step for that answer follows it in the memo. Those for
// other answers, and for signals that came before it, hang off a chain through other. What the operands mean
// depends on the kind (answer.go), and for the kinds that are not questions it is:
//
//	begin:        other = the state's number
//	hear:         cycle, answer = the signals
//	doSleep:      extra, width = the instruction and the cause to charge; argument = cycles not yet paid for
//	fork:         answer, extra = the step whose chain it is in
//	interruption: as hear, with extra as in a fork. It has no signals if that step is a hear whose signals are late
//	end:          cycle, word, width = the cycles, words and instructions of the segment; answer = replays not yet
//	              paid for; extra = the next state's number; argument = the bill, over that state's first step
type step struct {
	kind       kind
	width      uint8
	otherWidth uint8
	signal     Signal
	word       int16 // counted from the segment's first
	cycle      int16 // likewise
	extra      int32
	other      uint32
	argument   uint64
	answer     uint64
}

// memo remembers what the pipeline did from each state that it has been in, as a tree of questions
// whose leaves lead to other states.
type memo struct {
	steps   []step // zero is no step
	states  []knownState
	numbers map[string]uint32
	bills   []charge // each after a line that holds its length
	unpaid  []uint32 // ends and sleeps that have been replayed since the last payment
}

type knownState struct {
	bytes string
	first uint32 // its first question; zero until it has been left once
}

func newMemo() memo {
	return memo{steps: make([]step, 1), numbers: map[string]uint32{}}
}

func (m *memo) full() bool { return len(m.steps) > MaxSteps || len(m.states) > maxStates }

func (m *memo) clear() {
	m.steps, m.states, m.bills = m.steps[:1], m.states[:0], m.bills[:0]
	clear(m.numbers)
}

// number returns the number of a state, new or not.
func (m *memo) number(state []byte) uint32 {
	number, known := m.numbers[string(state)]
	if !known {
		number = uint32(len(m.states))
		m.states = append(m.states, knownState{bytes: string(state)})
		m.numbers[m.states[number].bytes] = number
	}
	return number
}

// retrace returns the state that led to a step, and appends the answers on the way there, last first.
func (m *memo) retrace(question uint32, answers []knownAnswer) (uint32, []knownAnswer) {
	for i := question - 1; ; i-- {
		s := &m.steps[i]
		if s.kind == begin {
			return s.other, answers
		}
		known := knownAnswer{value: s.answer}
		if s.isSignals() {
			known.heardIn = s.cycle
		}
		answers = append(answers, known)
		if s.kind == fork || s.kind == interruption {
			i = uint32(s.extra)
		}
	}
}

func (s *step) isSignals() bool { return s.kind == hear || s.kind == interruption }

// findFork returns the fork for an answer to a question, or 0. It moves it to the front of the chain, which is
// long for a return or an indirect jump.
func (m *memo) findFork(question *step, answer uint64) uint32 {
	for link := &question.other; *link != 0 && m.steps[*link].kind == fork; link = &m.steps[*link].other {
		if i := *link; m.steps[i].answer == answer {
			*link = m.steps[i].other
			m.steps[i].other, question.other = question.other, i
			return i
		}
	}
	return 0
}

// afterSignals returns the step that follows when these signals come in a cycle up to that of step i, or 0.
func (m *memo) afterSignals(i uint32, cycle int16, signals Signals) uint32 {
	for ; i != 0; i = m.steps[i].other {
		if s := &m.steps[i]; s.cycle == cycle && s.answer == uint64(signals) && s.isSignals() {
			return i + 1
		}
	}
	return 0
}

// addTree starts a state's tree. Its steps follow with addSteps.
func (m *memo) addTree(state uint32) {
	m.steps = append(m.steps, step{kind: begin, other: state})
	m.states[state].first = uint32(len(m.steps))
}

// addFork starts the branch for a new answer at a step. Its steps follow with addSteps.
func (m *memo) addFork(question uint32, answer knownAnswer) {
	branch := step{kind: interruption, cycle: answer.heardIn, answer: answer.value, extra: int32(question)}
	if answer.heardIn == 0 {
		branch.kind, branch.cycle = fork, m.steps[question].cycle
	}
	// Forks stay ahead of interruptions, since they are looked for more often.
	last := question
	for next := m.steps[last].other; next != 0 && m.steps[next].kind < branch.kind; next = m.steps[next].other {
		last = next
	}
	branch.other, m.steps[last].other = m.steps[last].other, uint32(len(m.steps))
	m.steps = append(m.steps, branch)
}

// addSteps completes a tree or a fork with the rest of a segment, which leads to the given state.
func (m *memo) addSteps(t *tape, last step, state uint32) {
	last.extra, last.argument = int32(state), uint64(len(m.bills))<<32
	m.bills = append(append(reserve(m.bills, len(t.bill)+1), charge{inst: uint32(len(t.bill))}), t.bill...)
	m.steps = append(append(reserve(m.steps, len(t.steps)+2), t.steps...), last)
}

// link tells the end of a segment the first step of the next, if that has been recorded.
func (m *memo) link(last *step) { last.argument |= uint64(m.states[last.extra].first) }

// reserve makes room in a few big strides. Append's small ones would leave several times the memo as garbage.
func reserve[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, max(len(s)+n, min(8*cap(s), MaxSteps+MaxSteps/16), cap(s)+cap(s)/4)), s...)
}

func (m *memo) bill(last *step) []charge {
	bill := m.bills[last.argument>>32:]
	return bill[1:][:bill[0].inst]
}

// payAll adds the segments replayed so far to the instructions' accounts.
func (m *memo) payAll(p *program) {
	for _, i := range m.unpaid {
		if s := &m.steps[i]; s.kind == end {
			p.pay(m.bill(s), s.answer)
			s.answer = 0
		} else {
			p.site(p.byID[s.extra]).Cycles[s.width] += event.Cycles(s.argument)
			s.argument = 0
		}
	}
	m.unpaid = m.unpaid[:0]
}
