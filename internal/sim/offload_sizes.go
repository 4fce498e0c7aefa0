package sim

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/sim/attach"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/results"
)

// mostPerCall bounds a count or a length. Most pointers, and every negative number, are beyond it.
const mostPerCall = 256 << 20

// sizes works out from a call's arguments how much an offload has to do.
type sizes struct {
	count     config.Argument
	blockSize uint64 // zero without per_block
	operands  []operand

	// Of the latest call.
	entry, caller uint64
	arguments     [8]uint64
	blocks        uint64
	bytes         isa.Bytes
	read, written []attach.Span
}

type operand struct {
	key            string // reads or writes
	need           riscv.Permission
	address, bytes config.Argument
}

// parseSizes has errors that begin with a key of the offload. Only a machine that was made in Go can cause one.
func parseSizes(o *configs.Offload) (s sizes, err error) {
	if o.PerBlock != nil {
		if s.count, err = config.ParseArgument(o.PerBlock.Count); err != nil {
			return s, fmt.Errorf("per_block.count: %w", err)
		}
		s.blockSize = uint64(max(o.PerBlock.Size, 1))
	}
	add := func(key string, need riscv.Permission, operands []configs.OffloadOperand) error {
		for _, given := range operands {
			address, badAddress := config.ParseArgument(given.Address)
			bytes, badBytes := config.ParseArgument(given.Bytes)
			if err := cmp.Or(badAddress, badBytes); err != nil {
				return fmt.Errorf("%s: %w", key, err)
			}
			s.operands = append(s.operands, operand{key, need, address, bytes})
		}
		return nil
	}
	return s, cmp.Or(add("reads", riscv.Read, stated(o.Reads)), add("writes", riscv.Write, stated(o.Writes)))
}

// measure takes the call at whose entry the hart stands. Its errors begin with a key of the offload.
func (s *sizes) measure(p *processor) error {
	s.entry, s.caller = p.hart.PC, p.hart.Unsigned(p.hart.X[riscv.RA])
	for i := range s.arguments {
		s.arguments[i] = p.hart.Unsigned(p.hart.X[int(riscv.A0)+i])
	}
	if s.blockSize > 0 {
		count := s.count.At(&s.arguments)
		if count > mostPerCall {
			return fmt.Errorf("per_block.count: %s is %#x, and the limit is %d", s.count, count, mostPerCall)
		}
		s.blocks = (count + s.blockSize - 1) / s.blockSize
	}
	s.bytes, s.read, s.written = 0, s.read[:0], s.written[:0]
	for _, o := range s.operands {
		address, size := o.address.At(&s.arguments), o.bytes.At(&s.arguments)
		spans := &s.read
		if o.need == riscv.Write {
			spans = &s.written
		}
		var err error
		if *spans, err = p.appendSpans(*spans, address, size, o.need); err != nil {
			return s.blame(o, err)
		}
		s.bytes += isa.Bytes(size)
	}
	return nil
}

func (s *sizes) blame(o operand, err error) error {
	return fmt.Errorf("%s: {address: %s, bytes: %s} is %d bytes at %#x: %w",
		o.key, o.address, o.bytes, o.bytes.At(&s.arguments), o.address.At(&s.arguments), err)
}

// appendSpans finds an operand in physical memory.
func (p *processor) appendSpans(spans []attach.Span, address, size uint64, need riscv.Permission) ([]attach.Span, error) {
	switch last := address + size - 1; {
	case size == 0:
		return spans, nil
	case size > mostPerCall:
		return nil, fmt.Errorf("the limit is %d MiB", mostPerCall>>20)
	case last < address || last != p.hart.Unsigned(last):
		return nil, errors.New("it runs past the last address")
	case p.untranslated: // its pages stay untouched, for checkOperandsWereUsed
		return append(spans, attach.Span{Address: address % (1 << isa.PhysicalBits), Size: isa.Bytes(size), Write: need == riscv.Write}), nil
	}
	for size > 0 {
		physical, err := p.memory.Translate(address, need)
		if err != nil {
			return nil, err
		}
		inPage := min(size, riscv.PageSize-address%riscv.PageSize)
		spans = append(spans, attach.Span{Address: physical, Size: isa.Bytes(inPage), Write: need == riscv.Write})
		address, size = address+inPage, size-inPage
	}
	return spans, nil
}

// checkOperandsWereUsed follows a call on bare metal. Every address is memory there, so an operand shows itself to be
// wild only by lying in pages that neither the function nor anything before it has touched.
func (p *processor) checkOperandsWereUsed(o *offload) {
	const mostUntouched = 1 << 20 // a call that fails may leave its output alone
	for _, operand := range o.operands {
		address, size, before := operand.address.At(&o.arguments), operand.bytes.At(&o.arguments), p.memory.Touched()
		var err error
		for at := address; at-address < size && err == nil; at += riscv.PageSize - at%riscv.PageSize {
			if _, err = p.memory.Translate(at, riscv.Read); p.memory.Touched()-before > mostUntouched {
				err = errors.New("the program has never touched over 1 MiB of that")
			}
		}
		if err != nil {
			p.stopAtWildCall(o, o.blame(operand, err))
		} else if p.memory.Touched() > before {
			p.bench.warn(p.wildCall(o, o.blame(operand, errors.New("the program has never touched some of that"))))
		}
	}
}

func (p *processor) wildCall(o *offload, problem error) string {
	place := p.program.Symbols.Place
	return fmt.Sprintf("%s.%v, at pc %s, which returns to %s; name the registers that hold the function's arguments, where a0 is the first",
		o.prefix, problem, place(o.entry), place(o.caller))
}

func (p *processor) stopAtWildCall(o *offload, problem error) {
	p.ending = cmp.Or(p.ending, &platform.Ending{Status: results.Fault, ExitStatus: 128 + int(riscv.SIGSEGV), Reason: p.wildCall(o, problem)})
}
