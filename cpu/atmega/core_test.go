package atmega

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/avr"
)

const (
	nop  = 0x0000
	sei  = 0x9478
	reti = 0x9518
)

// newCore returns a chip with a stack, and with Z pointing into SRAM.
func newCore(config Config, words ...uint16) *Core {
	c := New(config, Wiring{Queue: new(event.Queue), Clock: event.Clock{Period: 62500}, Warn: func(string) {}})
	_, _ = binary.Encode(c.Hart.Flash[:], binary.LittleEndian, append(words, make([]uint16, 64)...))
	c.Hart.SP, c.Hart.Data[31] = 0x1000, 2
	c.Profiles = []*Profile{new(Profile)}
	return c
}

func TestCyclesAreTheDataSheets(t *testing.T) {
	for _, c := range []struct {
		name                string
		words               []uint16
		cycles, sram, flash event.Cycles
	}{
		{"ADD", []uint16{0x0c01}, 1, 0, 1},
		{"ADIW", []uint16{0x9601}, 2, 0, 1},
		{"MUL", []uint16{0x9c23}, 2, 0, 1},
		{"BREQ, not taken", []uint16{0xf009}, 1, 0, 1},
		{"BRNE, taken", []uint16{0xf409}, 2, 0, 1},
		{"SBRS, no skip", []uint16{0xfe00}, 1, 0, 1},
		{"SBRC over an ADIW that looks like a JMP", []uint16{0xfc00, 0x960c}, 2, 0, 2},
		{"SBIC over LDS", []uint16{0x99d8, 0x9000}, 3, 0, 3},
		{"RJMP", []uint16{0xc005}, 2, 0, 1},
		{"IJMP", []uint16{0x9409}, 2, 0, 1},
		{"JMP", []uint16{0x940c, 9}, 3, 0, 2},
		{"RCALL", []uint16{0xd005}, 3, 2, 1},
		{"ICALL", []uint16{0x9509}, 3, 2, 1},
		{"CALL", []uint16{0x940e, 9}, 4, 2, 2},
		{"RET", []uint16{0x9508}, 4, 2, 1},
		{"RETI", []uint16{reti}, 4, 2, 1},
		{"LD -Z", []uint16{0x9002}, 2, 1, 1},
		{"LD X, of a register", []uint16{0x900c}, 2, 0, 1},
		{"STD Z+5", []uint16{0x8205}, 2, 1, 1},
		{"LDS", []uint16{0x9000, 0x100}, 2, 1, 2},
		{"STS, to a port", []uint16{0x9200, 0x62}, 2, 0, 2},
		{"PUSH", []uint16{0x920f}, 2, 1, 1},
		{"POP", []uint16{0x900f}, 2, 1, 1},
		{"LPM", []uint16{0x95c8}, 3, 0, 2},
		{"OUT", []uint16{0xba0b}, 1, 0, 1},
		{"SBI", []uint16{0x9ad8}, 2, 0, 1},
	} {
		for _, config := range []Config{{}, {SRAMWaitStates: 10, FlashWaitStates: 100}} {
			core := newCore(config, c.words...)
			_, _, err := core.Run(1)
			require.NoError(t, err, c.name)
			assert.Equal(t, c.cycles+c.sram*config.SRAMWaitStates+c.flash*config.FlashWaitStates, core.Now(), c.name)
			var stack event.Cycles
			for _, cycles := range core.Profiles[0].Totals(config).Causes {
				stack += cycles
			}
			assert.Equal(t, core.Now(), stack, c.name)
		}
	}
}

func TestOneInstructionRunsAfterSEIAndAfterRETI(t *testing.T) {
	program := make([]uint16, 2*vectorOverflow+1)
	program[0], program[2*vectorCompareA], program[2*vectorOverflow] = sei, reti, reti
	c := newCore(Config{}, program...)
	c.timers.all[timer1].flags, c.timers.all[timer1].enabled = compareA|overflow, compareA|overflow
	var pcs []uint16
	for range 6 {
		_, _, err := c.Run(avr.MaxBatch)
		require.NoError(t, err)
		pcs = append(pcs, c.Hart.PC)
		if len(pcs) == 3 {
			assert.Equal(t, overflow, c.timers.all[timer1].flags, "the lower vector goes first, and clears its own flag")
		}
	}
	assert.Equal(t, []uint16{1, 2, 2, 3, 3, 4}, pcs)
	assert.Equal(t, event.Cycles(4+2*(4+4)), c.Now())
}

func TestWakingTakesFourCyclesMore(t *testing.T) {
	const sleep = 0x9588
	c := newCore(Config{}, sei, sleep, nop)
	c.Write(mcucr, sleepEnable)
	c.Write(timsk, overflow)
	c.Write(tccr1b, 2)
	for range 3 {
		_, stop, err := c.Run(1)
		require.NoError(t, err)
		require.Equal(t, avr.Paused, stop)
	}
	assert.Equal(t, uint16(2*vectorOverflow+1), c.Hart.PC)
	assert.Equal(t, event.Cycles(8*65536+4+4+1), c.Now())
}
