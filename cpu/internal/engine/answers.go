package engine

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/internal/native"
)

// A compiled step runs straight on with one answer. On any other it jumps to a chain of comparisons, each at the head
// of the code for one more answer. This file lengthens the chains.

// node is a compiled step.
type node struct {
	unknown            native.Address // where its chains end, and leave to Go
	other              chain
	firstKnown         uint32 // in paths.known
	known, comparisons uint8
	number             uint32 // of its fan, from 1; for an end, of its count
}

// chain is the jumps that are taken when no comparison has matched. Zero is none.
type chain [2]native.Link

// knownExit is a jump that is taken on just one answer, and so needs no comparison.
type knownExit struct {
	link   native.Link
	answer uint64
}

// fan spreads the many answers of a return or an indirect jump over several chains, by a hash.
type fan struct {
	starts [fanWays]native.Address
	chains [fanWays]native.Link
}

const fanWays, mostComparisons = 32, 2

// way is a start that waits for a commit.
type way struct {
	start *native.Address
	to    native.Address
}

func (c *compiler) landChain(links chain) {
	for _, link := range links {
		if link != 0 {
			c.Land(link)
		}
	}
}

// attach makes one more answer of a compiled step lead to the next instruction.
func (c *compiler) attach(n *node, answer uint64) {
	if n.number == 0 && n.comparisons == mostComparisons {
		c.addFan(n)
	}
	if n.number != 0 {
		f, index := c.fans[n.number-1], (answer>>1^answer>>bits.Len(fanWays))%fanWays
		if f.chains[index] == 0 {
			c.newWays = append(c.newWays, way{&f.starts[index], c.Here()})
		}
		f.chains[index] = c.compare(n, chain{f.chains[index]}, answer)
	} else if n.other != (chain{}) {
		n.other = chain{c.compare(n, n.other, answer)}
		n.comparisons++
	}
	for _, k := range c.known[n.firstKnown:][:n.known] {
		if k.answer == answer {
			c.Land(k.link)
		}
	}
}

func (c *compiler) compare(n *node, after chain, answer uint64) (differs native.Link) {
	c.landChain(after)
	differs = c.Branch(native.NotEqual, Scratch[0], native.Const(answer))
	c.Aim(differs, n.unknown)
	return differs
}

func (c *compiler) addFan(n *node) {
	answer, index, f := Scratch[0], Scratch[1], new(fan)
	for i := range f.starts {
		f.starts[i] = n.unknown
	}
	c.fans = append(c.fans, f)
	n.number = uint32(len(c.fans))
	c.landChain(n.other)
	c.Op32(native.ShiftRight, index, answer, native.Const(bits.Len(fanWays)-1))
	c.Op32(native.Xor, index, index, answer)
	c.Op32(native.And, index, index, native.Const((fanWays-1)<<1))
	c.JumpTo(At(&c.Coder, &f.starts[0]).Indexed(index, 4))
}
