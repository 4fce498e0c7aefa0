package avr

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"

	"github.com/cyclesweep/cyclesweep/cpu/atmega"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa/avr"
)

// avr-gcc lays the memories out one after another in a single address space.
const (
	dataSpace   = 0x800000
	eepromSpace = 0x810000
	fuseSpace   = 0x820000 // and beyond it, the lock bits and the signature
)

// The architecture in an AVR file's flags. That of the ATmega128 is avr51.
const (
	architectureMask = 0x7f
	avr51            = 51
)

// image is what loading a program has found out about it.
type image struct {
	symbols    elffile.Symbols
	flashBytes uint64
	ramBytes   uint64 // of static data
	lastWord   uint16 // of the code, where avr-libc's exit spins
	exit       uint16 // where it begins, or 0 if no symbol says
}

// load checks that the file is for this part, and programs the flash and the EEPROM with it.
func load(data []byte, core *atmega.Core) (image, error) {
	file, err := elffile.Parse(data)
	switch {
	case err != nil:
		return image{}, err
	case file.Machine != elf.EM_AVR:
		return image{}, fmt.Errorf("it is a program for %s, and the machine is an ATmega128: build it with avr-gcc -mmcu=atmega128, or choose another machine",
			elffile.Describe(file.Machine))
	case file.Type != elf.ET_EXEC:
		return image{}, fmt.Errorf("it is not a linked program (its type is %v): link it with avr-gcc -mmcu=atmega128", file.Type)
	case file.Flags&architectureMask != avr51:
		return image{}, fmt.Errorf("it was built for another AVR (architecture avr%d): build it with -mmcu=atmega128", file.Flags&architectureMask)
	}
	if part := partName(data); part != "" && part != "atmega128" && part != "atmega128a" {
		return image{}, fmt.Errorf("it was built for the %s, whose registers and memories differ: build it with -mmcu=atmega128", part)
	}
	m := image{symbols: file.Symbols}
	for _, segment := range file.Segments {
		if err := m.place(segment, core); err != nil {
			return image{}, err
		}
	}
	if m.flashBytes == 0 {
		return image{}, errors.New("it has nothing to put in flash")
	}
	if at, ok := file.Variable("_exit"); ok {
		m.exit = uint16(at / 2)
	}
	if at, ok := file.Variable("__brkval"); ok && at >= dataSpace+avr.SRAMStart && at+1 < dataSpace+avr.SRAMEnd {
		core.Hart.HeapTopAt = uint16(at - dataSpace)
	}
	return m, nil
}

func (m *image) place(s elffile.Segment, core *atmega.Core) error {
	hart := core.Hart
	if at := s.Address - eepromSpace; s.Address >= eepromSpace && s.Address < fuseSpace {
		if at+uint64(len(s.Data)) > uint64(len(core.EEPROM)) {
			return errors.New("its EEMEM variables do not fit in the ATmega128's 4 KiB of EEPROM")
		}
		copy(core.EEPROM[at:], s.Data)
	}
	if s.Address >= dataSpace && s.Address < eepromSpace {
		end := s.Address - dataSpace + s.Size
		if end > avr.SRAMEnd {
			return fmt.Errorf("its variables reach address %#x, and the ATmega128's 4 KiB of SRAM end at %#x: move constants to flash with PROGMEM", end-1, avr.SRAMEnd-1)
		}
		m.ramBytes += s.Size
		hart.StackFloor = max(hart.StackFloor, uint16(end))
	}
	if s.Physical >= dataSpace || len(s.Data) == 0 {
		return nil
	}
	end := s.Physical + uint64(len(s.Data))
	if end > avr.FlashBytes {
		return fmt.Errorf("it reaches address %#x of flash, and the ATmega128 has 128 KiB", end-1)
	}
	copy(hart.Flash[s.Physical:], s.Data)
	m.flashBytes += uint64(len(s.Data))
	if s.Physical == 0 {
		m.lastWord = uint16(end/2 - 1)
	}
	return nil
}

// partName returns the part that avr-libc's start-up code names in its note, or "" if there is no such note.
func partName(data []byte) string {
	const (
		header  = "\x01\x00\x00\x00AVR\x00" // the note's type and owner
		nameAt  = 33                        // after the memories' sizes and a table of one string
		longest = 32
	)
	_, note, _ := bytes.Cut(data, []byte(header))
	if len(note) < nameAt {
		return ""
	}
	name, _, _ := bytes.Cut(note[nameAt:], []byte{0})
	if len(name) > longest || !bytes.HasPrefix(name, []byte("at")) {
		return ""
	}
	return string(name)
}
