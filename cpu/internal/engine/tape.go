package engine

import "github.com/cyclesweep/cyclesweep/event"

// A segment ends at a landmark in the program, so that different histories meet in the same states.
// It also ends before it has issued segmentInstructions or run segmentCycles.
const (
	landmarkBytes       = 128
	segmentInstructions = 80
	segmentCycles       = 256
	// maxIssue is the most instructions that any pipeline issues in a cycle.
	maxIssue = 2
)

// charge is one line of a segment's bill.
type charge struct {
	inst   uint32
	cycles uint16
	cause  Cause
	counts counts
}

// counts are what a line of a bill adds one to.
type counts uint8

const (
	aCommit counts = 1 << iota
	aFetchMiss
	aDataMiss
)

func (c counts) times(which counts, n uint64) uint64 {
	if c&which == 0 {
		return 0
	}
	return n
}

// tape is the record of the segment that the pipeline is working out.
type tape struct {
	known     []knownAnswer // those that a replay has already had, last first
	recording bool
	steps     []step // the questions after those
	bill      []charge
	issued    int
	landmark  bool

	// Of the present cycle:
	heard    Signals
	progress bool // it did more than wait
	polled   bool
}

// knownAnswer is the answer to a question, or else the signals of one cycle.
type knownAnswer struct {
	value   uint64
	heardIn int16 // that cycle, or 0
}

func (t *tape) count(inst *Inst, which counts) {
	t.bill = append(t.bill, charge{inst: inst.id, counts: which})
}

func (t *tape) commit(inst *Inst) {
	t.count(inst, aCommit)
	t.progress = true
	if inst.Control() || inst.PC/landmarkBytes != inst.End()/landmarkBytes {
		t.landmark = true
	}
}

// spend charges one cycle, on one of the last lines of the bill if it can.
func (t *tape) spend(inst *Inst, cause Cause) {
	for i := len(t.bill) - 1; i >= max(0, len(t.bill)-maxIssue); i-- {
		if line := &t.bill[i]; line.inst == inst.id && (line.cause == cause || line.cycles == 0) {
			line.cause = cause
			line.cycles++
			return
		}
	}
	t.bill = append(t.bill, charge{inst: inst.id, cause: cause, cycles: 1})
}

// pay adds a bill to the instructions' accounts, so many times over.
func (p *program) pay(bill []charge, times uint64) {
	for _, line := range bill {
		site := p.site(p.byID[line.inst])
		site.Instructions += line.counts.times(aCommit, times)
		site.FetchMisses += line.counts.times(aFetchMiss, times)
		site.DataMisses += line.counts.times(aDataMiss, times)
		site.Cycles[line.cause] += event.Cycles(uint64(line.cycles) * times)
	}
}

// ask puts a question to the machine, unless a replay already has.
func (w *World) ask(q step) uint64 {
	t := &w.tape
	t.progress = true
	if n := len(t.known); n > 0 {
		answer := t.known[n-1].value
		t.known = t.known[:n-1]
		return answer
	}
	if q.cycle = w.elapsed; w.Stamp() >= w.due {
		w.listen(q.cycle, q.cycle)
	}
	q.answer = w.answer(&q)
	if t.recording {
		t.steps = append(t.steps, q)
	}
	return q.answer
}
