package attach

import (
	"fmt"
	"strings"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/units"
)

// decoded is one word of a unit's instruction. It is a riscv.CustomInstruction.
type decoded struct {
	*instruction
	set   *Set
	word  uint32
	imm   uint32
	shape isa.Shape

	sources, results []*uint64 // the fields of the set's Call, in the shape's order
	plan             plan      // as last worked out
}

// execution is what timing needs to know of one executed instruction.
type execution struct {
	*decoded
	pc    uint64
	work  int
	spans []Span
}

func (s *Set) decode(in *instruction, word uint32) (riscv.CustomInstruction, error) {
	d := &decoded{instruction: in, set: s, word: word, imm: in.Imm(word), shape: isa.Shape{Class: isa.Unit, Early: isa.UsualEarly}}
	if in.Legal != nil && !in.Legal(d.imm) {
		return nil, fmt.Errorf("units.%s has no %q: an operand is out of range for this machine", in.unit.name, d)
	}
	values := [...]*uint64{&s.call.Rd, &s.call.Rs1, &s.call.Rs2, &s.call.Rs3}
	for i, f := range registerFields {
		register := isa.Reg(word >> f.shift & 31)
		if in.Reads&f.field != 0 {
			d.shape.Sources[len(d.sources)] = register
			d.sources = append(d.sources, values[i])
		}
		if in.Writes&f.field != 0 {
			d.shape.Results[len(d.results)] = register
			d.results = append(d.results, values[i])
		}
	}
	if early := in.unit.settings.Early; early != nil {
		d.shape.Early = int16(*early)
	}
	if in.unit.settings.Blocking {
		d.shape.Flags |= isa.Blocking
	}
	if in.Kind != units.Compute {
		d.shape.Flags |= isa.Transfer
	}
	if in.Kind == units.MoveMemory {
		d.shape.Flags |= isa.UsesMemory
	}
	return d, nil
}

func (d *decoded) Shape() isa.Shape { return d.shape }

var registerNames = strings.Fields("zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6")

func (d *decoded) String() string {
	var operands []string
	for _, f := range registerFields {
		switch name := registerNames[d.word>>f.shift&31]; {
		case (d.Reads|d.Writes)&f.field == 0:
		case f.field == units.Rs1 && d.Kind == units.MoveMemory:
			operands = append(operands, "("+name+")")
		default:
			operands = append(operands, name)
		}
	}
	if d.Format == nil && d.immediate != 0 {
		operands = append(operands, fmt.Sprint(d.imm))
	} else if d.Format != nil && d.Format(d.imm) != "" {
		operands = append(operands, d.Format(d.imm))
	}
	return strings.TrimSpace(d.Name + " " + strings.Join(operands, ", "))
}

func (d *decoded) Execute(sources [3]uint64, memory *riscv.Memory) (results [2]uint64, ticket uint64, err error) {
	return d.executeAt(d.set.PC, sources, memory)
}

func (d *decoded) executeAt(pc *uint64, sources [3]uint64, memory *riscv.Memory) (results [2]uint64, ticket uint64, err error) {
	s := d.set
	ticket = s.tickets % isa.TraceWords
	if ticket == uint64(len(s.executed)) {
		s.executed = append(s.executed, execution{})
	}
	record := &s.executed[ticket]
	record.decoded, record.spans = d, record.spans[:0]

	s.call = units.Call{Imm: d.imm}
	for i, source := range d.sources {
		*source = sources[i]
	}
	if d.Kind == units.MoveMemory {
		s.memory.Memory, s.memory.record = memory, record
		s.call.Memory = &s.memory
	}
	if d.unit.unpriced && !d.unit.claim(s.thread) {
		return results, 0, d.failure(errUnpricedState)
	}
	if s.running = record; pc != nil {
		record.pc = *pc
	}
	d.Instruction.Execute(&s.call)
	s.running = nil
	if s.memory.fault != nil {
		err, s.memory.fault = s.memory.fault, nil
		return results, 0, err
	}
	if s.call.Err != nil {
		return results, 0, d.failure(s.call.Err)
	}

	for i, result := range d.results {
		results[i] = *result
	}
	record.work = s.call.Work
	if d.count++; s.Watcher != nil {
		s.Watcher(record.effect())
	}
	s.tickets++
	s.unfenced = s.unfenced || d.unit.settings.BackgroundDMA
	return results, ticket, nil
}

// failure is a fault of the unit's own, which the guest cannot handle.
func (d *decoded) failure(err error) error {
	return &riscv.Fault{Signal: riscv.SIGKILL, Err: fmt.Errorf("units.%s stopped the run in %s: %w", d.unit.name, d.Name, err)}
}

// guestMemory is a units.Memory that notes what an instruction touches.
type guestMemory struct {
	*riscv.Memory
	record *execution
	fault  error
}

func (m *guestMemory) Load(address uint64, into []byte) bool {
	if m.fault == nil {
		m.fault = m.Read(address, into)
	}
	return m.note(address, len(into), riscv.Read)
}

func (m *guestMemory) Store(address uint64, from []byte) bool {
	if m.fault == nil {
		m.fault = m.Write(address, from)
	}
	return m.note(address, len(from), riscv.Write)
}

func (m *guestMemory) note(address uint64, size int, need riscv.Permission) bool {
	for left := uint64(size); left > 0 && m.fault == nil; {
		piece := Span{virtual: address, Size: isa.Bytes(min(left, riscv.PageSize-address%riscv.PageSize)), Write: need == riscv.Write}
		piece.Address, m.fault = m.Translate(address, need)
		m.record.spans = append(m.record.spans, piece)
		address, left = address+uint64(piece.Size), left-uint64(piece.Size)
	}
	return m.fault == nil
}
