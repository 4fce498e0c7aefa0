package linux

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"slices"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// The address space, from the top down.
const (
	userTop      = 1 << 47
	trampolineAt = userTop - riscv.PageSize // the code to which a signal handler returns
	stackTop     = trampolineAt - riscv.PageSize
	largestStack = 1 << 30
	mappingsTop  = stackTop - 2*largestStack // far enough below for an overflow to fault
	pieBias      = 0x5555_0000_0000
	mappingsLow  = 1 << 16
)

// Check parses a program, says what is wrong with it if it cannot run, and moves it to where it will be loaded.
func Check(data []byte) (*elffile.File, error) {
	file, err := elffile.Parse(data)
	if err != nil {
		return nil, err
	}
	if file.Type == elf.ET_DYN {
		file.Move(pieBias)
	}
	return file, check(file)
}

func check(file *elffile.File) error {
	switch {
	case file.Machine != elf.EM_RISCV:
		return fmt.Errorf("a program for %s, and this machine runs 64-bit RISC-V: build it with riscv64-linux-gnu-gcc, or GOARCH=riscv64",
			elffile.Describe(file.Machine))
	case file.Class != elf.ELFCLASS64:
		return errors.New("a 32-bit RISC-V (RV32) program, and this machine runs RV64: build it with -march=rv64gc -mabi=lp64d")
	case file.Type == elf.ET_REL:
		return errors.New("an object file, not a program: link it")
	case file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN:
		return fmt.Errorf("an ELF file of type %v, not a program", file.Type)
	case file.Type == elf.ET_DYN && (file.Entry == 0 || file.Entry == pieBias):
		return errors.New("a shared library, not a program: run the program that uses it")
	}
	slices.SortStableFunc(file.Segments, func(a, b elffile.Segment) int { return cmp.Compare(a.Address, b.Address) })
	var end uint64
	hasEntry := false
	for _, s := range file.Segments {
		if s.Address > mappingsTop || s.Size > mappingsTop-s.Address {
			return fmt.Errorf("the segment at %#x reaches past %#x, the end of a program's addresses", s.Address, uint64(mappingsTop))
		}
		if s.Address < end {
			return fmt.Errorf("the ELF file is damaged: two segments overlap at %#x", s.Address)
		}
		end = s.Address + s.Size
		hasEntry = hasEntry || s.Flags&elf.PF_X != 0 && file.Entry-s.Address < s.Size
	}
	if !hasEntry || file.Entry%2 != 0 {
		return fmt.Errorf("the entry point %#x is not the address of an instruction in an executable segment", file.Entry)
	}
	return nil
}

func pageDown(address uint64) uint64 { return address &^ (riscv.PageSize - 1) }
func pageUp(address uint64) uint64   { return pageDown(address + riscv.PageSize - 1) }

func permissionOf(flags elf.ProgFlag) riscv.Permission {
	var permission riscv.Permission
	for flag, allows := range map[elf.ProgFlag]riscv.Permission{elf.PF_R: riscv.Read, elf.PF_W: riscv.Write, elf.PF_X: riscv.Execute} {
		if flags&flag != 0 {
			permission |= allows
		}
	}
	return permission
}

// loadSegments gives every segment its frames at once and in address order, as gem5 does.
func (p *Process) loadSegments(file *elffile.File, source *description) (mappedEnd uint64, _ error) {
	var lastPage riscv.Permission
	for _, s := range file.Segments {
		start, end, permission := pageDown(s.Address), pageUp(s.Address+s.Size), permissionOf(s.Flags)
		var err error
		if start < mappedEnd { // it shares a page with the segment before
			lastPage |= permission
			err = p.memory.Protect(start, riscv.PageSize, lastPage)
			start = mappedEnd
		}
		if start < end && err == nil {
			if err = p.memory.Map(start, end-start, permission); err == nil {
				err = p.memory.Place(start, end-start)
			}
			mappedEnd, lastPage = end, permission
		}
		if err == nil {
			err = p.memory.Fill(s.Address, s.Data)
		}
		if err != nil {
			return 0, fmt.Errorf("cannot load the segment at %#x (see os.memory_limit and memory.size): %w", s.Address, err)
		}
		if len(s.Data) > 0 {
			p.files.add(fileMapping{start: s.Address, end: s.Address + uint64(len(s.Data)), source: source, offset: int64(s.Offset)})
		}
	}
	return mappedEnd, nil
}

// load does what execve does, and leaves the hart at the first instruction.
func (p *Process) load(file *elffile.File, options Options) (err error) {
	info := p.tree.Unnamed(sandbox.Regular, 0o555)
	info.Path, info.ReadOnly = path.Join(sandbox.Home, options.Args[0]), true
	p.program = &description{file: p.fixedFile(info, file.Data), opened: info, references: 1}
	if p.heapStart, err = p.loadSegments(file, p.program); err != nil {
		return err
	}
	p.heapEnd = p.heapStart
	first, bias := file, uint64(0)
	if file.Interpreter != "" {
		if first, bias, err = p.loadInterpreter(file.Interpreter); err != nil {
			return err
		}
	}
	p.hart.PC = first.Entry
	return p.buildStack(file, bias, options)
}

// The keys of the auxiliary vector.
const (
	atNull, atPhdr, atPhent, atPhnum, atPagesz, atBase, atFlags, atEntry = 0, 3, 4, 5, 6, 7, 8, 9
	atUID, atEUID, atGID, atEGID                                         = 11, 12, 13, 14
	atHWCap, atClockTick, atSecure, atRandom, atExecFn                   = 16, 17, 23, 25, 31
)

// buildStack lays out the arguments, the environment and the auxiliary vector, and points sp at them.
func (p *Process) buildStack(file *elffile.File, loaderAt uint64, options Options) error {
	stackSize := p.limits[limitStack].Soft
	p.stackBottom, p.stackPermission = stackTop-stackSize, riscv.Read|riscv.Write
	if file.ExecutableStack {
		p.stackPermission |= riscv.Execute
	}
	err := p.memory.Map(p.stackBottom, stackSize, p.stackPermission)
	sp := uint64(stackTop)
	push := func(data []byte, alignment uint64) uint64 {
		sp = (sp - uint64(len(data))) &^ (alignment - 1)
		if err == nil && stackTop-sp > stackSize/4 {
			err = errors.New("the arguments and environment take more than a quarter of os.stack")
		}
		if err == nil {
			err = p.memory.Write(sp, data)
		}
		return sp
	}

	var random [16]byte
	_, _ = p.random.Read(random[:]) // it cannot fail
	randomAt := push(random[:], 16)
	headersAt, mapped := mappedHeaders(file)
	if !mapped {
		headersAt = push(file.Headers, 8)
	}
	// A program with no C library gets the leanest stack, so that its addresses, and with them its cycles, stay put
	// whatever a library may need to find there.
	texts := slices.Concat(options.Args, options.Env)
	order, forLibrary := slices.All(texts), []uint64(nil)
	if file.HasCLibrary() {
		order, forLibrary = slices.Backward(texts), p.processor.cacheEntries()
	}
	addresses := make([]uint64, len(texts))
	for i, text := range order {
		addresses[i] = push(append([]byte(text), 0), 1)
	}
	count := len(options.Args)
	words := slices.Concat([]uint64{uint64(count)}, addresses[:count], []uint64{0}, addresses[count:], []uint64{0})
	const headerSize = 56
	words = append(words,
		atPhdr, headersAt, atPhent, headerSize, atPhnum, uint64(len(file.Headers)/headerSize), atPagesz, riscv.PageSize,
		atBase, loaderAt, atFlags, 0, atEntry, file.Entry, atUID, userID, atEUID, userID, atGID, userID, atEGID, userID,
		atHWCap, p.processor.Extensions.Letters(), atClockTick, ticksPerSecond, atSecure, 0, atRandom, randomAt, atExecFn, words[1])
	words = append(append(words, forLibrary...), atNull, 0)
	table, _ := binary.Append(nil, binary.LittleEndian, words)
	p.hart.X[riscv.SP] = push(table, 16)
	if err != nil {
		return fmt.Errorf("cannot set up the stack: %w", err)
	}
	return nil
}

// mappedHeaders returns the address of the program headers, if a segment holds them.
func mappedHeaders(file *elffile.File) (uint64, bool) {
	for _, s := range file.Segments {
		if file.HeadersAt >= s.Offset && file.HeadersAt+uint64(len(file.Headers)) <= s.Offset+uint64(len(s.Data)) {
			return s.Address + file.HeadersAt - s.Offset, true
		}
	}
	return 0, false
}
