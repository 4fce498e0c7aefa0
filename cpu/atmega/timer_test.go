package atmega

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/cyclesweep/cyclesweep/event"
)

func (t *timer) writeWord(address, value uint16) {
	t.write(address+1, byte(value>>8))
	t.write(address, byte(value))
}

func (t *timer) start(mode, clock byte) {
	t.write(tccr1a, mode&3)
	t.write(tccr1b, mode>>2<<3|clock)
}

// The data sheet's formulas: a single slope takes TOP + 1 ticks, and a dual one 2 × TOP.
func TestEachModeHasItsPeriod(t *testing.T) {
	for mode, c := range map[byte]struct {
		flag   byte
		period event.Cycles
	}{
		0: {overflow, 65536}, 1: {overflow, 510}, 2: {overflow, 1022}, 3: {overflow, 2046},
		4: {compareA, 101}, 5: {overflow, 256}, 6: {overflow, 512}, 7: {overflow, 1024},
		8: {overflow, 600}, 9: {overflow, 200}, 10: {capture, 600}, 11: {compareA, 200},
		12: {capture, 301}, 14: {overflow, 301}, 15: {overflow, 101},
	} {
		clock := timer{enabled: c.flag}
		clock.writeWord(ocr1a, 100)
		clock.writeWord(icr1, 300)
		clock.start(mode, 3)
		var raised []event.Cycles
		for len(raised) < 3 {
			if clock.advance(clock.nextChange()); clock.flags&c.flag != 0 {
				raised = append(raised, clock.now)
				clock.flags &^= c.flag
			}
		}
		assert.Equal(t, 64*c.period, raised[2]-raised[1], "mode %d", mode)
	}
}

func TestTheHighByteIsLatchedByTheLow(t *testing.T) {
	var clock timer
	clock.writeWord(tcnt1, 0x01ff)
	clock.start(0, 1)
	low := clock.read(tcnt1)
	clock.advance(1)
	assert.Equal(t, []byte{0xff, 0x01}, []byte{low, clock.read(tcnt1 + 1)})
}

func TestJumpingOverQuietTicksChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var jumping, ticking timer
		value := rapid.OneOf(rapid.Uint16Range(0, 300), rapid.Uint16Range(0xff00, 0xffff))
		for range 12 {
			mode, word := rapid.ByteRange(0, 15).Draw(t, "mode"), value.Draw(t, "word")
			address := rapid.SampledFrom([]uint16{tcnt1, ocr1a, ocr1b, ocr1c, icr1}).Draw(t, "register")
			for _, clock := range []*timer{&jumping, &ticking} {
				clock.flags = 0
				clock.writeWord(address, word)
				clock.start(mode, 1)
			}
			for range rapid.IntRange(0, 1500).Draw(t, "cycles") {
				ticking.now++
				ticking.tick()
			}
			jumping.advance(ticking.now)
			ticking.quietUntil = jumping.quietUntil
			require.Equal(t, ticking, jumping)
		}
	})
}
