package bare

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// CallsHost reports whether a RISC-V program has tohost, or semihosting calls.
func CallsHost(data []byte) bool {
	if !bytes.Contains(data, semihostingCall) && !bytes.Contains(data, []byte("tohost\x00")) { // spares most files a parse
		return false
	}
	program, err := elffile.Parse(data)
	if err != nil {
		return false
	}
	_, hasTohost := program.Variable("tohost")
	return hasTohost || hasSemihosting(program)
}

func hasSemihosting(program *elffile.File) bool {
	return slices.ContainsFunc(program.Segments, func(s elffile.Segment) bool {
		return s.Flags&elf.PF_X != 0 && bytes.Contains(s.Data, semihostingCall)
	})
}

// NeedsBoard reports whether such a program could do nothing under Linux: it has 32 bits, or no ecall at all.
func NeedsBoard(data []byte) bool {
	return CallsHost(data) && (elf.Class(data[elf.EI_CLASS]) == elf.ELFCLASS32 || !bytes.Contains(data, []byte{0x73, 0, 0, 0}))
}

// Resembles reports whether a fault under Linux looks like that of a bare-metal program: it was semihosting or at one of this
// board's devices, or the program expects to be loaded in one place and to run in another.
func Resembles(program *elffile.File, fault *riscv.Fault) bool {
	return fault.Signal == riscv.SIGTRAP && hasSemihosting(program) ||
		slices.ContainsFunc(virt, func(d virtDevice) bool { return fault.Address-d.address < d.size }) ||
		program.Type == elf.ET_EXEC && slices.ContainsFunc(program.Segments, func(s elffile.Segment) bool { return s.Physical != s.Address })
}

// Check parses a RISC-V program, and says what is wrong with it if it cannot run.
func Check(data []byte) (*elffile.File, error) {
	program, err := elffile.Parse(data)
	switch {
	case err != nil:
		return nil, err
	case program.Type != elf.ET_EXEC && program.Type != elf.ET_DYN || len(program.Segments) == 0:
		return nil, errors.New("an object file or a library, not a program: link it")
	case needsLinux(program) && program.Class == elf.ELFCLASS32:
		return nil, errors.New("an RV32 program for Linux, which is simulated only on RV64: build it for bare metal, as with --specs=picolibc.specs --oslib=semihost")
	case needsLinux(program):
		return nil, errors.New("a program for Linux, and the platform is bare: " + useLinux)
	}
	hasEntry := false
	for _, s := range program.Segments {
		if end := addressLimit(program); s.Physical > end || s.Size > end-s.Physical {
			return nil, fmt.Errorf("the segment at %#x reaches past %#x, the end of the physical addresses: link the program lower", s.Physical, end)
		}
		hasEntry = hasEntry || program.Entry-s.Physical < uint64(len(s.Data))
	}
	if !hasEntry || program.Entry%2 != 0 {
		return nil, fmt.Errorf("the entry point %#x is not the physical address of an instruction in any segment: see the linker script", program.Entry)
	}
	return program, nil
}

const useLinux = "add --set platform=linux"

func needsLinux(program *elffile.File) bool {
	_, linksLibrary := program.Variable("_IO_stdin_used")
	return linksLibrary || slices.ContainsFunc(program.Symbols, func(s elffile.Symbol) bool {
		return s.Name == "__libc_start_main" || s.Name == "_rt0_riscv64_linux"
	})
}

func addressLimit(program *elffile.File) uint64 {
	if program.Class == elf.ELFCLASS32 {
		return 1 << 32
	}
	return 1 << 56
}

// Where a program that leaves it to the host gets its heap and its stack: clear of the devices, and of RAM at 0x80000000.
const (
	lowestHeap = 0x2000_0000
	stackTop   = 0x7ff0_0000
	stackSize  = 1 << 23
)

// load makes every address memory, and puts each segment at its physical address, whatever its flags.
func (b *Board) load() error {
	err := b.memory.Map(0, addressLimit(b.program), riscv.Read|riscv.Write|riscv.Execute)
	b.heapStart = lowestHeap
	for _, s := range b.program.Segments {
		if err == nil {
			err = b.memory.Fill(s.Physical, s.Data)
		}
		b.heapStart = max(b.heapStart, (s.Address+s.Size+riscv.PageSize-1)&^(riscv.PageSize-1))
	}
	if b.heapEnd = b.heapStart; err != nil {
		return fmt.Errorf("cannot load the program (see os.memory_limit and memory.size): %w", err)
	}
	if b.options.Hosted {
		const atRandom = 25
		random := uint64(stackTop - len(b.options.Random))
		top := (random - uint64(len(b.arguments(0, b.wordSize(), atRandom, random)))) &^ 15
		b.store(random, b.options.Random[:])
		b.store(top, b.arguments(top, b.wordSize(), atRandom, random))
		b.hart.X[riscv.SP] = top
	}
	return nil
}

// arguments lays out argc, argv, an empty environment, the auxiliary vector, and then the strings, to lie at an address.
func (b *Board) arguments(address, wordSize uint64, auxiliary ...uint64) []byte {
	args := b.options.Args
	table, tableSize := appendWord(nil, uint64(len(args)), wordSize), uint64(len(args)+len(auxiliary)+5)*wordSize
	var texts []byte
	for _, arg := range args {
		table = appendWord(table, address+tableSize+uint64(len(texts)), wordSize)
		texts = append(append(texts, arg...), 0)
	}
	for _, word := range slices.Concat([]uint64{0, 0}, auxiliary, []uint64{0, 0}) {
		table = appendWord(table, word, wordSize)
	}
	return append(table, texts...)
}

// occupies reports whether the program has memory of its own in a range, at load time or later.
func (b *Board) occupies(address, size uint64) bool {
	return slices.ContainsFunc(b.program.Segments, func(s elffile.Segment) bool {
		return address < s.Address+s.Size && s.Address < address+size || address < s.Physical+uint64(len(s.Data)) && s.Physical < address+size
	})
}
