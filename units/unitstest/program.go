package unitstest

import (
	"fmt"
	"math/rand/v2"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/units"
)

// A step is one instruction of a random program.
type step struct {
	name     string
	operands units.Call
}

// randomProgram draws legal instructions of a bench's unit. Half the immediates are the first that is legal,
// so that instructions often meet on one state.
func randomProgram(b *Bench, seed uint64) ([]step, error) {
	const length, attempts = 600, 1 << 14
	random := rand.New(rand.NewPCG(seed, 0))
	immediates := make([][]uint32, len(b.instructions))
	for i := range b.instructions {
		in := &b.instructions[i]
		encoding, err := attach.ParseEncoding(in, b.opcode)
		if err != nil {
			return nil, err
		}
		for attempt, imm := 0, uint32(0); attempt < attempts && len(immediates[i]) < length; attempt++ {
			if in.Legal == nil || in.Legal(imm) {
				immediates[i] = append(immediates[i], imm)
			}
			imm = encoding.Imm(random.Uint32())
		}
		if immediates[i] == nil {
			return nil, fmt.Errorf("%s: Legal refuses every immediate that was tried", in.Name)
		}
	}

	program := make([]step, length)
	for n := range program {
		i := random.IntN(len(b.instructions))
		value := func() uint64 { return random.Uint64() >> (random.UintN(3) * 28) }
		if b.instructions[i].Kind == units.MoveMemory {
			value = func() uint64 { return [...]uint64{MemoryBase, MemoryBase, 0}[random.IntN(3)] + 8*random.Uint64N(64) }
		}
		imm := immediates[i][random.IntN(len(immediates[i]))*random.IntN(2)]
		program[n] = step{b.instructions[i].Name, units.Call{Rd: value(), Rs1: value(), Rs2: value(), Rs3: value(), Imm: imm}}
	}
	return program, nil
}

// An outcome is all that a program left to see.
type outcome struct {
	registers [][4]uint64 // after each step that did not fault
	memory    []byte
	cycles    []event.Cycles // of each such step's issue and end, and then of the drain
	faulted   map[int]bool   // by step
}

// A player runs a program on a bench of its own.
type player struct {
	*Bench
	results []*Result
	faulted map[int]bool
	steps   int
	// lagging puts all timing off until every value has been computed, as a long batch does.
	lagging bool
	tickets []uint64
}

func newPlayer(unit units.Unit) (*player, error) {
	b, err := NewBench(unit)
	if err != nil {
		return nil, err
	}
	contents := make([]byte, MemorySize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(contents) // it never fails
	b.Store(MemoryBase, contents)
	return &player{Bench: b, faulted: map[int]bool{}}, nil
}

func (p *player) play(program ...step) {
	for _, s := range program {
		result, ticket, err := p.execute(s.name, s.operands)
		switch p.steps++; {
		case err != nil:
			p.faulted[p.steps-1] = true
			continue
		case p.lagging:
			p.tickets = append(p.tickets, ticket)
		default:
			p.issue(ticket, result)
		}
		p.results = append(p.results, result)
	}
}

func (p *player) finish() outcome {
	for i, ticket := range p.tickets {
		p.issue(ticket, p.results[i])
	}
	end := p.Drain()
	o := outcome{memory: make([]byte, MemorySize), faulted: p.faulted}
	p.Load(MemoryBase, o.memory)
	for _, r := range p.results {
		o.registers = append(o.registers, [4]uint64{r.Rd, r.Rs1, r.Rs2, r.Rs3})
		o.cycles = append(o.cycles, r.Issue, r.Done)
	}
	o.cycles = append(o.cycles, end)
	return o
}
