package engine

// maxSteps and maxStates bound the memo to some tens of MiB. When it is full it starts again.
const (
	maxSteps  = 1 << 20
	maxStates = 1 << 17
)

// step is one question and the answer that it had. The step for that answer follows it in the memo; those for
// other answers hang off a chain of forks. What the operands mean depends on the kind (answer.go), and for
// the three kinds that are not questions it is:
//
//	begin: other = the state's number
//	fork:  answer, other = the next fork, extra = the question's step
//	end:   cycle, word, width = the cycles, words and instructions of the segment; answer = replays not yet paid
//	       for; argument = the bill; extra = the next state's number, other = its first question once linked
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
	bills   []charge
	unpaid  []uint32 // ends that have been replayed since the last payment
}

type knownState struct {
	bytes string
	first uint32 // its first question; zero until it has been left once
}

func newMemo() memo {
	return memo{steps: make([]step, 1), numbers: map[string]uint32{}}
}

func (m *memo) full() bool { return len(m.steps) > maxSteps || len(m.states) > maxStates }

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

// retrace returns the state that led to a question, and appends the answers on the way there, last first.
func (m *memo) retrace(question uint32, answers []uint64) (uint32, []uint64) {
	for i := question - 1; ; i-- {
		s := &m.steps[i]
		if s.kind == begin {
			return s.other, answers
		}
		answers = append(answers, s.answer)
		if s.kind == fork {
			i = uint32(s.extra)
		}
	}
}

// addTree starts a state's tree. Its steps follow with addSteps.
func (m *memo) addTree(state uint32) {
	m.steps = append(m.steps, step{kind: begin, other: state})
	m.states[state].first = uint32(len(m.steps))
}

// addFork starts the branch for a new answer to a question. Its steps follow with addSteps.
func (m *memo) addFork(question uint32, answer uint64) {
	last := question
	for m.steps[last].other != 0 {
		last = m.steps[last].other
	}
	m.steps[last].other = uint32(len(m.steps))
	m.steps = append(m.steps, step{kind: fork, answer: answer, extra: int32(question)})
}

// addSteps completes a tree or a fork with the rest of a segment.
func (m *memo) addSteps(t *tape, last step) {
	last.argument = uint64(len(m.bills))<<32 | uint64(len(t.bill))
	m.bills = append(reserve(m.bills, len(t.bill)), t.bill...)
	m.steps = append(append(reserve(m.steps, len(t.steps)+2), t.steps...), last)
}

// reserve makes room in a few big strides. Append's small ones would leave several times the memo as garbage.
func reserve[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return append(make([]T, 0, max(len(s)+n, min(8*cap(s), maxSteps+maxSteps/16), cap(s)+cap(s)/4)), s...)
}

func (m *memo) bill(last *step) []charge { return m.bills[last.argument>>32:][:uint32(last.argument)] }

// payAll adds the segments replayed so far to the instructions' accounts.
func (m *memo) payAll(p *program) {
	for _, i := range m.unpaid {
		s := &m.steps[i]
		p.pay(m.bill(s), s.answer)
		s.answer = 0
	}
	m.unpaid = m.unpaid[:0]
}
