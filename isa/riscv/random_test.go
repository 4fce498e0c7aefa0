package riscv_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

const (
	inputAddress   = 0x1000_0000
	outputAddress  = 0x2000_0000
	scratchAddress = 0x7fff_f000 // RV32 has to wrap round here
	scratchOffset  = 0xfc0       // accesses fall in the bytes around the end of the first page
	scratchBytes   = 128

	temporary, inputPointer, outputPointer = 29, 30, 31 // kept from the random instructions
)

// randomProgram runs random instructions on awkward operands, and stores what each of them did.
type randomProgram struct {
	random                *rand.Rand
	extensions            riscv.Extensions
	start                 uint64 // of the code
	keepsCode             bool   // it has no fence.i
	code, inputs, scratch []byte
	outputs               []func() string // what each stored word is
}

func newRandomProgram(seed uint64, extensions riscv.Extensions) *randomProgram {
	p := &randomProgram{random: rand.New(rand.NewPCG(seed, 6)), scratch: make([]byte, scratchOffset)}
	p.extensions, p.start = extensions, codeAddress+seed%2<<31
	for range scratchBytes / 8 {
		p.scratch = binary.LittleEndian.AppendUint64(p.scratch, p.integer())
	}
	p.emit(inputAddress|inputPointer<<7|0x37, outputAddress|outputPointer<<7|0x37) // lui
	for register := uint8(1); register < 64; register++ {
		if !reserved(register) {
			p.set(register, p.integer())
		}
	}
	return p
}

func reserved(register uint8) bool { return register >= temporary && register <= outputPointer }

func (p *randomProgram) emit(words ...uint32) { p.code = append(p.code, encode(words...)...) }

// variant turns ld and sd into fld and fsd, or into lw and sw, as a register needs.
func (p *randomProgram) variant(register uint8) uint32 {
	switch {
	case register >= decode.FloatRegister:
		return 1 << 2
	case p.extensions.XLEN() == 32:
		return 1 << 12
	}
	return 0
}

func (p *randomProgram) set(register uint8, value uint64) {
	p.inputs = binary.LittleEndian.AppendUint64(p.inputs, value)
	p.emit(ld(uint32(register%32), inputPointer, 0)^p.variant(register), addi(inputPointer, inputPointer, 8))
}

func (p *randomProgram) output(register uint8, about func() string) {
	p.outputs = append(p.outputs, about)
	p.emit(sd(uint32(register%32), outputPointer, 0)^p.variant(register), addi(outputPointer, outputPointer, 8))
}

func (p *randomProgram) dumpEverything() {
	pc := p.start + uint64(len(p.code))
	for register := range uint8(64) {
		p.output(register, func() string { return fmt.Sprintf("register %d at %#x", register, pc) })
	}
	for offset := int32(0); offset < scratchBytes; offset += int32(p.extensions.XLEN() / 8) {
		p.set(temporary, scratchAddress+scratchOffset)
		p.emit(ld(temporary, temporary, offset) ^ p.variant(temporary))
		p.output(temporary, func() string { return fmt.Sprintf("scratch byte %d at %#x", offset, pc) })
	}
}

// addInstructions adds every instruction of the table, and a share of compressed ones, a number of times each.
func (p *randomProgram) addInstructions(times int) {
	definitions := decode.Definitions
	if p.extensions.XLEN() == 32 {
		definitions = decode.Definitions32
	}
	for range times {
		for _, n := range p.random.Perm(len(definitions)) {
			d := definitions[n]
			_, err := decode.Decode(d.Match, p.extensions)
			if d.Class() == isa.System && (d.Name() != "fence.i" || p.keepsCode) || errors.Is(err, riscv.ErrExtension) {
				continue
			}
			p.add(func() uint32 { return p.word(d) })
			if n%3 == 0 {
				p.add(p.compressed)
			}
		}
		p.dumpEverything()
	}
}

// Branches and jumps go eight bytes on, or four if they are compressed, over one instruction.
func (p *randomProgram) word(d *decode.Definition) uint32 {
	word := p.random.Uint32()&^d.Mask | d.Match
	switch {
	case d.Class() == isa.Branch:
		return word&0x01fff07f | 8<<7
	case d.Class() == isa.Jump:
		return word&0xfff | 8<<20
	case d.Class() == isa.CSR:
		return word&0xfffff | (1+p.random.Uint32N(3))<<20
	case strings.HasPrefix(d.Name(), "f") && d.Mask&0x7000 == 0 && p.random.IntN(2) == 0:
		return word | decode.DynamicRounding<<12
	}
	return word
}

func (p *randomProgram) compressed() uint32 {
	word := p.random.Uint32N(1<<14)<<2 | p.random.Uint32N(3)
	switch i, _ := decode.Decode(word, p.extensions); i.Class() {
	case isa.Branch:
		return word&0xe383 | 0x10
	case isa.Jump:
		return word&0xe003 | 0x10
	}
	return word
}

func usable(i decode.Instruction) bool {
	addressed := i.Class() >= isa.Load && i.Class() <= isa.Atomic || i.Op == decode.JALR
	return i.Op != decode.Illegal && i.Op != decode.EBREAK && (!addressed || i.Rs1 != 0) &&
		!slices.ContainsFunc([]uint8{i.Rd, i.Rs1, i.Rs2, i.Rs3}, reserved)
}

func (p *randomProgram) add(draw func() uint32) {
	i, _ := decode.Decode(draw(), p.extensions)
	for !usable(i) {
		i, _ = decode.Decode(draw(), p.extensions)
	}
	// Most instructions get fresh operands; the others take what earlier ones left.
	var operands []uint64
	if p.random.IntN(8) != 0 || i.Op == decode.CTZW {
		operands = p.operands(i)
		if i.Op == decode.CTZW && uint32(operands[0]) == 0 { // QEMU 7.2 counts on into the upper word
			operands = make([]uint64, 3)
		}
		for n, register := range []uint8{i.Rs1, i.Rs2, i.Rs3} {
			p.set(register, operands[n])
		}
	}
	fcsr := []uint64{0, 1, 1, p.random.Uint64N(5) << 5, p.random.Uint64N(5 << 5)}[p.random.IntN(5)]
	p.set(temporary, fcsr)
	p.emit(csrrw(0, decode.FCSR, temporary))
	p.setAddress(i)
	pc := p.start + uint64(len(p.code))
	p.emit(i.Word)
	if class := i.Class(); class == isa.Branch || class == isa.Jump || class == isa.JumpIndirect {
		p.emit(map[uint8]uint32{2: 0x0e85, 4: addi(temporary, temporary, 1)}[i.Size])
	}
	about := func(what string) func() string {
		return func() string {
			return fmt.Sprintf("%s after %s (%#x) on %s with fcsr %#x", what, i.Text(pc), i.Word, hexadecimal(operands), fcsr)
		}
	}
	p.output(i.Rd, about("the result"))
	p.output(temporary, about("the sign of a jump"))
	p.emit(csrrw(temporary, decode.FCSR, 0))
	p.output(temporary, about("fcsr"))
}

func (p *randomProgram) setAddress(i decode.Instruction) {
	address := scratchAddress + scratchOffset + p.random.Uint64N(scratchBytes-7)
	switch i.Class() {
	case isa.Load, isa.Store:
		p.set(i.Rs1, address-uint64(i.Imm))
	case isa.JumpIndirect:
		const setBytes = 8
		target := p.start + uint64(len(p.code)) + setBytes + 2*uint64(i.Size)
		p.set(i.Rs1, target-uint64(i.Imm)+p.random.Uint64N(2))
	case isa.Atomic:
		address &^= uint64(i.Width) - 1
		if i.Op == decode.SC {
			// Whether an sc succeeds long after its lr is up to the machine, so it always follows one closely.
			p.set(i.Rs1, address^uint64(p.random.IntN(2)*8))
			p.emit(0x1000002f | i.Word&0xff000 | temporary<<7)
		}
		p.set(i.Rs1, address)
	}
}

func (p *randomProgram) operands(i decode.Instruction) []uint64 {
	values := []uint64{p.integer(), p.integer(), p.integer()}
	if i.Rs1 < decode.FloatRegister && i.Rs2 < decode.FloatRegister {
		if p.random.IntN(8) == 0 {
			values[1] = values[0]
		}
		return values
	}
	single := (i.Width == 4) != (i.Op == decode.FCVTFF)
	exponentBits, fractionBits := 11, 52
	if single {
		exponentBits, fractionBits = 8, 23
	}
	for n := range values {
		values[n] = p.float(exponentBits, fractionBits)
	}
	nearly := func(v uint64) uint64 {
		return v + p.random.Uint64N(5) - 2 ^ p.random.Uint64N(2)<<(exponentBits+fractionBits)
	}
	switch product := math.Float64bits(math.Float64frombits(values[0]) * math.Float64frombits(values[1])); p.random.IntN(6) {
	case 0: // a sum that cancels
		values[1] = nearly(values[0])
	case 1: // a fused sum that does
		if single {
			product = uint64(math.Float32bits(math.Float32frombits(uint32(values[0])) * math.Float32frombits(uint32(values[1]))))
		}
		values[2] = nearly(product)
	}
	for n := range values {
		if single && p.random.IntN(30) != 0 {
			values[n] |= 0xffffffff << 32
		}
	}
	return values
}

func (p *randomProgram) integer() uint64 {
	r := p.random
	switch r.IntN(6) {
	case 0:
		return r.Uint64N(5) - 2
	case 1:
		return []uint64{1 << 7, 1 << 15, 1 << 24, 1 << 31, 1 << 32, 1 << 53, 1 << 63, 1<<64 - 1<<31}[r.IntN(8)] + r.Uint64N(3) - 1
	case 2:
		return uint64(int64(r.Uint64()) >> r.IntN(64))
	case 3:
		return r.Uint64() & r.Uint64() & 0x0f0f0f0f0f0f0f0f
	}
	return r.Uint64()
}

// float favours the ends of the range, the limits of the integers, and fractions with few ones or few zeros.
func (p *randomProgram) float(exponentBits, fractionBits int) uint64 {
	r := p.random
	top := uint64(1)<<exponentBits - 1
	one := top / 2
	exponent := []uint64{
		0, top, r.Uint64N(3), top - r.Uint64N(3), r.Uint64N(top), r.Uint64N(60), one / 2, one + one/2,
		one + r.Uint64N(4) - 2, one + r.Uint64N(4) - 2, one + r.Uint64N(60) - 30, one + r.Uint64N(60) - 30,
		one + 30 + r.Uint64N(3), one + 62 + r.Uint64N(3), one - 126 - r.Uint64N(2), one + 127,
	}[r.IntN(16)]
	shift := r.IntN(fractionBits)
	fraction := []uint64{0, ^uint64(0), 1 << shift, ^uint64(0) << shift, r.Uint64() << shift, r.Uint64(), r.Uint64()}[r.IntN(7)]
	return (r.Uint64N(2)<<exponentBits|exponent&top)<<fractionBits | fraction&(1<<fractionBits-1)
}
