package atmega

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/avr"
)

// The bits of EECR.
const (
	eepromRead        byte = 0x01
	eepromWrite       byte = 0x02
	eepromMasterWrite byte = 0x04
	eepromInterrupt   byte = 0x08
)

// The data sheet's times: the core halts for a read and at the start of a write, which then goes on by itself.
const (
	eepromReadHalt, eepromWriteHalt event.Cycles = 4, 2
	eepromWriteTime                              = 8448 * event.Microsecond
)

// eeprom is the state of EECR. The address and the data lie in the hart's I/O space.
type eeprom struct {
	control            byte
	masterEnd, written event.Cycles // when each of those two bits clears
}

func (e *eeprom) advance(now event.Cycles) {
	if now >= e.masterEnd {
		e.control &^= eepromMasterWrite
	}
	if now >= e.written {
		e.control &^= eepromWrite
	}
}

func (e *eeprom) busy() bool { return e.control&eepromWrite != 0 }
func (e *eeprom) interrupting() bool {
	return e.control&(eepromInterrupt|eepromWrite) == eepromInterrupt
}

// holdsUntil returns when EECR will next change by itself.
func (e *eeprom) holdsUntil() event.Cycles {
	switch {
	case e.control&eepromMasterWrite != 0:
		return e.masterEnd
	case e.busy():
		return e.written
	}
	return never
}

func (e *eeprom) nextChange() event.Cycles {
	if e.control&eepromInterrupt != 0 && e.busy() {
		return e.written
	}
	return never
}

// controlEEPROM is a write to EECR.
func (b *bus) controlEEPROM(value byte) {
	c, e := b.core, &b.eeprom
	data := &c.Hart.Data
	cell := &c.EEPROM[(int(data[eear+1])<<8|int(data[eear]))%len(c.EEPROM)]
	armed := e.control&eepromMasterWrite != 0
	e.control = e.control&eepromWrite | value&(eepromInterrupt|eepromMasterWrite)
	if !armed { // it lasts four cycles from the end of this instruction
		e.masterEnd = c.now + c.cycles[avr.ChangeIOBit] + 4
	}
	switch {
	case e.busy():
	case value&eepromWrite != 0 && armed:
		*cell, e.control, e.written = data[eedr], e.control|eepromWrite, c.now+c.wiring.Clock.Cycle(eepromWriteTime)
		c.halt(c.Hart.PC, eepromWriteHalt)
		c.Hart.Pause() // the batch was planned without the halt
	case value&eepromRead != 0:
		data[eedr] = *cell
		c.halt(c.Hart.PC, eepromReadHalt)
		c.Hart.Pause()
	}
}
