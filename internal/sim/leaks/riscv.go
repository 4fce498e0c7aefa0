package leaks

import (
	"github.com/cyclesweep/cyclesweep/cpu"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// RISCV steps a hart for a probe.
type RISCV struct {
	*riscv.Memory
	probe   *Probe
	hart    *riscv.Hart
	core    *cpu.Config
	program *elffile.File

	blocks map[uint64][]decoded // by their first pc
	recent [1 << 10][]decoded
	before [32]uint64 // the registers, as the latest began

	pc        uint64 // of the latest instruction
	deferred  bool   // it is a device's, or depends on the time in some other way
	untimed   bool   // hardware stands in for the running function, so only its data matters
	registers [64]label
	thread    uint64
	parked    map[uint64]threadState
	units     unitFlow
}

type threadState struct {
	registers [64]label
	stack     callStack
}

// AttachRISCV comes before the program runs.
func (p *Probe) AttachRISCV(hart *riscv.Hart, memory *riscv.Memory, core *cpu.Config, program *elffile.File) *RISCV {
	r := &RISCV{Memory: memory, probe: p, hart: hart, core: core, program: program, parked: map[uint64]threadState{}}
	r.blocks = map[uint64][]decoded{}
	p.attach(r)
	return r
}

// The rest of machine.

func (r *RISCV) file() *elffile.File           { return r.program }
func (r *RISCV) nextPC() uint64                { return r.hart.PC }
func (r *RISCV) argument(n int) uint64         { return r.value(&r.hart.X, isa.Reg(riscv.A0+n)) }
func (r *RISCV) pointerBytes() int             { return r.hart.Extensions().XLEN() / 8 }
func (r *RISCV) pointee(pointer uint64) uint64 { return pointer }
func (r *RISCV) disassemble(pc uint64) string  { return r.hart.Disassemble(pc) }

func (r *RISCV) value(of *[32]uint64, register isa.Reg) uint64 {
	if int(register) >= len(of) || register == 0 {
		return 0 // nothing here depends on a floating-point value
	}
	return r.hart.Unsigned(of[register])
}

// BeginBatch says which thread runs, and whether it is in an offloaded function. A new thread has its parent's registers.
func (r *RISCV) BeginBatch(thread uint64, untimed bool) {
	if r.untimed = untimed; thread == r.thread {
		return
	}
	r.parked[r.thread], r.thread = threadState{r.registers, r.probe.stack}, thread
	state, known := r.parked[thread]
	if r.probe.stack = state.stack; known {
		r.registers = state.registers
	}
}

// Step stands in for the hart's Run. It runs a block at a time, and follows each once it has retired.
func (r *RISCV) Step(budget int) riscv.Stop {
	for retired := 0; ; {
		block, word := r.blockAt(r.hart.PC), r.hart.Trace().Written
		r.pc, r.before = r.hart.PC, r.hart.X
		if first := &block[0]; first.Class == isa.Unit {
			r.giveToUnit(first.Sources)
		}
		stop := r.hart.Run(min(budget-retired, len(block)))
		r.followBlock(block, word, &stop)
		if retired += stop.Retired; retired == budget || stop.Reason != riscv.Budget || stop.Steps > 0 {
			stop.Retired = retired
			return stop
		}
	}
}

// followBlock is given the place in the trace of the block's first word.
func (r *RISCV) followBlock(block []decoded, word uint64, stop *riscv.Stop) {
	for i := range stop.Retired {
		in := &block[i]
		if r.pc = in.pc; !r.untimed {
			r.probe.timed++
		}
		if in.plain {
			r.registers[in.Results[0]] = r.sources(&in.Shape)
			continue
		}
		r.deferred = stop.Reason == riscv.Deferred && i == stop.Retired-1
		r.retired(in, word)
		if in.Class.Traced() {
			word++
		}
	}
	r.probe.steps += uint64(stop.Retired)
	switch next := &block[min(stop.Retired, len(block)-1)]; {
	case stop.Reason == riscv.Faulted && next.accessesMemory():
		r.pc = next.pc
		r.observe(address, stop.Fault.Address, operands{from: r.registers[next.Sources[0]]})
	case stop.Reason == riscv.Ecall:
		r.registers[riscv.A0] = 0
	case stop.Reason == riscv.Deferred || stop.Reason == riscv.ReadCycle || stop.Reason == riscv.ReadTime:
		r.probe.history.readTime()
	case stop.Reason == riscv.CodeChanged:
		clear(r.blocks)
		clear(r.recent[:])
	}
}

// retired follows an instruction whose first word in the trace, if it has any, is at that place.
func (r *RISCV) retired(in *decoded, word uint64) {
	words, left, right := &r.hart.Trace().Words, r.value(&r.before, in.Sources[0]), r.value(&r.before, in.Sources[1])
	switch {
	case in.Class == isa.Branch:
		r.branched(in)
		return
	case in.word&markerMask == secretMarker:
		r.probe.markSecret(r.pc, extent{left, right})
	case in.word&markerMask == publicMarker:
		r.probe.markPublic(r.pc, extent{left, right})
	case in.Before != nil: // its accesses all start from one base
		left = r.value(&r.before, (*in.Before)[0].Sources[0])
		for _, earlier := range *in.Before {
			if r.follow(&earlier, left, 0, words[word%isa.TraceWords]); earlier.Class.Traced() {
				word++
			}
		}
	}
	r.follow(&in.Shape, left, right, words[word%isa.TraceWords])
}

func (r *RISCV) sources(in *isa.Shape) label {
	from := r.registers[in.Sources[0]].or(r.registers[in.Sources[1]]).or(r.registers[in.Sources[2]])
	r.probe.use(from)
	return from
}

func (r *RISCV) branched(in *decoded) {
	to, left, right := r.hart.PC, r.value(&r.hart.X, in.Sources[0]), r.value(&r.hart.X, in.Sources[1])
	if in.Target == r.pc+uint64(in.Size) && taken(in, r.hart.Signed(left), r.hart.Signed(right)) {
		to++
	}
	r.observe(branch, to, operands{from: r.sources(&in.Shape), left: left, right: right})
}

// follow moves the labels as an instruction has just moved its data, and tells the probe what it did.
func (r *RISCV) follow(in *isa.Shape, left, right, word uint64) {
	result := r.sources(in)
	switch in.Class {
	case isa.Load, isa.Store, isa.Atomic:
		result = r.access(in, left, isa.Access(word))
	case isa.JumpIndirect, isa.Jump:
		r.jumped(in, result)
		result = 0
	case isa.IntDiv, isa.FloatDiv, isa.FloatSqrt:
		if cycles, depends := r.core.OperandLatency(in, word); depends {
			given := operands{from: result}
			if divisor := r.registers[in.Sources[1]]; divisor != 0 {
				given = operands{from: divisor, left: right}
			}
			r.observe(latency, uint64(cycles), given)
		}
	case isa.Fence:
		if in.Block != 0 {
			r.observe(address, left, operands{from: result})
		}
	case isa.Unit:
		result = r.units.result
	}
	r.registers[in.Results[0]], r.registers[in.Results[1]], r.registers[0] = result, result, 0
}

func (r *RISCV) jumped(in *isa.Shape, from label) {
	if in.Flags&isa.Return != 0 && from == 0 {
		r.observe(returned, 0, operands{})
	} else if in.Class == isa.JumpIndirect {
		r.observe(branch, r.hart.PC, operands{from: from})
	}
	if in.Flags&isa.Return != 0 {
		r.probe.stack.returned(r.hart.PC)
	}
	if in.Flags&isa.Call != 0 {
		r.probe.stack.call(r.pc, r.pc+uint64(in.Size))
	}
}

func (r *RISCV) access(in *isa.Shape, base uint64, physical isa.Access) (loaded label) {
	// An offset has 12 bits, so the physical address tells what it was.
	const spare = 64 - isa.PageBits
	touched := extent{r.hart.Unsigned(base + uint64(int64(physical.Address()-base)<<spare>>spare)), uint64(in.Width)}
	from := r.registers[in.Sources[0]]
	r.observe(address, touched.address, operands{from: from})
	if r.deferred {
		return r.accessDevice(in, touched.address)
	}
	if in.Class != isa.Store {
		loaded = r.probe.load(touched).or(from)
	}
	if in.Class != isa.Load {
		r.probe.shadow.set(touched, r.registers[in.Sources[1]].or(from).or(loaded))
	}
	return loaded
}

func (r *RISCV) observe(k kind, value uint64, given operands) {
	if !r.untimed {
		r.probe.observe(step{r.pc, k, value}, given)
	}
}
