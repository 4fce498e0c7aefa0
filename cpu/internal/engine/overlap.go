package engine

import (
	"math/bits"

	"github.com/cyclesweep/cyclesweep/isa"
)

// The questions here compare a load with older stores.

// Coverage is how much of a load an older store wrote.
type Coverage uint8

// The coverages.
const (
	Disjoint Coverage = iota
	Partial
	Covered
)

// Coverage compares the addresses of a load and a store.
func (w *World) Coverage(load *Inst, loadWord Word, store *Inst, storeWord Word) Coverage {
	return Coverage(w.ask(step{
		kind: askCoverage, word: w.place(loadWord), width: load.Width,
		extra: int32(w.place(storeWord)), otherWidth: store.Width,
	}))
}

func (w *World) coverage(q *step) Coverage {
	return covers(w.address(int16(q.extra)), q.otherWidth, w.address(q.word), q.width)
}

func covers(store uint64, storeWidth uint8, load uint64, loadWidth uint8) Coverage {
	switch {
	case !overlap(load, loadWidth, store, storeWidth):
		return Disjoint
	case store <= load && load+uint64(loadWidth) <= store+uint64(storeWidth):
		return Covered
	default:
		return Partial
	}
}

// Stores is a set of stores that are older than some load.
type Stores struct {
	ages   uint64 // a bit for each, by the words from it to the load
	widest uint8
	tooOld bool
}

// Add puts in a store that is so many words older than the load.
func (s *Stores) Add(store *Inst, age Word) {
	s.ages |= 1 << age
	s.widest, s.tooOld = max(s.widest, store.Width), s.tooOld || age >= 64
}

// Apart is one question in place of a Coverage for each store. If it reports true, they are all Disjoint.
func (w *World) Apart(load *Inst, word Word, stores Stores) bool {
	return !stores.tooOld &&
		w.ask(step{kind: askApart, word: w.place(word), width: load.Width, argument: stores.ages, otherWidth: stores.widest}) == 0
}

// nearStores answers askApart.
func (w *World) nearStores(q *step) uint64 {
	load := w.address(q.word)
	for ages := q.argument; ages != 0; ages &= ages - 1 {
		if overlap(load, q.width, w.address(q.word-int16(bits.TrailingZeros64(ages))), q.otherWidth) {
			return 1
		}
	}
	return 0
}

func (w *World) address(place int16) uint64 { return isa.Access(w.operand(place)).Address() }

// overlap takes one comparison, which a host predicts well.
func overlap(a uint64, aSize uint8, b uint64, bSize uint8) bool {
	return a-b+uint64(aSize)-1 < uint64(aSize+bSize-1)
}
