package aeskey

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/units"
)

// A schedule names a way to expand a key. Only standard is AES.
type schedule string

// The schedules.
const (
	// standard is FIPS 197's. Each S-box reads the word just before it, so every word waits for the last.
	standard schedule = "standard"
	// pipelined has each S-box read the first word made since the one before, not the last.
	pipelined schedule = "pipelined"
	// forkJoin is pipelined, with the later half of the subkeys made from the main key on a second chain.
	forkJoin schedule = "forkjoin"
)

const (
	maxKeyWords = 8
	maxWords    = 4 * (maxKeyWords + 7)
)

// A recipe makes one word: the word at base, XORed with what becomes of the word at feed.
// Both the values and the ready times follow from the recipes.
type recipe struct {
	base, feed    int
	chain, column int  // which S-box and which XOR gates it uses
	substitutes   bool // feed goes through the S-box
	constant      word // if not zero, feed is rotated too and this is XORed in
}

// recipes returns those of the words that follow a key of the given length.
func (s schedule) recipes(keyWords int) []recipe {
	rounds := keyWords + 6
	fork := 4 * (rounds/2 + 1)
	run := keyWords // the words from one S-box to the next
	if keyWords == maxKeyWords {
		run /= 2
	}

	recipes := make([]recipe, 0, 4*(rounds+1)-keyWords)
	chain, start, constant := 0, keyWords, word(1)
	for i := keyWords; i < 4*(rounds+1); i++ {
		if s == forkJoin && i == fork {
			chain, start = 1, fork
		}
		// What comes before a chain's first word is the main key.
		back := func(n int) int {
			if i-n < start {
				return i - n - start + keyWords
			}
			return i - n
		}
		r := recipe{base: back(keyWords), feed: back(1), chain: chain, column: (i - start) % keyWords}
		r.substitutes = r.column%run == 0
		if r.column == 0 {
			r.constant, constant = constant, double(constant)
		}
		switch {
		case chain == 1 && i == fork:
			r.feed = 2
		case r.substitutes && (s == pipelined || s == forkJoin):
			r.feed = back(run)
		}
		recipes = append(recipes, r)
	}
	return recipes
}

// expand fills in the words that follow the key.
func expand(words []word, recipes []recipe) {
	made := words[len(words)-len(recipes):]
	for i, r := range recipes {
		feed := words[r.feed]
		if r.constant != 0 {
			feed = bits.RotateLeft32(feed, -8)
		}
		if r.substitutes {
			feed = substitute(feed, feed, feed, feed)
		}
		made[i] = words[r.base] ^ feed ^ r.constant
	}
}

// readyTimes returns the cycle in which each word exists, counting from the start of the expansion.
// Each chain has one S-box stage, which includes the round constant, and XOR gates for each word of the key.
func readyTimes(keyWords int, recipes []recipe, sbox, xor units.Operation) []event.Cycles {
	var free [2]struct {
		sbox event.Cycles
		xor  [maxKeyWords]event.Cycles
	}
	use := func(free *event.Cycles, cost units.Operation, from event.Cycles) event.Cycles {
		start := max(from, *free)
		*free = start + cost.Gap()
		return start + cost.Latency
	}
	ready := make([]event.Cycles, keyWords, maxWords)
	for _, r := range recipes {
		feed := ready[r.feed]
		if r.substitutes {
			feed = use(&free[r.chain].sbox, sbox, feed)
		}
		ready = append(ready, use(&free[r.chain].xor[r.column], xor, max(feed, ready[r.base])))
	}
	return ready
}
