package engine

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/native"
	"github.com/cyclesweep/cyclesweep/isa"
)

// Site is what one instruction of the program has cost.
type Site struct {
	isa.Shape
	PC           uint64
	Instructions uint64 // times that it committed
	FetchMisses  uint64 // L1I misses of fetches that started at it, on a wrong path too
	DataMisses   uint64 // L1D misses
	Cycles       [Causes]event.Cycles
}

// Inst is one instruction of the program, as the timing model decoded it. Pipelines only read it.
type Inst struct {
	next    *Inst // the one that follows, once asked for
	id      InstID
	version uint32 // of the code, when this was last checked
	charged bool   // it is in program.charged
	Site
	steps []*Inst
	_     [8]byte // makes four of the host's cache lines, of which a Tick reads only the first
}

// Steps returns the micro-ops of Shape.Before. A pipeline fetches only the instruction, and then issues and commits
// each of them ahead of it.
func (i *Inst) Steps() []*Inst {
	if i.Before == nil {
		return nil
	}
	return i.steps
}

// InstID names an Inst in half the space of a pointer. Zero is none.
type InstID uint32

// ID returns the instruction's own.
func (i *Inst) ID() InstID { return i.id }

func (i *Inst) isStep() bool { return i.Size == 0 }

// End returns the address of the instruction that follows.
func (i *Inst) End() uint64 { return i.PC + uint64(i.Size) }

// Control reports whether this is a branch or a jump.
func (i *Inst) Control() bool {
	return i.Class == isa.Branch || i.Class == isa.Jump || i.Class == isa.JumpIndirect
}

// Writes reports whether a load, store or atomic writes to memory.
func (i *Inst) Writes() bool {
	return i.Class == isa.Store || i.Class == isa.Atomic && i.Flags&isa.LoadReserved == 0
}

// Latency returns the cause that waiting for this instruction's result is charged to.
func (i *Inst) Latency() Cause {
	switch i.Class {
	case isa.IntMul:
		return Multiply
	case isa.IntDiv:
		return Divide
	case isa.FloatAdd, isa.FloatMul, isa.FloatDiv, isa.FloatSqrt, isa.FloatMisc:
		return Float
	case isa.Load, isa.Atomic:
		return Load
	case isa.Store:
		return Store
	case isa.CSR, isa.System, isa.Fence:
		return Serialize
	case isa.Unit:
		if i.Flags&isa.Transfer != 0 {
			return UnitTransfer
		}
		return UnitCompute
	default:
		return Dependency
	}
}

const chunkBytes = 256

// chunk holds the instructions of some consecutive addresses.
type chunk struct {
	number uint64
	insts  [chunkBytes / 2]*Inst
}

// program holds every instruction that timing has looked at.
type program struct {
	code    isa.Code
	byID    []*Inst // zero is no instruction
	spare   []Inst
	chunks  map[uint64]*chunk // by pc / chunkBytes
	recent  [1 << 10]*chunk   // spares most jumps the map
	version uint32
	charged []*Inst // those whose Site is not zero

	frames    map[uint64]frame // of every page that has been looked at, by its address
	lastFrame frame
}

const pageBytes = 1 << isa.PageBits

// frame is where a page of code is in physical memory.
type frame struct {
	end, physical uint64 // end is the page's own last address, so the zero frame is of no page
	fetchable     bool
}

func frameOf(code isa.Code, page uint64) frame {
	physical, fetchable := code.Physical(page)
	return frame{page + pageBytes - 1, physical, fetchable}
}

func (p *program) frame(pc uint64) *frame {
	if page := pc &^ (pageBytes - 1); p.lastFrame.end != page+pageBytes-1 {
		var known bool
		if p.lastFrame, known = p.frames[page]; !known {
			p.lastFrame = frameOf(p.code, page)
			p.frames[page] = p.lastFrame
		}
	}
	return &p.lastFrame
}

// recheck has every instruction decoded again when it is next asked for.
func (p *program) recheck() {
	p.version++
	clear(p.frames)
	p.lastFrame = frame{}
}

// At returns the instruction at pc, which may be on a wrong path and of class isa.Illegal.
func (p *program) At(pc uint64) *Inst {
	slot := &p.chunk(pc / chunkBytes).insts[pc%chunkBytes/2]
	inst := *slot
	if inst == nil || inst.version != p.version || inst.PC != pc {
		if shape := p.code.Shape(pc); inst == nil || inst.Shape != shape || inst.PC != pc {
			inst = p.add(shape, pc)
			*slot = inst
			p.addSteps(inst)
		}
		if p.frame(pc).fetchable { // as Shape has, so that frames knows all that was looked at
			p.frame(inst.End() - 1)
		}
		inst.version, inst.next = p.version, nil
	}
	return inst
}

func (p *program) add(shape isa.Shape, pc uint64) *Inst {
	if len(p.spare) == 0 {
		n := min(max(len(p.byID)/2, 64), 1<<15)
		p.spare = native.Grow([]Inst(nil), n)[:n]
	}
	inst := &p.spare[0]
	inst.id, inst.Shape, inst.PC = InstID(len(p.byID)), shape, pc
	p.spare, p.byID = p.spare[1:], append(p.byID, inst)
	return inst
}

func (p *program) addSteps(inst *Inst) {
	if inst.Before == nil {
		return
	}
	for _, shape := range *inst.Before {
		inst.steps = append(inst.steps, p.add(shape, inst.PC))
	}
}

// Physical returns the physical address of code, or false if it cannot be fetched.
func (p *program) Physical(pc uint64) (uint64, bool) {
	if f := p.frame(pc); f.fetchable {
		return f.physical + pc%pageBytes, true
	}
	return 0, false
}

func (p *program) chunk(number uint64) *chunk {
	recent := &p.recent[number%uint64(len(p.recent))]
	if *recent == nil || (*recent).number != number {
		if *recent = p.chunks[number]; *recent == nil {
			*recent = &chunk{number: number}
			p.chunks[number] = *recent
		}
	}
	return *recent
}

// After returns the instruction that follows inst in memory.
func (p *program) After(inst *Inst) *Inst {
	if inst.next == nil || inst.next.version != p.version {
		inst.next = p.At(inst.End())
	}
	return inst.next
}

// site returns an instruction's account, for adding to.
func (p *program) site(inst *Inst) *Site {
	if !inst.charged {
		inst.charged = true
		p.charged = append(p.charged, inst)
	}
	return &inst.Site
}

// collect visits and clears every account.
func (p *program) collect(visit func(*Site)) {
	for _, inst := range p.charged {
		visit(&inst.Site)
		inst.Site, inst.charged = Site{Shape: inst.Shape, PC: inst.PC}, false
	}
	p.charged = p.charged[:0]
}
