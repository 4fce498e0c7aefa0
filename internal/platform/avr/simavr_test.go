package avr_test

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/cpu/atmega"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/isa/avr"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

// probe is testdata/probe.c, built against simavr's library.
type probe struct{ folder string }

func newProbe(t testing.TB) probe {
	compiler, p := testenv.Tool(t, "gcc"), probe{t.TempDir()}
	output, err := testenv.Command(t, compiler, "-O2", "-o", filepath.Join(p.folder, "probe"), "testdata/probe.c", "-lsimavr").CombinedOutput()
	if strings.Contains(string(output), "simavr/avr_uart.h") {
		testenv.Missing(t, "libsimavr-dev is not installed")
	}
	require.NoError(t, err, "%s", output)
	return p
}

func (p probe) run(t testing.TB, mode string, program []byte, args ...string) (states []string, sent string) {
	path := filepath.Join(p.folder, "program")
	require.NoError(t, os.WriteFile(path, program, 0o666))
	output, err := testenv.Command(t, filepath.Join(p.folder, "probe"), append([]string{mode, path}, args...)...).Output()
	require.NoError(t, err)
	lines, sent, _ := strings.Cut(string(output), "\nsent ")
	return strings.Split(lines, "\n"), sent
}

// state is the line that the probe prints.
func state(core *atmega.Core, withMemory bool) string {
	h, sum := core.Hart, uint32(0)
	if withMemory {
		for _, b := range h.Data[avr.SRAMStart:] {
			sum = 31*sum + uint32(b)
		}
	}
	return fmt.Sprintf("cycle %d pc %x sp %x sreg %02x sram %x r %x", core.Now(), 2*int(h.PC), h.SP, h.SREG, sum, h.Data[:32])
}

// sequence writes a random program from the manual's encodings. It shares nothing with the decoder.
type sequence struct {
	*rand.Rand
	words []uint16
}

func (s *sequence) emit(words ...uint16)       { s.words = append(s.words, words...) }
func (s *sequence) bits(mask uint16) uint16    { return uint16(s.Uint32()) & mask }
func (s *sequence) pick(from ...uint16) uint16 { return from[s.IntN(len(from))] }
func (s *sequence) here() uint16               { return uint16(len(s.words)) }
func (s *sequence) ldi(register, value uint16) {
	s.emit(0xe000 | value&0xf0<<4 | register&15<<4 | value&15)
}
func (s *sequence) point(pair, address uint16) { s.ldi(pair, address); s.ldi(pair+1, address>>8) }
func (s *sequence) address() uint16            { return s.pick(0x200, 0x2c0, 0x300) + s.bits(0x3f) - 1 }
func (s *sequence) notPointer() (field uint16) { return uint16(s.IntN(26)) << 4 }

func (s *sequence) compute() {
	switch s.IntN(8) {
	case 0, 1, 2:
		s.emit(s.pick(0x0400, 0x0800, 0x0c00, 0x1400, 0x1800, 0x1c00, 0x2000, 0x2400, 0x2800, 0x2c00, 0x9c00) | s.bits(0x3ff))
	case 3:
		s.emit(s.pick(0x3000, 0x4000, 0x5000, 0x6000, 0x7000, 0xe000) | s.bits(0xfff))
	case 4:
		s.emit(s.pick(0x9400, 0x9401, 0x9402, 0x9403, 0x9405, 0x9406, 0x9407, 0x940a) | s.bits(0x1f0))
	case 5:
		s.emit(s.pick(0x0100, 0x0200, 0x0300, 0x9600, 0x9700) | s.bits(0xff))
	case 6:
		s.emit(s.pick(0x9408|s.bits(0xf0), 0xf800|s.bits(0x3f7), 0xb60f|s.bits(0x1f0), 0xbe0f|s.bits(0x1f0), 0x0000, 0x95a8))
	default: // the values at which flags turn
		s.ldi(s.bits(15), s.pick(0x00, 0x01, 0x0f, 0x10, 0x7f, 0x80, 0x81, 0xff))
	}
}

func (s *sequence) access() {
	store := s.bits(0x200)
	switch s.IntN(6) {
	case 0:
		s.emit(0x9000|store|s.bits(0x1f0), s.pick(s.address(), s.bits(31)))
	case 1: // with a displacement, from Y or Z
		y := s.bits(8)
		s.point(30-y/4, s.address())
		s.emit(0x8000 | store | y | s.bits(0x2df7))
	case 2, 3: // the manual leaves it undefined to load or store a pointer that moves
		form := s.pick(0x1, 0x2, 0x9, 0xa, 0xc, 0xd, 0xe)
		s.point([]uint16{30, 0, 28, 26}[form/4], s.pick(s.address(), 0x2ff, 0x300, 1+s.bits(15)))
		s.emit(0x9000 | store | s.notPointer() | form)
	case 4:
		s.emit(0x920f | s.bits(0x1f0))
		s.compute()
		s.emit(0x900f | s.bits(0x1f0))
	default: // from flash, with RAMPZ set before and read after
		s.ldi(16, s.bits(1))
		s.point(30, s.pick(s.bits(0xffff), s.bits(0xffff), 0x7fff, 0xfffe))
		s.emit(0xbf0b, s.pick(0x95c8, 0x95d8, 0x9004|s.bits(3)|s.notPointer()), 0xb71b)
	}
}

func (s *sequence) control() {
	const portA = 0x1b << 3
	switch s.IntN(7) {
	case 0, 1:
		s.emit(0xf008 | s.bits(0x407))
		s.compute()
	case 2, 3:
		s.emit(s.pick(0x1000|s.bits(0x3ff), 0x1000, 0xfc00|s.bits(0x3f7), 0x9900|s.bits(0x207)|portA))
		if s.IntN(2) == 0 {
			s.compute()
			if last := &s.words[s.here()-1]; *last&0xfe0c == 0x960c {
				*last &^= 8 // simavr 1.6 mistakes this ADIW or SBIW for a JMP or CALL, and skips two words
			}
		} else {
			s.emit(s.pick(0x9000, 0x9200)|s.bits(0x1f0), s.address())
		}
	case 4:
		s.emit(0x9800 | s.bits(0x207) | portA)
	case 5: // each kind of jump, over a word that is no instruction
		s.point(30, s.here()+5)
		s.emit([][]uint16{{0x9409, 0xffff, 0xffff}, {0x940c, s.here() + 3, 0xffff}, {0xc002, 0xffff, 0xffff}}[s.IntN(3)]...)
	default: // each kind of call, back to a return
		routine := s.here() + 1
		s.emit(0xc001, s.pick(0x9508, 0x9518))
		s.point(30, routine)
		s.emit([][]uint16{{0x9509}, {0x940e, routine}, {0xdffc}}[s.IntN(3)]...)
	}
}

func randomFlash(seed uint64) []byte {
	s := sequence{Rand: rand.New(rand.NewPCG(seed, 0))}
	s.point(28, 0x10ff)
	s.emit(0xbfde, 0xbfcd) // SP = Y
	for range 1000 {
		[]func(){s.compute, s.compute, s.compute, s.access, s.control}[s.IntN(5)]()
	}
	s.emit(0x94f8, 0x9588) // CLI, SLEEP
	for len(s.words) < avr.FlashBytes/2 {
		s.emit(s.bits(0xffff))
	}
	flash, _ := binary.Append(nil, binary.LittleEndian, s.words)
	return flash
}

func coreWith(flash []byte) *atmega.Core {
	core := atmega.New(atmega.Config{}, atmega.Wiring{Warn: func(string) {}})
	copy(core.Hart.Flash[:], flash)
	return core
}

func TestRandomSequencesAgreeWithSimavrAfterEveryInstruction(t *testing.T) {
	simavr, compared := newProbe(t), 0
	for seed := range uint64(100) {
		flash := randomFlash(seed)
		states, _ := simavr.run(t, "steps", flash)
		// The two differ in SP only until the fourth instruction has set it.
		stepped := coreWith(flash)
		for i, want := range states[:len(states)-1] {
			pc := 2 * int(stepped.Hart.PC)
			_, _, err := stepped.Run(1)
			require.NoError(t, err)
			if got := state(stepped, false); i >= 3 && got != want {
				require.Equal(t, want, got, "seed %d, after %x at %#x", seed, flash[pc:pc+2], pc)
			}
		}
		compared += len(states)

		batched := coreWith(flash)
		for stop := avr.Paused; stop != avr.Slept; {
			var err error
			_, stop, err = batched.Run(avr.MaxBatch)
			require.NoError(t, err)
		}
		require.Equal(t, states[len(states)-1], state(batched, true), "seed %d", seed)
	}
	t.Logf("%d instructions agree", compared)
}

// withoutCycle drops what simavr's slower UART changes.
func withoutCycle(state string) []string { return strings.Fields(state)[2:] }

func TestWorkloadsAgreeWithSimavrAtEveryMarker(t *testing.T) {
	simavr, compared := newProbe(t), 0
	for _, workload := range workloads.All() {
		if !strings.HasPrefix(workload.Name, "avr-") {
			continue
		}
		other := []string{"--algorithm", "sha3-512", "--hex", strings.Repeat("5a", 150)}
		if strings.Contains(workload.Name, "drbg") {
			other = []string{"--algorithm", "sha3-512", "--reuse", "all", "--additional", "abcdef"}
		}
		for _, args := range [][]string{nil, other} {
			want, sent := simavr.run(t, "markers", workload.ELF(), args...)
			var printed strings.Builder
			var got []string
			var core *atmega.Core
			board := open(t, workload.ELF(), args, &printed, func() { got = append(got, state(core, true)) })
			core = board.Core()
			for ended := false; !ended; {
				progress, err := board.Advance(avr.MaxBatch, math.MaxInt64)
				require.NoError(t, err)
				ended = progress.Ending != nil
			}
			assert.Equal(t, want[:len(want)-1], got, workload.Name)
			assert.Equal(t, withoutCycle(want[len(want)-1]), withoutCycle(state(core, true)), workload.Name)
			assert.Equal(t, sent, printed.String(), workload.Name)
			compared++
		}
	}
	assert.Equal(t, 10, compared)
}

func TestTimer1CountsAsOnSimavr(t *testing.T) {
	program := compile(t, "timed.c")
	_, sent := newProbe(t).run(t, "end", program)
	printed, _ := execute(t, newJob(t, program))
	assert.Equal(t, sent, printed)
}

func TestTheOtherTimersAndTheEEPROMWorkAsOnSimavr(t *testing.T) {
	program := compile(t, "peripherals.c")
	_, sent := newProbe(t).run(t, "end", program)
	job := newJob(t, program)
	printed, record := execute(t, job)
	assert.Equal(t, sent, printed)
	assert.Contains(t, printed, "11 22 5a")
	assert.Empty(t, record.Warnings)
	job.NoShortcuts = true
	_, plain := execute(t, job)
	assert.Equal(t, plain, record)
}

// BenchmarkBesideSimavr runs each program on both in turn, and compares their best times. Both include start-up.
func BenchmarkBesideSimavr(b *testing.B) {
	simavr, args := newProbe(b), []string{"--bytes", "32768"}
	programs := map[string][]byte{}
	for _, name := range waits {
		programs[name] = compile(b, "waits.c", "-D"+name, "-DLAPS=300")
	}
	for _, name := range []string{"avr-sha3-reference", "avr-sha3-standard", "avr-sha3-chaining"} {
		workload, _ := workloads.Lookup(name)
		programs[name] = workload.ELF()
	}
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		b.Run(name, func(b *testing.B) {
			job := newJob(b, programs[name], args...)
			var ours, theirs []time.Duration
			var record *results.Run
			for b.Loop() {
				start := time.Now()
				_, record = execute(b, job)
				between := time.Now()
				simavr.run(b, "end", job.ELF, args...)
				ours, theirs = append(ours, between.Sub(start)), append(theirs, time.Since(between))
			}
			b.ReportMetric(float64(record.Instructions)/1e6/slices.Min(ours).Seconds(), "MIPS")
			b.ReportMetric(float64(slices.Min(theirs))/float64(slices.Min(ours)), "×simavr")
		})
	}
}
