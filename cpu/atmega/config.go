package atmega

import "github.com/cyclesweep/cyclesweep/event"

// Config is the avr section of a machine. The part itself has no wait states on its own memories.
type Config struct {
	SRAMWaitStates  event.Cycles `yaml:"sram_wait_states" min:"0" max:"255" default:"0" help:"Cycles added for each byte read from or written to SRAM, the stack included."`
	FlashWaitStates event.Cycles `yaml:"flash_wait_states" min:"0" max:"255" default:"0" help:"Cycles added for each word fetched from flash, and for each LPM or ELPM."`
}
