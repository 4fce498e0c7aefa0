package atmega

import (
	"math"
	"math/bits"

	"github.com/cyclesweep/cyclesweep/event"
)

// A timer's flags, as Timer1's lie in TIFR and ETIFR, and their enable bits in TIMSK and ETIMSK.
const (
	compareC byte = 0x01 // the one in the extended registers
	overflow byte = 0x04
	compareB byte = 0x08
	compareA byte = 0x10
	capture  byte = 0x20

	timerBits = overflow | compareB | compareA | capture
)

type waveform uint8

const (
	normal                waveform = iota // and CTC
	fastPWM                               // takes new compare values as it wraps
	phaseCorrect                          // counts up and down, and takes them at the top
	phaseFrequencyCorrect                 // takes them at the bottom
)

// A mode's top is a number, or one of these.
const (
	topOCR1A = iota
	topICR1
)

// modes is the data sheet's table of waveform generation modes. Mode 13 is reserved.
var modes = [16]struct {
	waveform waveform
	top      uint16
}{
	{normal, 0xffff}, {phaseCorrect, 0xff}, {phaseCorrect, 0x1ff}, {phaseCorrect, 0x3ff},
	{normal, topOCR1A}, {fastPWM, 0xff}, {fastPWM, 0x1ff}, {fastPWM, 0x3ff},
	{phaseFrequencyCorrect, topICR1}, {phaseFrequencyCorrect, topOCR1A}, {phaseCorrect, topICR1}, {phaseCorrect, topOCR1A},
	{normal, topICR1}, {normal, 0xffff}, {fastPWM, topICR1}, {fastPWM, topOCR1A},
}

// timer is a Timer/Counter, without its pins. It jumps over the counts at which nothing happens.
type timer struct {
	narrow, ownPrescaler bool // it has 8 bits; it is Timer0

	controlA, controlB byte
	flags, enabled     byte
	high               byte // the one latch through which the high byte of each 16-bit register goes
	count, captured    uint16
	compare, buffered  [3]uint16 // A, B and C: in force, and as last written
	down               bool
	justWritten        bool         // a write to the count blocks the next compare match
	period             event.Cycles // of a tick, or 0 if the timer stands still
	now                event.Cycles
	prescalerReset     event.Cycles
	quietUntil         event.Cycles // what nextFlag has worked out, until a tick or a write outdates it
}

var compareFlags = [3]byte{compareA, compareB, compareC}

const clockSelect, narrowOutputs = 0x07, 0x30

var prescales, ownPrescales = [8]event.Cycles{0, 1, 8, 64, 256, 1024}, [8]event.Cycles{0, 1, 8, 32, 64, 128, 256, 1024}

func (t *timer) largest() uint16 {
	if t.narrow {
		return math.MaxUint8
	}
	return math.MaxUint16
}

func (t *timer) external() bool { return t.controlB&clockSelect != 0 && t.period == 0 }

// mode returns the waveform, its top, and the flag that ICR1 raises there if it is the top.
func (t *timer) mode() (w waveform, top uint16, topFlag byte) {
	switch mode := modes[t.controlB>>1&0x0c|t.controlA&0x03]; mode.top {
	case topOCR1A:
		return mode.waveform, t.compare[0], 0
	case topICR1:
		return mode.waveform, t.captured, capture
	default:
		return mode.waveform, mode.top & t.largest(), 0
	}
}

// ticksBy counts the prescaler's ticks up to a cycle. It runs whether or not the timer does.
func (t *timer) ticksBy(cycle event.Cycles) event.Cycles {
	return (cycle - t.prescalerReset) >> bits.TrailingZeros64(uint64(t.period))
}

func (t *timer) advance(now event.Cycles) {
	for now >= t.quietUntil && now >= t.nextFlag() {
		t.glide(t.quietUntil - 1)
		t.tick()
		t.now, t.quietUntil = t.quietUntil, 0
	}
	t.glide(now)
}

// glide moves on to a cycle that comes before the next flag.
func (t *timer) glide(now event.Cycles) {
	if t.period != 0 {
		ticks := uint16(t.ticksBy(now) - t.ticksBy(t.now))
		if t.down {
			ticks = -ticks
		}
		t.count += ticks
	}
	t.now = now
}

func (t *timer) resetPrescaler() { t.prescalerReset, t.quietUntil = t.now, 0 }

// quietTicks returns how many ticks from now do nothing but move the count.
func (t *timer) quietTicks() event.Cycles {
	if t.justWritten {
		return 0
	}
	_, top, _ := t.mode()
	quiet := uint16(math.MaxUint16)
	for _, mark := range [...]uint16{t.compare[0], t.compare[1], t.compare[2], top, 0, 1, t.largest()} {
		if t.down {
			quiet = min(quiet, t.count-mark)
		} else {
			quiet = min(quiet, mark-t.count)
		}
	}
	return event.Cycles(quiet)
}

// tick is one clock of the timer. A match raises its flag as the count moves on.
func (t *timer) tick() {
	w, top, topFlag := t.mode()
	for i, value := range t.compare {
		if t.count == value && !t.justWritten {
			t.flags |= compareFlags[i]
		}
	}
	atTop := t.count == top
	t.justWritten = false
	if atTop {
		t.flags |= topFlag
	}
	if w >= phaseCorrect {
		t.tickUpAndDown(w, atTop)
		return
	}
	if w == normal && t.count == t.largest() || w == fastPWM && atTop {
		t.flags |= overflow
		t.compare = t.buffered
	}
	if t.count = (t.count + 1) & t.largest(); atTop {
		t.count = 0
	}
}

func (t *timer) tickUpAndDown(w waveform, atTop bool) {
	if atTop && w == phaseCorrect || t.count == 0 && w == phaseFrequencyCorrect {
		t.compare = t.buffered
	}
	if t.down = (t.down || atTop) && t.count != 0; !t.down {
		t.count = (t.count + 1) & t.largest()
	} else if t.count--; t.count == 0 {
		t.flags |= overflow
	}
}

// nextChange is nextFlag, if any of the flags may interrupt.
func (t *timer) nextChange() event.Cycles {
	if t.enabled == 0 {
		return never
	}
	return t.nextFlag()
}

// nextFlag returns the cycle of the next tick that may raise a flag.
func (t *timer) nextFlag() event.Cycles {
	if t.quietUntil == 0 {
		t.quietUntil = t.afterTicks(t.quietTicks() + 1)
	}
	return t.quietUntil
}

func (t *timer) afterTicks(n event.Cycles) event.Cycles {
	if t.period == 0 {
		return never
	}
	return t.prescalerReset + (t.ticksBy(t.now)+n)*t.period
}

// compareUnit returns which of A, B and C has a byte at the address.
func compareUnit(address uint16) int {
	switch address &^ 1 {
	case ocr1a:
		return 0
	case ocr1b:
		return 1
	}
	return 2
}

func (t *timer) read(address uint16) byte {
	switch address {
	case tccr1a:
		return t.controlA
	case tccr1b:
		return t.controlB
	case tccr1c:
		return 0
	case tccrNarrow:
		return t.controlA>>2&narrowOutputs | t.controlA&1<<6 | t.controlB
	case tcnt1:
		t.high = byte(t.count >> 8)
		return byte(t.count)
	case icr1:
		t.high = byte(t.captured >> 8)
		return byte(t.captured)
	case tcnt1 + 1, icr1 + 1:
		return t.high
	}
	return byte(t.buffered[compareUnit(address)] >> (address & 1 * 8)) // these are read without the latch
}

func (t *timer) write(address uint16, value byte) {
	const reservedInB = 0x20
	switch word := uint16(t.high)<<8 | uint16(value); address {
	case tccr1a:
		t.controlA = value
	case tccr1b:
		t.controlB = value &^ reservedInB
	case tccrNarrow: // its four modes are Timer1's 0, 1, 4 and 5
		t.controlA, t.controlB = value&narrowOutputs<<2|value>>6&1, value&0x0f
	case tcnt1:
		t.count, t.justWritten = word, true
	case icr1:
		t.captured = word
	case ocr1a, ocr1b, ocr1c:
		t.buffered[compareUnit(address)] = word
	case tcnt1 + 1, icr1 + 1, ocr1a + 1, ocr1b + 1, ocr1c + 1:
		t.high = value
	}
	if t.period = prescales[t.controlB&clockSelect]; t.ownPrescaler {
		t.period = ownPrescales[t.controlB&clockSelect]
	}
	w, _, _ := t.mode()
	if w == normal {
		t.compare = t.buffered
	}
	t.down, t.quietUntil = t.down && w >= phaseCorrect, 0
}
