package atmega

import "github.com/cyclesweep/cyclesweep/event"

// The flags of UCSR0A. UCSR0B has their interrupts' enable bits in the same places.
const (
	received    byte = 0x80
	transmitted byte = 0x40
	empty       byte = 0x20
)

// Their other bits.
const (
	doubleSpeed       = 0x02 // UCSR0A
	statusSettings    = 0x03
	receiverEnable    = 0x10 // UCSR0B
	transmitterEnable = 0x08
	nineBits          = 0x04
)

// uart is USART0 in its asynchronous mode. The far end never overruns it: it sends a byte when the last was read.
type uart struct {
	wiring                  Wiring
	status, control, format byte
	divisor                 uint16
	data                    byte
	now                     event.Cycles
	shifted                 event.Cycles // when the byte in the shift register will have left
	arrives                 event.Cycles // when the next byte will have come in
	idlePolls               int
	inputEnded              bool
}

func newUART(wiring Wiring) uart {
	const eightBits = 0x06
	return uart{wiring: wiring, status: empty, format: eightBits, shifted: never, arrives: never}
}

// frame returns the cycles that a byte takes, with its start, parity and stop bits.
func (u *uart) frame() event.Cycles {
	dataBits, parityBits, stopBits := 5+u.format>>1&3, u.format>>5&1, 1+u.format>>3&1
	if u.control&nineBits != 0 {
		dataBits = 9
	}
	bit := 16 * (event.Cycles(u.divisor) + 1)
	if u.status&doubleSpeed != 0 {
		bit /= 2
	}
	return bit * event.Cycles(1+dataBits+parityBits+stopBits)
}

func (u *uart) advance(now event.Cycles) {
	u.now = now
	for u.shifted <= now {
		if u.status&empty == 0 {
			u.status, u.shifted = u.status|empty, u.shifted+u.frame()
		} else {
			u.status, u.shifted = u.status|transmitted, never
		}
	}
	if u.arrives <= now {
		u.arrives = never
		data, err := u.wiring.Receive.ReadByte()
		if u.inputEnded = err != nil; !u.inputEnded {
			u.data, u.status = data, u.status|received
		}
	}
}

func (u *uart) nextChange() event.Cycles {
	next := never
	if u.control&(transmitted|empty) != 0 {
		next = u.shifted
	}
	if u.control&received != 0 {
		next = min(next, u.arrives)
	}
	return next
}

func (u *uart) mayReceive() bool {
	return u.control&receiverEnable != 0 && u.status&received == 0 && !u.inputEnded
}

// steady reports whether the status can no longer change by itself.
func (u *uart) steady() bool { return u.shifted == never && !u.mayReceive() }

// holdsUntil returns the cycle before which to read UCSR0A or UDR0 again would show the same, and change nothing.
func (u *uart) holdsUntil(address uint16) event.Cycles {
	next := min(u.shifted, u.arrives)
	if address == udr0 || next == never && u.mayReceive() {
		return u.now
	}
	return next
}

// listen starts a byte on its way in if the program wants one: its interrupt is on, or it keeps polling with
// nothing to send. Many programs enable the receiver and only print, and must not wait for a terminal.
func (u *uart) listen() {
	const waiting = 4
	if u.mayReceive() && u.arrives == never && (u.control&received != 0 || u.idlePolls >= waiting) {
		u.arrives = u.now + u.frame()
	}
}

func (u *uart) read(address uint16) byte {
	switch address {
	case ucsr0a:
		if u.shifted == never {
			u.idlePolls++
			u.listen()
		}
		return u.status
	case ucsr0b:
		return u.control
	case ucsr0c:
		return u.format
	case ubrr0l:
		return byte(u.divisor)
	case ubrr0h:
		return byte(u.divisor >> 8)
	}
	u.status, u.idlePolls = u.status&^received, 0
	u.listen()
	return u.data
}

func (u *uart) write(address uint16, value byte) {
	switch address {
	case ucsr0a:
		u.status = u.status&^(statusSettings|value&transmitted) | value&statusSettings
	case ucsr0b:
		if u.control = value; value&receiverEnable == 0 {
			u.status, u.arrives = u.status&^received, never
		}
	case ucsr0c:
		u.format = value
	case ubrr0l:
		u.divisor = u.divisor&0xf00 | uint16(value)
	case ubrr0h:
		u.divisor = uint16(value&0x0f)<<8 | u.divisor&0xff
	case udr0:
		u.send(value)
	}
	u.idlePolls = 0
	u.listen()
}

// send prints even a byte that the chip would drop, since it is part of the program's result.
func (u *uart) send(value byte) {
	u.wiring.Transmit(value)
	switch {
	case u.control&transmitterEnable == 0:
		u.wiring.Warn("UDR0 was written with the transmitter off: the chip would send nothing until TXEN0 is set")
	case u.status&empty == 0:
		u.wiring.Warn("UDR0 was written while it was full: the chip would drop the byte, so wait for UDRE0")
	case u.shifted == never:
		u.shifted = u.now + u.frame()
	default:
		u.status &^= empty
	}
}
