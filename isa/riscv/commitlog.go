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
	address := x[i.Rs1] + uint64(i.Imm)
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

	l.line = appendHex(append(l.line, "core   0: 0 "...), pc, 8)
	l.line = append(appendHex(append(l.line, " ("...), uint64(word), i.Size), ')')
	shape := h.Shape(pc)
	for _, r := range shape.Results {
		if r != 0 {
			l.writes = append(l.writes, registerWrite{registerKind(r / decode.FloatRegister), int(r % decode.FloatRegister), x[r]})
		}
	}
	l.awaitingResult = stop.Reason >= ReadCycle && stop.Reason <= ReadInstret || stop.Reason == M5Op && stop.M5.Function == M5Time
	writesCSR := shape.Class == isa.CSR && i.WritesCSR()
	if raised || writesCSR && i.CSR != decode.FRM {
		l.writes = append(l.writes, registerWrite{csrKind, int(decode.FFlags), uint64(h.FCSR & flagsMask)})
	}
	if writesCSR && i.CSR != decode.FFlags {
		l.writes = append(l.writes, registerWrite{csrKind, int(decode.FRM), uint64(h.FCSR & roundingMask >> roundingShift)})
	}
	if shape.Class >= isa.Load && shape.Class <= isa.Atomic {
		l.noteAccess(i, address)
	}
	return stop
}

func (l *CommitLog) noteAccess(i decode.Instruction, address uint64) {
	h := l.hart
	if i.Class() != isa.Store && i.Op != decode.SC {
		l.accesses = appendHex(append(l.accesses, " mem "...), address, 8)
	}
	if i.Class() == isa.Load || i.Op == decode.LR || i.Op == decode.SC && h.registers()[destination(i.Rd)] != 0 {
		return
	}
	var stored [8]byte
	mustSucceed(h.memory.Read(address, stored[:i.Width]))
	l.accesses = appendHex(append(l.accesses, " mem "...), address, 8)
	l.accesses = appendHex(append(l.accesses, ' '), binary.LittleEndian.Uint64(stored[:]), i.Width)
}

func (l *CommitLog) endLine() {
	if len(l.line) == 0 {
		return
	}
	if l.awaitingResult && len(l.writes) > 0 {
		l.writes[0].value = l.hart.supplied
	}
	slices.SortFunc(l.writes, func(a, b registerWrite) int { return cmp.Or(a.number-b.number, int(a.kind-b.kind)) })
	for _, w := range l.writes {
		l.line = appendHex(append(l.line, registerLabels[w.kind][w.number]...), w.value, 8)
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

var registerLabels = func() (labels [csrKind + 1][32]string) {
	for n := range 32 {
		labels[integerKind][n], labels[floatKind][n] = fmt.Sprintf(" x%-2d ", n), fmt.Sprintf(" f%-2d ", n)
	}
	for _, csr := range []decode.CSR{decode.FFlags, decode.FRM} {
		labels[csrKind][csr] = fmt.Sprintf(" c%d_%v ", csr, csr)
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
