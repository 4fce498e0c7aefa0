package minor

import (
	"github.com/cyclesweep/cyclesweep/cpu/internal/engine"
	"github.com/cyclesweep/cyclesweep/isa"
)

// maxInFlight bounds the instructions between issue and commit. Only very deep units reach it.
const maxInFlight = 128

// execute is the state of the last stage.
type execute struct {
	expected *engine.Inst // the next instruction of the right path
	units    [unitCount]unitState
	astray   bool // an instruction in flight will redirect fetch, so those after it are on a wrong path

	refusal engine.Cause // why a plug-in unit has not taken the next instruction, or Base
	held    engine.Cause // why the last cycle issued nothing, or Base
	starved engine.Cause // why the front has delivered nothing since the last issue, if that is known; or Base
}

type path uint8

const (
	rightPath path = iota
	wrongPath      // not in the trace, though the hardware does not know it yet
	abandoned      // known to be unwanted
)

// operation is an instruction between issue and commit.
type operation struct {
	inst     *engine.Inst
	word     engine.Word
	row      engine.Row
	left     engine.Timer // until it reaches the end of its unit
	ready    engine.Timer // until the scoreboard takes its result to be there
	path     path
	verdict  verdict
	late     engine.Cause // what held up its issue, or Base
	unit     unit
	signal   engine.Signal // that a plug-in unit has yet to raise
	stage    stage
	after    int8 // how many older instructions must leave before it may go to memory
	disjoint bool // from every buffered store, which it then stays, since stores only leave
	access   access
}

// issue starts up to a group of instructions, in order.
func (p *Pipeline) issue() {
	seen, issued := 0, 0
	hold := engine.Fetch
	for seen < len(p.toIssue) && issued < p.width {
		s := &p.toIssue[seen]
		if s.state != live {
			p.world.LogDiscard(s.inst, s.row)
			seen++
			continue
		}
		var started bool
		if started, hold = p.start(s); !started {
			break
		}
		seen++
		issued++
		p.starved, p.active = engine.Base, true
		if unitOf(s.inst) == addressUnit {
			// It ends the group. It may commit so soon that the gap before it shows after it, so held stays.
			break
		}
		p.held = engine.Base
	}
	p.toIssue = p.toIssue[:copy(p.toIssue, p.toIssue[seen:])]
	if issued == 0 {
		p.noteHold(hold)
	}
}

// start issues one instruction, or says what holds it up: Base if that is only the instructions ahead of it.
func (p *Pipeline) start(s *slot) (started bool, hold engine.Cause) {
	inst := s.inst
	if !p.astray && !p.world.MayIssue() || len(p.inFlight) == maxInFlight || p.oldestStoreExpires() {
		return false, engine.Base
	}
	if blocker := p.blocker(inst); blocker != nil {
		return false, blocker.inst.Latency()
	}
	timing := &p.operations[inst.Class]
	o := operation{inst: inst, unit: unitOf(inst), late: p.held, row: s.row}
	if o.unit != noUnit {
		if o.unit = p.freeUnit(o.unit); o.unit == noUnit {
			return false, engine.Base
		}
		if producer := p.unreadyProducer(inst, p.early(inst)); producer != nil {
			return false, waitBetween(producer.inst, inst)
		}
	}
	if inst.Class == isa.Unit && !p.astray {
		if o.signal, hold = p.offer(inst); o.signal == 0 {
			return false, hold
		}
	}
	p.enterUnit(&o, timing)
	p.world.LogIssue(o.row, 0)
	if p.astray {
		o.path = wrongPath
	} else if inst != fence {
		o.word = p.world.Issue(inst)
		o.verdict = p.judge(s, o.word)
		p.astray = o.verdict.redirects()
	}
	p.barrier = p.barrier || inst.Class == isa.Fence
	p.inFlight = append(p.inFlight, o)
	return true, engine.Base
}

// producer returns the index of the youngest instruction in flight that writes a register, or -1.
// This is the scoreboard: a second write to a register does not stall, it replaces the first.
func (p *Pipeline) producer(r isa.Reg) int {
	if r == 0 {
		return -1
	}
	for i := len(p.inFlight) - 1; i >= 0; i-- {
		if results := p.inFlight[i].inst.Results; results[0] == r || results[1] == r {
			return i
		}
	}
	return -1
}

// unreadyProducer returns an instruction whose result inst needs and cannot have within so many cycles.
func (p *Pipeline) unreadyProducer(inst *engine.Inst, within engine.Timer) *operation {
	for _, r := range inst.Sources {
		if i := p.producer(r); i >= 0 && (p.inFlight[i].ready > within || p.inFlight[i].signal != 0) {
			return &p.inFlight[i]
		}
	}
	return nil
}
