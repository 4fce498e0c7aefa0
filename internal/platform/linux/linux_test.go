package linux

import (
	"debug/elf"
	"encoding/binary"
	"maps"
	"math/rand/v2"
	"os"
	"runtime/metrics"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// clockOnly is a machine on which nothing takes time but waiting.
type clockOnly struct{ now event.Picoseconds }

func (c *clockOnly) Now() event.Picoseconds        { return c.now }
func (c *clockOnly) IdleUntil(t event.Picoseconds) { c.now = t }
func (*clockOnly) Switching(ThreadID)              {}
func (*clockOnly) Loaded(*elffile.File)            {}
func (*clockOnly) Exited(ThreadID)                 {}
func (*clockOnly) Unsupported(uint64, string)      {}

func quicksort(t testing.TB) []byte {
	data, err := os.ReadFile(testenv.Program(t, "quicksort"))
	require.NoError(t, err)
	return data
}

const testMemory = 4 * isa.MiB

func start(data []byte, grants ...sandbox.Grant) (*Process, error) {
	file, err := Check(data)
	if err != nil {
		return nil, err
	}
	memory := riscv.NewMemory(riscv.MemoryOptions{Physical: 8 * isa.GiB, Limit: testMemory})
	hart := riscv.NewHart(memory, riscv.AllExtensions, nil, new(isa.Trace))
	config := Config{MemoryLimit: testMemory, Slice: 100, Stack: isa.MiB}
	return Start(file, hart, memory, new(clockOnly), Options{Config: config, Args: []string{"guest"}, Grants: grants, Processor: Processor{Clock: event.Clock{Period: event.Nanosecond}}})
}

func TestStructuresHaveLinuxsSizes(t *testing.T) {
	for want, values := range map[int][]any{
		16: {epollEvent{}, timespec{}}, 24: {sigaction{}, signalStack{}}, 128: {stat{}, siginfo{}, signalRecord{}}, 120: {fileSystem{}}, 256: {statx{}}, 128 + 960: {signalFrame{}},
	} {
		for _, value := range values {
			assert.Equal(t, want, binary.Size(value), "%T", value)
		}
	}
}

func TestCallNames(t *testing.T) {
	for number, name := range map[uint64]string{
		16: "fremovexattr", 33: "mknodat", 55: "fchown", 100: "get_robust_list", 127: "sched_rr_get_interval", 164: "setrlimit",
		198: "socket", 213: "readahead", 243: "recvmmsg", 275: "sched_getattr", 293: "rseq", 435: "clone3", 5000: "",
	} {
		assert.Equal(t, name, callName(number))
	}
}

func TestSegmentsGetConsecutiveFrames(t *testing.T) {
	p, err := start(quicksort(t))
	require.NoError(t, err)
	defer p.Close()
	// One page of code, and 22 of data and bss, of which only the first has been touched. Then the stack.
	for address, frame := range map[uint64]uint64{0x80010000: 0, 0x80011000: 1, 0x80026000: 22, p.hart.X[riscv.SP]: 23} {
		physical, err := p.memory.Translate(address, riscv.Read)
		require.NoError(t, err)
		assert.Equal(t, frame, physical/riscv.PageSize)
	}
}

func TestWrongFilesAreNamed(t *testing.T) {
	const typeAt, machineAt, entryAt, firstSegment, thirdSegment = 16, 18, 24, 64, 64 + 2*56
	patched := func(offset int, value any) []byte {
		data := quicksort(t)
		_, err := binary.Encode(data[offset:], binary.LittleEndian, value)
		require.NoError(t, err)
		return data
	}
	rv32, _ := binary.Append(nil, binary.LittleEndian, elf.Header32{Ident: [16]byte{0x7f, 'E', 'L', 'F', 1, 1}, Machine: uint16(elf.EM_RISCV)})
	for want, data := range map[string][]byte{
		"not an ELF file":             []byte("#!/bin/sh\n"),
		"truncated":                   quicksort(t)[:500],
		"a program for x86-64":        patched(machineAt, elf.EM_X86_64),
		"RV32":                        rv32,
		"an object file":              patched(typeAt, elf.ET_REL),
		"open the program's loader":   patched(firstSegment, uint32(elf.PT_INTERP)),
		"the entry point 0x8":         patched(entryAt, uint64(8)),
		"two segments overlap":        patched(thirdSegment+16, uint64(0x80010100)),
		"end of a program's address":  patched(thirdSegment+40, uint64(1<<62)),
		"fit in the machine's memory": patched(thirdSegment+40, uint64(1<<40)),
	} {
		_, err := start(data)
		assert.ErrorContains(t, err, want)
	}
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// loadWithinBounds loads any bytes at all, with no panic and in bounded memory.
func loadWithinBounds(t *testing.T, data []byte) {
	before := allocated()
	if p, err := start(data); err == nil {
		_, _ = p.symbols.Entries("main")
		p.Close()
	}
	require.Less(t, allocated()-before, uint64(4*testMemory)+100*uint64(len(data)))
}

func TestDamagedFilesLoadWithinBounds(t *testing.T) {
	data, random := quicksort(t), rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		damaged := slices.Clone(data)
		for range 3 {
			damaged[(len(data)+random.IntN(1400)-1170)%len(data)] = byte(random.Uint32()) // the tables at both ends
		}
		loadWithinBounds(t, damaged)
	}
}

func FuzzLoader(f *testing.F) {
	f.Add(quicksort(f))
	f.Fuzz(loadWithinBounds)
}

// FuzzSystemCalls makes calls with arguments that are often nearly right. The process must end, or go on with a
// thread that can run.
func FuzzSystemCalls(f *testing.F) {
	for seed := range uint64(60) {
		f.Add(seed)
	}
	program, numbers := quicksort(f), slices.Sorted(maps.Keys(calls))
	f.Fuzz(func(t *testing.T, seed uint64) {
		const data = 0x80012000
		p, err := start(program, sandbox.Grant{Host: t.TempDir(), Guest: ".", Writable: true})
		require.NoError(t, err)
		defer p.Close()
		require.NoError(t, p.memory.Write(data, []byte("file\x00\x00\x00\x00.\x00\x00\x00\x00\x00\x00\x00/dev/zero")))
		random := rand.New(rand.NewPCG(seed, 0))
		for range 500 {
			for i := range 6 {
				p.hart.X[riscv.A0+i] = [...]uint64{
					0, random.Uint64N(4), random.Uint64N(10), 1 << random.IntN(64), ^random.Uint64N(2), atWorkingFolder, oCreate | readWrite,
					cloneVM | cloneThread, data, data + 8*random.Uint64N(3), data + riscv.PageSize, random.Uint64(),
				}[random.IntN(12)]
			}
			p.hart.X[riscv.A7] = numbers[random.IntN(len(numbers))]
			p.Syscall()
			if ending := p.Ending(); ending != nil && (p.current.exited || p.current.wait != nil) {
				return
			}
			p.ending = nil
			require.Nil(t, p.current.wait)
			require.Len(t, p.threads, 1+len(p.runnable)+len(p.waiting))
			require.LessOrEqual(t, p.memory.Touched(), testMemory)
		}
	})
}
