package keccak

import "math/bits"

const (
	laneCount = 25
	rounds    = 24
)

// lanes is a Keccak-f[1600] state, with lane (x, y) at x + 5y.
type lanes [laneCount]uint64

// A round's constant has ones only at bits 2^j - 1, so the hardware keeps seven bits, with j at bit j.
var roundConstants = func() (constants [rounds]uint8) {
	lfsr := uint8(1) // FIPS 202, algorithm 5
	for round := range constants {
		for j := range 7 {
			constants[round] |= lfsr & 1 << j
			lfsr = lfsr<<1 ^ lfsr>>7*0x71
		}
	}
	return constants
}()

// Lane i is rotated by rotation[i] and moves to destination[i] (FIPS 202, algorithms 2 and 3).
var rotation, destination = func() (rotation, destination [laneCount]uint8) {
	x, y := 1, 0
	for t := range laneCount - 1 {
		from := x + 5*y
		x, y = y, (2*x+3*y)%5
		rotation[from], destination[from] = uint8((t+1)*(t+2)/2%64), uint8(x+5*y)
	}
	return rotation, destination
}()

func (a *lanes) theta() {
	var parity [5]uint64
	for x := range parity {
		parity[x] = a[x] ^ a[x+5] ^ a[x+10] ^ a[x+15] ^ a[x+20]
	}
	left, here := parity[4], parity[0]
	for x, right := range [5]uint64{parity[1], parity[2], parity[3], parity[4], parity[0]} {
		d := left ^ bits.RotateLeft64(right, 1)
		a[x] ^= d
		a[x+5] ^= d
		a[x+10] ^= d
		a[x+15] ^= d
		a[x+20] ^= d
		left, here = here, right
	}
}

func (a *lanes) rhoPi() {
	before := *a
	for i := range before {
		a[destination[i]] = bits.RotateLeft64(before[i], int(rotation[i]))
	}
}

func (a *lanes) chiIota(round uint32) {
	for y := 0; y < laneCount; y += 5 {
		row := (*[5]uint64)(a[y:])
		b0, b1, b2, b3, b4 := row[0], row[1], row[2], row[3], row[4]
		row[0], row[1], row[2], row[3], row[4] = b0^b2&^b1, b1^b3&^b2, b2^b4&^b3, b3^b0&^b4, b4^b1&^b0
	}
	constant := uint64(roundConstants[round])
	for j := range 7 {
		a[0] ^= constant >> j & 1 << (1<<j - 1)
	}
}

// firstStage leaves in a what the pipeline register latches.
func (a *lanes) firstStage(register cut) {
	a.theta()
	if register == afterPi {
		a.rhoPi()
	}
}

// secondStage finishes the round from what the pipeline register holds.
func (a *lanes) secondStage(register cut, round uint32) {
	if register != afterPi {
		a.rhoPi()
	}
	a.chiIota(round)
}
