package ibex

import (
	"github.com/cyclesweep/cyclesweep/cache"
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
)

// answer is what memory says to a request: the cycles that it will take, or one of these.
type answer uint64

const (
	late    answer = 1<<16 + iota // a signal will come with the answer
	missed                        // likewise, after a miss in a cache
	refused                       // the retry signal will come
)

// longestCounted bounds the waits that the pipeline counts down, since each of their cycles is a state.
const longestCounted answer = 32

// memory is the pipeline's way to the machine. Where a latency depends on nothing but the code, it asks no question.
type memory struct {
	l1i      *cache.Cache
	flatData answer // zero unless every load and store takes the same time

	fetchWord engine.Question[engine.Access]
	dataWord  engine.Question[dataWord]
	spills    engine.Question[spills]
	byZero    engine.Question[engine.Word]
	wasTaken  engine.Question[engine.Word]
}

// ports see the addresses that the pipeline does not.
type ports struct {
	*engine.Machine
	request cache.Request // kept here so that it need not be allocated
}

func connect(w *engine.World) memory {
	p := &ports{Machine: w.Machine()}
	m := memory{
		l1i: p.L1I, fetchWord: engine.DefineLookup(w, engine.FetchLookup, p, answerFetch),
		dataWord: engine.Define(w, p, (*dataWord).answer), spills: engine.Define(w, p, (*spills).answer).Native((*spills).compile),
		byZero: engine.Define(w, p, answerByZero), wasTaken: engine.Define(w, p, answerWasTaken),
	}
	if cycles, flat := p.L1D.FlatLatency(); flat && answer(cycles) <= longestCounted {
		m.flatData = answer(cycles)
	}
	return m
}

func (m *memory) fetch(w *engine.World, address uint64, signal engine.Signal) answer {
	physical, fetchable := w.Physical(address)
	if !fetchable {
		physical = address // only a word past the end of the code, which is never used
	}
	switch cycles, fixed := m.l1i.FixedLatency(physical); {
	case fixed && answer(cycles) <= longestCounted:
		return answer(cycles)
	case !fetchable:
		return 1
	}
	if a := answer(m.fetchWord.Ask(engine.Access{Address: physical, Width: wordBytes, Signal: signal})); a != 0 {
		return a
	}
	return answer(m.l1i.ReadLatency())
}

func (m *memory) request(q dataWord) answer {
	if m.flatData != 0 {
		return m.flatData
	}
	return answer(m.dataWord.Ask(q))
}

// answerFetch answers 0 for a plain hit, as a Lookup must.
func answerFetch(q *engine.Access, p *ports, now event.Cycles) uint64 {
	p.request = cache.Request{Address: q.Address, Size: wordBytes, PC: q.Address}
	if a := p.send(p.L1I, now, q.Signal, firstFetchSignal+mostRequests); a != answer(p.L1I.ReadLatency()) {
		return uint64(a)
	}
	return 0
}

// dataWord is one word of a load, store or atomic.
type dataWord struct {
	pc           uint64
	word         engine.Word
	width, index uint8
	writes       bool
	signal       engine.Signal
}

func (q *dataWord) answer(p *ports, now event.Cycles) uint64 {
	access := p.Access(q.word)
	offset := uint64(q.index) * wordBytes
	address := access.At(offset-min(offset, access.Address()%wordBytes)) &^ (wordBytes - 1)
	p.request = cache.Request{Address: address, Size: wordBytes, Write: q.writes, PC: q.pc}
	return uint64(p.send(p.L1D, now, q.signal, firstDataSignal+mostRequests))
}

// send offers the request that has been filled in.
func (p *ports) send(to *cache.Cache, now event.Cycles, signal, retry engine.Signal) answer {
	defer p.NoteEvents()
	p.request.Reply, p.request.Token = p.Machine, signal.Token()
	start := p.CatchUp(now)
	cycles, fixed := to.FixedLatency(p.request.Address)
	if !fixed {
		switch done, how := to.Access(start, &p.request); {
		case how == cache.Refused:
			to.AwaitRoom(p.Machine, retry.Token())
			return refused
		case how == cache.Pending && to.Absent():
			return late
		case how == cache.Pending:
			return missed
		default:
			cycles = p.Clock.Cycle(done) - now
		}
	}
	if answer(cycles) <= longestCounted || cycles == to.ReadLatency() {
		return answer(cycles)
	}
	p.Queue.Schedule(p.Clock.Time(now+cycles), event.CorePriority, p.Machine, signal.Token())
	return late
}

// spills answers 1 if an access is so misaligned that it touches one more word.
type spills struct {
	word  engine.Word
	width uint8
}

func (q *spills) answer(p *ports, _ event.Cycles) uint64 {
	return (p.Word(q.word)%wordBytes + uint64(q.width-1)%wordBytes) / wordBytes
}

func (q *spills) compile(c *engine.Coder) {
	offset := engine.Scratch[0]
	c.Op32(native.And, offset, c.Word(q.word), native.Const(wordBytes-1))
	c.AnswerIf(native.AboveOrEqual, offset, native.Const(wordBytes-(q.width-1)%wordBytes), 1)
	c.Answer(native.Const(0))
}

func (m *memory) wordsTouched(inst *engine.Inst, word engine.Word) uint8 {
	if inst.Width == 1 {
		return 1
	}
	return (inst.Width+wordBytes-1)/wordBytes + uint8(m.spills.Ask(spills{word, inst.Width}))
}

func answerByZero(word *engine.Word, p *ports, _ event.Cycles) uint64 {
	return p.Word(*word) / isa.ByZero
}

func (m *memory) taken(w *engine.World, branch *engine.Inst, word engine.Word) bool {
	if branch.Target == branch.End() {
		return m.wasTaken.Ask(word) != 0
	}
	return w.Value(word) == branch.Target
}

// takenSampler has a branch to the very next instruction leave a mark if it is taken, which its next pc cannot show.
type takenSampler struct{}

func (takenSampler) Sample(pc uint64, peek func(uint64) isa.Shape) (notTaken, taken isa.Reg) {
	if shape := peek(pc); shape.Class == isa.Branch && shape.Target == pc+uint64(shape.Size) {
		return 0, 1
	}
	return 0, 0
}

func answerWasTaken(word *engine.Word, p *ports, _ event.Cycles) uint64 {
	return uint64(p.Trace.Bases[p.Position(*word)%isa.TraceWords].Register())
}
