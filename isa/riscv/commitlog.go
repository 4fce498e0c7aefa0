package riscv

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv/internal/decode"
)

// CommitLog steps a hart, and writes a line for each instruction as Spike's --log-commits does.
type CommitLog struct {
	hart   *Hart
	output *bufio.Writer

	// The latest line is held back, since the driver may yet supply its result.
	line           []byte
	writes         []registerWrite
	accesses       []byte
	awaitingResult bool
	machineCSR     decode.CSR // that it writes, or zero
}

// registerWrite is one register or CSR on a line.
type registerWrite struct {
	kind   registerKind
	number int
	value  uint64
}

// registerKind breaks ties between registers of the same number.
type registerKind int

const (
	integerKind registerKind = iota
	floatKind
	csrKind
)

// NewCommitLog returns a log of what the hart retires through Step.
func NewCommitLog(h *Hart, output io.Writer) *CommitLog {
	return &CommitLog{hart: h, output: bufio.NewWriterSize(output, 64<<10)}
}

// Step stands in for Run(1).
func (l *CommitLog) Step() Stop {
	l.endLine()
	h, x := l.hart, l.hart.registers()
	pc, fcsr := h.PC&^1, h.FCSR
	word, _ := h.word(pc)
	i, _ := decode.Decode(word, h.extensions)
	steps := i.Steps()
	if steps == nil {
		steps = []decode.Instruction{i}
	}
	before, privilege := *(*[2 * decode.FloatRegister]uint64)(x[:]), byte('0')
	if h.machine != nil {
		privilege += h.machine.Privilege()
	}
	// Spike shows fflags whenever an instruction raises one, even one that was up already.
	if isFloat(i.Op) {
		h.FCSR &^= flagsMask
	}
	stop := h.Run(1)
	raised := isFloat(i.Op) && h.FCSR&flagsMask != 0
	if isFloat(i.Op) {
		h.FCSR |= fcsr
	}
	if stop.Retired == 0 || stop.Reason == Ecall { // to Spike an ecall is a trap
		return stop
	}

	l.line = l.appendAddress(append(append(l.line, "core   0: "...), privilege, ' '), pc)
	l.line = append(appendHex(append(l.line, " ("...), uint64(word), i.Size), ')')
	shape := h.Shape(pc)
	l.noteResults(shape)
	l.awaitingResult = stop.Reason >= ReadCycle && stop.Reason <= ReadInstret || stop.Reason == Deferred ||
		stop.Reason == M5Op && stop.M5.Function == M5Time
	var written decode.CSR
	if shape.Class == isa.CSR && i.WritesCSR() {
		written = i.CSR
	}
	if raised || written == decode.FFlags || written == decode.FCSR {
		l.writes = append(l.writes, registerWrite{csrKind, int(decode.FFlags), uint64(h.FCSR & flagsMask)})
	}
	if written == decode.FRM || written == decode.FCSR {
		l.writes = append(l.writes, registerWrite{csrKind, int(decode.FRM), uint64(h.FCSR & roundingMask >> roundingShift)})
	}
	const mstatus = 0x300
	if i.Op == decode.MRET {
		l.machineCSR = mstatus
	} else if stop.Reason == Deferred {
		l.machineCSR = written
	}
	for _, step := range steps {
		base := before[step.Rs1]
		if i.Op == decode.CBOZERO {
			base &^= decode.BlockSize - 1
		}
		if step.Class() >= isa.Load && step.Class() <= isa.Atomic {
			l.noteAccess(step, h.Unsigned(base+uint64(step.Imm)), before[step.Rs2])
		}
	}
	return stop
}

func (l *CommitLog) noteResults(shape isa.Shape) {
	if shape.Before != nil {
		for _, step := range *shape.Before {
			l.noteResults(step)
		}
	}
	for _, r := range shape.Results {
		if r != 0 {
			l.writes = append(l.writes, registerWrite{registerKind(r / decode.FloatRegister), int(r % decode.FloatRegister), l.hart.registers()[r]})
		}
	}
}

func (l *CommitLog) noteAccess(i decode.Instruction, address, stored uint64) {
	h := l.hart
	if i.Class() != isa.Store && i.Op != decode.SC {
		l.accesses = l.appendAddress(append(l.accesses, " mem "...), address)
	}
	if i.Class() == isa.Load || i.Op == decode.LR || i.Op == decode.SC && h.registers()[destination(i.Rd)] != 0 {
		return
	}
	if i.Class() == isa.Atomic {
		var bytes [8]byte
		mustSucceed(h.memory.Read(address, bytes[:i.Width]))
		stored = binary.LittleEndian.Uint64(bytes[:])
	}
	l.accesses = l.appendAddress(append(l.accesses, " mem "...), address)
	l.accesses = appendHex(append(l.accesses, ' '), stored, i.Width)
}

func (l *CommitLog) appendAddress(text []byte, address uint64) []byte {
	return appendHex(text, address, uint8(l.hart.extensions.XLEN()/8))
}

func (l *CommitLog) endLine() {
	if len(l.line) == 0 {
		return
	}
	h := l.hart
	if l.awaitingResult && len(l.writes) > 0 {
		l.writes[0].value = h.supplied
	}
	if l.machineCSR != 0 {
		l.writes = append(l.writes, registerWrite{csrKind, int(l.machineCSR), h.machine.ReadCSR(uint16(l.machineCSR))})
		l.machineCSR = 0
	}
	slices.SortFunc(l.writes, func(a, b registerWrite) int { return cmp.Or(a.number-b.number, int(a.kind-b.kind)) })
	for _, w := range l.writes {
		bits := h.extensions.XLEN()
		if w.kind == floatKind {
			bits = h.extensions.FLEN()
		}
		l.line = appendHex(w.appendLabel(l.line), w.value, uint8(bits/8))
	}
	l.line = append(append(l.line, l.accesses...), '\n')
	_, _ = l.output.Write(l.line) // Flush reports the error
	l.line, l.writes, l.accesses = l.line[:0], l.writes[:0], l.accesses[:0]
}

// Flush writes what is held back, and returns the first error in writing.
func (l *CommitLog) Flush() error {
	l.endLine()
	return l.output.Flush()
}

func (w registerWrite) appendLabel(text []byte) []byte {
	if w.kind == csrKind {
		return fmt.Appendf(text, " c%d_%v ", w.number, decode.CSR(w.number))
	}
	return append(text, registerLabels[w.kind][w.number]...)
}

var registerLabels = func() (labels [csrKind][32]string) {
	for n := range 32 {
		labels[integerKind][n], labels[floatKind][n] = fmt.Sprintf(" x%-2d ", n), fmt.Sprintf(" f%-2d ", n)
	}
	return labels
}()

func appendHex(text []byte, value uint64, bytes uint8) []byte {
	text = append(text, "0x"...)
	for shift := 8*int(bytes) - 4; shift >= 0; shift -= 4 {
		text = append(text, "0123456789abcdef"[value>>shift&15])
	}
	return text
}
