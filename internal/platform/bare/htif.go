package bare

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// htif is Spike's interface to the host: two doublewords in the program, named tohost and fromhost.
type htif struct {
	board    *Board
	command  uint64 // tohost
	written  uint8  // a bit for each byte of it that has been stored since the last command
	fromHost uint64
}

type (
	tohost   struct{ *htif }
	fromhost struct{ *htif }
)

func (b *Board) mapHTIF() {
	b.htif.board = b
	if address, ok := b.program.Variable("tohost"); ok {
		b.hart.MapDevice(address, 8, address, tohost{&b.htif})
	}
	if address, ok := b.program.Variable("fromhost"); ok {
		b.hart.MapDevice(address, 8, address, fromhost{&b.htif})
	}
}

// Store acts once all of the command is there, in whichever order its halves come. A program that writes only one
// half shows that it has finished by writing it again, or by waiting.
func (t tohost) Store(offset uint64, width uint8, value uint64) {
	bytes := uint8(1<<width-1) << offset
	if t.written&bytes != 0 {
		t.flush()
	}
	t.command = stored(t.command, offset, width, value)
	if t.written |= bytes; t.written == 0xff {
		t.flush()
	}
}

func (t tohost) Load(offset uint64, _ uint8) uint64 {
	t.flush()
	return t.command >> (8 * offset)
}

func (f fromhost) Store(offset uint64, width uint8, value uint64) {
	f.fromHost = stored(f.fromHost, offset, width, value)
}

func (f fromhost) Load(offset uint64, _ uint8) uint64 {
	f.flush()
	return f.fromHost >> (8 * offset)
}

// flush carries out whatever is in tohost.
func (h *htif) flush() {
	const payloadBits = 48
	const system, getChar, putChar = 0x0000, 0x0100, 0x0101 // a device, and one of its commands
	b, command := h.board, h.command
	h.command, h.written = 0, 0
	if command == 0 || b.ending != nil {
		return
	}
	switch kind, payload := command>>payloadBits, command&(1<<payloadBits-1); {
	case kind == system && payload&1 != 0:
		if payload != 1 { // as Spike does, since riscv-tests give the failed case in no other way
			b.options.Warn(fmt.Sprintf("the program reported a failure through tohost, with the code %d", payload>>1))
		}
		b.exit(payload >> 1)
	case kind == system:
		words := b.loadWords(payload, 8, 8)
		b.store(payload, appendWord(nil, uint64(b.proxiedCall(words[0], words[1:])), 8))
		h.fromHost = 1
	case kind == putChar:
		b.print(byte(payload))
		h.fromHost = putChar << payloadBits
	case kind == getChar:
		if received, err := b.stdin.ReadByte(); err == nil {
			h.fromHost = getChar<<payloadBits | 0x100 | uint64(received)
		}
	default:
		b.fail(riscv.SIGILL, "it wrote %#x to tohost before pc %s, and HTIF has only the devices 0 (calls) and 1 (console)", command, b.place(b.hart.PC))
	}
}
