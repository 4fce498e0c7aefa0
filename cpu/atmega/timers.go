package atmega

import "github.com/cyclesweep/cyclesweep/event"

// timers are the chip's four. Each is a Timer1 behind other addresses and other bits of the flag registers.
type timers struct {
	all   [4]timer
	inUse int // the first few, so that a program with only Timer1 pays for no other
}

// The places in timers.all.
const timer1, timer3, timer0, timer2 = 0, 1, 2, 3

func newTimers() timers {
	return timers{inUse: 1, all: [4]timer{timer0: {narrow: true, ownPrescaler: true}, timer2: {narrow: true}}}
}

// timerRegister says which timer has a register, and where Timer1 has the same one.
type timerRegister struct {
	timer uint8
	as    uint16 // zero if it is no timer's
}

var timerRegisters = func() (at [HostPort]timerRegister) {
	for first, third := range map[uint16]uint16{icr1: icr3, ocr1a: ocr3a, ocr1b: ocr3b, ocr1c: ocr3c, tcnt1: tcnt3, tccr1b: tccr3b} {
		for i := range uint16(2) {
			at[first+i], at[third+i] = timerRegister{timer1, first + i}, timerRegister{timer3, first + i}
		}
	}
	at[tccr1c], at[tccr3c] = timerRegister{timer1, tccr1c}, timerRegister{timer3, tccr1c}
	for timer, ocr := range map[uint8]uint16{timer0: ocr0, timer2: ocr2} {
		at[ocr], at[ocr+1], at[ocr+2] = timerRegister{timer, ocr1a}, timerRegister{timer, tcnt1}, timerRegister{timer, tccrNarrow}
	}
	return at
}()

func (ts *timers) use(r timerRegister, now event.Cycles) *timer {
	ts.inUse = max(ts.inUse, int(r.timer)+1)
	t := &ts.all[r.timer]
	t.advance(now)
	return t
}

func (ts *timers) advance(now event.Cycles) {
	for i := range ts.inUse {
		ts.all[i].advance(now)
	}
}

// nextChange returns the cycle of the next tick that may interrupt.
func (ts *timers) nextChange() event.Cycles {
	next := never
	for i := range ts.inUse {
		next = min(next, ts.all[i].nextChange())
	}
	return next
}

// nextFlag returns the cycle of the next tick that may raise a flag.
func (ts *timers) nextFlag() event.Cycles {
	next := never
	for i := range ts.inUse {
		next = min(next, ts.all[i].nextFlag())
	}
	return next
}

func (ts *timers) interrupting() (flags byte) {
	for i := range ts.inUse {
		flags |= ts.all[i].flags & ts.all[i].enabled
	}
	return flags
}

// flags returns TIFR or ETIFR.
func (ts *timers) flags(address uint16) byte {
	if address == etifr {
		return ts.all[timer3].flags&timerBits | ts.all[timer3].flags&compareC<<1 | ts.all[timer1].flags&compareC
	}
	pair := func(t *timer) byte { return t.flags&overflow>>2 | t.flags&compareA>>3 }
	return pair(&ts.all[timer2])<<6 | ts.all[timer1].flags&timerBits | pair(&ts.all[timer0])
}

// shareOut gives each timer its bits of TIFR and ETIFR, or of TIMSK and ETIMSK.
func shareOut(plain, extended byte) [4]byte {
	pair := func(bits byte) byte { return bits&1<<2 | bits&2<<3 }
	return [4]byte{
		timer1: plain&timerBits | extended&compareC, timer3: extended&timerBits | extended>>1&compareC,
		timer0: pair(plain), timer2: pair(plain >> 6),
	}
}

func (ts *timers) clearFlags(plain, extended byte) {
	for i, bits := range shareOut(plain, extended) {
		ts.all[i].flags &^= bits
	}
}

func (ts *timers) enable(plain, extended byte) {
	for i, bits := range shareOut(plain, extended) {
		ts.all[i].enabled = bits
	}
}

// The bits of SFIOR that reset Timer0's prescaler, and the one that the others share.
const resetOwnPrescaler, resetSharedPrescaler = 0x02, 0x01

func (ts *timers) resetPrescalers(bits byte, now event.Cycles) {
	for i := range ts.all {
		if t := &ts.all[i]; t.ownPrescaler && bits&resetOwnPrescaler != 0 || !t.ownPrescaler && bits&resetSharedPrescaler != 0 {
			t.advance(now)
			t.resetPrescaler()
		}
	}
}
