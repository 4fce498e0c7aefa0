package leaks

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
)

// trial is one choice of values for the secrets.
type trial struct {
	name string
	// change turns the program's own value of a secret into the trial's. It does the same each time that it is asked.
	change func(id int, value []byte)
}

var ownTrial = &trial{"its own", func(int, []byte) {}}

// trial returns the nth. Small changes take turns with random secrets, most of which later give way to aimed ones.
func (c *check) trial(n int) *trial {
	switch {
	case n == 2:
		return constantTrial("all zeros", 0)
	case n == 3:
		return constantTrial("all ones", 0xff)
	case n%2 == 0:
		return c.flipTrial(n/2 - 2)
	case n > c.Trials/4 && n%8 != 1:
		if aimed := c.evidence.aim(); aimed != nil {
			return aimed
		}
	}
	return randomTrial(n)
}

func constantTrial(name string, b byte) *trial {
	return &trial{name, func(_ int, value []byte) {
		for i := range value {
			value[i] = b
		}
	}}
}

func randomTrial(n int) *trial {
	return &trial{"random", func(id int, value []byte) {
		var seed [32]byte
		binary.LittleEndian.PutUint64(seed[:], uint64(n)<<32|uint64(id))
		_, _ = rand.NewChaCha8(seed).Read(value) // it cannot fail
	}}
}

// flipTrial changes one bit of one of the first run's secrets: the first, then the last, and then any.
func (c *check) flipTrial(n int) *trial {
	secrets := c.own.secretsMet
	chosen := n % secrets
	bits := 8 * len(c.secrets.all[chosen].own[0])
	bit := rand.New(rand.NewPCG(uint64(n), 0)).IntN(bits)
	if round := n / secrets; round < 2 {
		bit = round * (bits - 1)
	}
	name := fmt.Sprintf("its own, but for bit %d of byte %d", bit%8, bit/8)
	if secrets > 1 {
		name += " of the secret " + c.secrets.all[chosen].name
	}
	return &trial{name, func(id int, value []byte) {
		if id == chosen {
			value[bit/8%len(value)] ^= 1 << (bit % 8)
		}
	}}
}

// aims are the ways to change a secret's bytes so that two operands become equal, if one of them is those bytes,
// or is their sum with or difference from something else. Chance alone seldom passes a test for equality.
var aims = []func(old uint64, given operands) uint64{
	func(old uint64, given operands) uint64 { return old ^ given.left ^ given.right },
	func(old uint64, given operands) uint64 { return old + given.right - given.left },
	func(old uint64, given operands) uint64 { return old - given.right + given.left },
}

// aim returns a trial that may turn a branch which has always gone one way, or make a divisor zero. Each site has
// its first aim before any has its second.
func (e *evidence) aim() *trial {
	var best *site
	for _, s := range e.order {
		if !s.leaks && s.first.left != s.first.right && s.aimed < len(aims) && (best == nil || s.aimed < best.aimed) {
			best = s
		}
	}
	if best == nil {
		return nil
	}
	base, given, aim := best.firstIn, best.first, aims[best.aimed]
	best.aimed++
	return &trial{"aimed at one instruction", func(id int, value []byte) {
		if base.change(id, value); id == given.from.secret() && given.from.offset() < len(value) {
			var word [8]byte
			copy(word[:], value[given.from.offset():])
			binary.LittleEndian.PutUint64(word[:], aim(binary.LittleEndian.Uint64(word[:]), given))
			copy(value[given.from.offset():], word[:])
		}
	}}
}
