// Package predict holds the branch predictors, which any pipeline can use.
//
// A pipeline calls Predict for each branch and jump that it fetches. The predictions stay pending, oldest first,
// until it confirms, corrects or drops them. It names one by the number of predictions that came after it.
package predict

import "github.com/cyclesweep/cyclesweep/isa"

// Kind is what fetch can tell about a branch from its bits.
type Kind uint8

// The traits of a branch. A direct jump has none.
const (
	Conditional Kind = 1 << iota
	Indirect
	Call
	Return
	// Shadowed leaves the bimodal return stack as it is. CVA6 does that to the second branch of a fetched word.
	Shadowed
)

// KindOf returns the kind of a branch or jump.
func KindOf(shape *isa.Shape) Kind {
	var kind Kind
	if shape.Class == isa.Branch {
		kind |= Conditional
	}
	if shape.Class == isa.JumpIndirect {
		kind |= Indirect
	}
	if shape.Flags&isa.Call != 0 {
		kind |= Call
	}
	if shape.Flags&isa.Return != 0 {
		kind |= Return
	}
	return kind
}

// FallThrough is the prediction that fetch goes straight on. No instruction is at an odd address.
const FallThrough uint64 = 1

// MaxPending is the most predictions that a pipeline may have in flight.
const MaxPending = 256

// Stats are the predictor's counters.
type Stats struct {
	Lookups      uint64 `stat:"lookups" help:"branches and jumps predicted, wrong paths included"`
	Conditional  uint64 `stat:"conditional" help:"conditional branches predicted, wrong paths included"`
	Mispredicted uint64 `stat:"mispredicted" help:"branches and jumps whose prediction was corrected"`
	TargetHits   uint64 `stat:"target_hits" help:"look-ups that found an entry in the target buffer"`
}

// prediction is what is needed to train on a branch, or to take its prediction back.
type prediction struct {
	pc            uint64
	popped        uint64 // what a return took off the stack
	global, local uint32 // the histories that it saw
	kind          Kind
	vote          vote
}

// Predictor is one predictor of either kind.
type Predictor struct {
	Stats        Stats
	oldest, next uint32   // the pending predictions, as indices that wrap
	Bimodal      *Bimodal // or else
	tournament   tournament
	pending      [MaxPending]prediction
}

// New returns a predictor that has seen nothing.
func New(config Config) *Predictor {
	if config.Kind == "bimodal" {
		p := new(Predictor)
		p.Bimodal = newBimodal(config.Bimodal, &p.Stats)
		return p
	}
	return &Predictor{tournament: newTournament(config.Tournament)}
}

// Predict returns where fetch goes after the branch at pc, or FallThrough. A direct branch holds its target.
func (p *Predictor) Predict(pc uint64, size uint8, kind Kind, target uint64) uint64 {
	if p.next-p.oldest == MaxPending {
		p.Confirm(MaxPending - 1)
	}
	made := &p.pending[p.next%MaxPending]
	p.next++
	made.pc, made.kind = pc, kind
	if p.Bimodal != nil {
		return p.Bimodal.predict(made, size, target)
	}
	p.Stats.Lookups++
	p.Stats.Conditional += uint64(kind & Conditional)
	return p.tournament.predict(made, pc+uint64(size), &p.Stats)
}

// Confirm trains on every pending prediction but the youngest few.
func (p *Predictor) Confirm(younger uint32) {
	for ; p.next-p.oldest > younger; p.oldest++ {
		if made := &p.pending[p.oldest%MaxPending]; p.Bimodal == nil {
			p.tournament.train(made)
		} else if made.kind&Conditional != 0 {
			p.Bimodal.Resolve(made.pc, made.vote.taken() != 0, false)
		}
	}
}

// Drop takes back the youngest n predictions, as far as this kind of predictor can.
func (p *Predictor) Drop(n uint32) {
	for ; n > 0 && p.next != p.oldest; n-- {
		p.next--
		if p.Bimodal == nil {
			p.tournament.undo(&p.pending[p.next%MaxPending])
		}
	}
}

// Correct drops the younger predictions, and puts right the one before them: its branch went to next, which may
// be FallThrough. That one stays pending.
func (p *Predictor) Correct(younger uint32, next uint64) {
	p.Stats.Mispredicted++
	p.correct(younger, next)
}

func (p *Predictor) correct(younger uint32, next uint64) {
	if p.Drop(younger); p.Settled() { // warming has confirmed it meanwhile
		return
	}
	made := &p.pending[(p.next-1)%MaxPending]
	made.vote = made.vote.went(bit(next != FallThrough))
	if p.Bimodal != nil {
		p.Bimodal.retarget(made.pc, made.kind, next)
	} else {
		p.tournament.correct(made, next)
	}
}

// Warm predicts a branch and trains on it at once. Next may be FallThrough.
func (p *Predictor) Warm(pc uint64, size uint8, kind Kind, target, next uint64) {
	counted := p.Stats
	if p.Predict(pc, size, kind, target) != next {
		p.correct(0, next)
	}
	p.Confirm(0)
	p.Stats = counted
}

// direction is 1 for taken or up, and otherwise 0.
type direction uint8

func bit(b bool) direction {
	if b {
		return 1
	}
	return 0
}

// counter is a saturating two-bit counter.
type counter uint8

func (c counter) high() direction { return direction(c >> 1) }

func (c *counter) train(up direction) { *c = trained[(counter(up)<<2|*c)&7] }

var trained = [8]counter{0, 0, 1, 2, 1, 2, 3, 3}

// entry returns the entry that the low bits of index select, in a table whose size is a power of two.
func entry[T any](table []T, index uint64) *T { return &table[index&uint64(len(table)-1)] }
