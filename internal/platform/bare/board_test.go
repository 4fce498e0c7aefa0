package bare

import (
	"encoding/binary"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// rig is a board on a core that takes a nanosecond for each instruction.
type rig struct {
	*Board
	now     event.Picoseconds
	retired uint64
}

func (r *rig) Now() event.Picoseconds { return r.now }
func (r *rig) Cycles() event.Cycles   { return event.Cycles(r.now / event.Nanosecond) }
func (r *rig) Retired() uint64        { return r.retired }
func (r *rig) ClockRead()             {}

func (r *rig) IdleUntil(t event.Picoseconds) *platform.Ending {
	r.now = max(r.now, t)
	return nil
}

const ram = 0x8000_0000

func newRig(t *testing.T, xlen int, code []byte) *rig {
	program, err := Check(testenv.ELF(xlen, ram, []testenv.Segment{{Address: ram, Data: code}}))
	require.NoError(t, err)
	extensions, err := riscv.ParseExtensions(map[int]string{32: "rv32gc", 64: "rv64gc"}[xlen])
	require.NoError(t, err)
	r, memory := new(rig), riscv.NewMemory(riscv.MemoryOptions{Untranslated: true, Limit: isa.MiB})
	r.Board, err = Start(program, riscv.NewHart(memory, extensions, nil, new(isa.Trace)), memory, r, Options{
		Args: []string{"rig"}, Stdin: strings.NewReader("input\n"), Stdout: io.Discard, Stderr: io.Discard, Warn: func(string) {},
	})
	require.NoError(t, err)
	t.Cleanup(func() { r.Close(); memory.Release() })
	return r
}

func (r *rig) step() {
	stop := r.hart.Run(1)
	r.retired, r.now = r.retired+uint64(stop.Retired), r.now+event.Nanosecond
	switch stop.Reason {
	case riscv.Deferred:
		r.hart.Complete()
	case riscv.Faulted:
		r.Fault(stop.Fault)
	}
	r.Interrupt()
}

func TestAnExternalLineWakesTheHartAndComesFirst(t *testing.T) {
	const wfi, enable = 0x10500073, 0x30046073
	code, _ := binary.Append(nil, binary.LittleEndian, []uint32{wfi, enable})
	r := newRig(t, 32, code)
	r.Connect(func() event.Picoseconds { return event.Never })
	r.Connect(func() event.Picoseconds { return 5000 * event.Nanosecond })
	r.WriteCSR(mtvec, ram+0x100+1)
	r.WriteCSR(mie, 1<<externalInterrupt)
	assert.EqualValues(t, 1<<timerInterrupt, r.ReadCSR(mip))
	r.step()
	assert.Equal(t, []any{5000 * event.Nanosecond, uint64(ram + 4)}, []any{r.now, r.hart.PC})
	r.WriteCSR(mie, 1<<externalInterrupt|1<<timerInterrupt)
	r.step()
	assert.Equal(t, []uint64{1<<31 | 11, ram + 8, ram + 0x100 + 4*11}, []uint64{r.ReadCSR(mcause), r.ReadCSR(mepc), r.hart.PC})
}

// FuzzHostCalls gives the host any call with any block of parameters, by each of the three ways.
func FuzzHostCalls(f *testing.F) {
	for number := range uint64(0x32) {
		f.Add(number, uint64(ram), uint64(3), uint64(5), number%2 == 0)
		f.Add(number+50, uint64(1), uint64(ram), ^uint64(0), number%2 == 0)
	}
	f.Fuzz(func(t *testing.T, number, a, b, c uint64, narrow bool) {
		xlen := map[bool]int{true: 32, false: 64}[narrow]
		for _, call := range []func(*rig){
			func(r *rig) { r.hart.X[riscv.A0], r.hart.X[riscv.A0+1] = number, ram+8; r.semihost() },
			func(r *rig) { r.proxiedCall(number, []uint64{a, b, c, c, c, c, c}) },
			func(r *rig) { copy(r.hart.X[riscv.A0:], []uint64{a, b, c, c, 0, 0, 0, number}); r.Ecall() },
		} {
			size := uint64(xlen / 8)
			r := newRig(t, xlen, appendWord(appendWord(appendWord([]byte(":tt\x00file"), a, size), b, size), c, size))
			call(r)
			if ending := r.Ending(); ending != nil && ending.ExitStatus != 0 {
				assert.NotEmpty(t, ending.Reason)
			}
		}
	})
}
