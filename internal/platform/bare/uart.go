package bare

import "github.com/cyclesweep/cyclesweep/isa/riscv"

// uart is a 16550 that sends in no time. It has no interrupt, which would need a PLIC.
type uart struct {
	board     *Board
	registers [8]byte
	divisor   [2]byte
	polls     int // of the line status, since a byte was sent or received
	idle      int // of those, the last that found no register changed
	before    [32]uint64
}

// The UART's registers, and some of their bits.
const (
	uartData        = 0
	uartFIFO        = 2
	uartLineControl = 3
	uartLineStatus  = 5

	divisorLatch     = 0x80
	dataReady        = 0x01
	transmitterEmpty = 0x60
)

// pollsForInput tells a program that waits for input from one that only checks that it may send, for which the
// host must not wait on its standard input.
const pollsForInput = 8

func (u *uart) latched(register uint64) bool {
	return register < uint64(len(u.divisor)) && u.registers[uartLineControl]&divisorLatch != 0
}

func (u *uart) Load(offset uint64, _ uint8) uint64 {
	switch register := offset % 8; {
	case u.latched(register):
		return uint64(u.divisor[register])
	case register == uartData && u.ready():
		u.polls = 0
		received, _ := u.board.stdin.ReadByte()
		return uint64(received)
	case register == uartFIFO:
		const nothingPending, fifosOn = 0x01, 0xc0
		return nothingPending | uint64(u.registers[uartFIFO]&1)*fifosOn
	case register == uartLineStatus:
		if u.polls++; u.ready() {
			return transmitterEmpty | dataReady
		}
		u.checkStarved()
		return transmitterEmpty
	default:
		return uint64(u.registers[register])
	}
}

func (u *uart) ready() bool {
	if u.polls < pollsForInput {
		return false
	}
	_, err := u.board.stdin.Peek(1)
	return err == nil
}

// checkStarved ends a program that does nothing but poll for input that will never come.
func (u *uart) checkStarved() {
	b := u.board
	if u.idle++; u.polls < pollsForInput || b.hart.X != u.before || b.mayBeInterrupted() {
		u.idle, u.before = 0, b.hart.X
	}
	if u.idle >= longestStorm {
		b.fail(riscv.SIGKILL, "it waits for input from the UART before pc %s, and standard input has ended", b.place(b.hart.PC))
	}
}

func (u *uart) Store(offset uint64, _ uint8, value uint64) {
	switch register := offset % 8; {
	case u.latched(register):
		u.divisor[register] = byte(value)
	case register == uartData:
		u.polls = 0
		u.board.print(byte(value))
	default:
		u.registers[register] = byte(value)
	}
}
