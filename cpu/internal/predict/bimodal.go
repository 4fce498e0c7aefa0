package predict

// Bimodal is CVA6's predictor. Its tables have no tags and are indexed by half-word.
//
// It keeps no history and repairs nothing, so a pipeline that trains it on each branch as that is resolved
// can use it directly, without pending predictions.
type Bimodal struct {
	counters []counter
	targets  []uint64 // zero is empty
	stack    []uint64 // the top first; zero is empty
	stats    *Stats
}

// untrained is a counter that has seen no branch. It trains as one at zero does.
const untrained counter = 4

func newBimodal(c BimodalConfig, stats *Stats) *Bimodal {
	b := &Bimodal{
		counters: make([]counter, c.Counters), targets: make([]uint64, c.Targets), stack: make([]uint64, c.ReturnStack),
		stats: stats,
	}
	for i := range b.counters {
		b.counters[i] = untrained
	}
	return b
}

// Direction returns 1 if the conditional branch at pc is predicted taken, or else 0. An untrained one is taken
// if backward is 1.
func (b *Bimodal) Direction(pc uint64, backward uint8) uint64 {
	b.stats.Lookups++
	b.stats.Conditional++
	return (0b1100 | uint64(backward)<<untrained) >> (*entry(b.counters, pc>>1) & 7) & 1
}

// Resolve teaches it the outcome of a conditional branch.
func (b *Bimodal) Resolve(pc uint64, taken, mispredicted bool) {
	b.stats.Mispredicted += uint64(bit(mispredicted))
	c := entry(b.counters, pc>>1)
	*c &^= untrained
	c.train(bit(taken))
}

// Jump returns where fetch goes after the jump at pc, or FallThrough. A direct jump holds its target.
func (b *Bimodal) Jump(pc uint64, size uint8, kind Kind, target uint64) uint64 {
	b.stats.Lookups++
	switch {
	case kind&Return != 0:
		target = b.stack[0]
		if last := len(b.stack) - 1; kind&Shadowed == 0 {
			for i := range last {
				b.stack[i] = b.stack[i+1]
			}
			b.stack[last] = 0
		}
	case kind&Indirect != 0:
		target = *entry(b.targets, pc>>1)
		b.stats.TargetHits += uint64(bit(target != 0))
	}
	if kind&(Call|Shadowed) == Call {
		for i := len(b.stack) - 1; i > 0; i-- {
			b.stack[i] = b.stack[i-1]
		}
		b.stack[0] = pc + uint64(size)
	}
	if target == 0 {
		return FallThrough
	}
	return target
}

// Retarget teaches it where a mispredicted jump went.
func (b *Bimodal) Retarget(pc uint64, kind Kind, next uint64) {
	b.stats.Mispredicted++
	b.retarget(pc, kind, next)
}

func (b *Bimodal) retarget(pc uint64, kind Kind, next uint64) {
	if kind&(Indirect|Return) == Indirect && next != FallThrough {
		*entry(b.targets, pc>>1) = next
	}
}

func (b *Bimodal) predict(made *prediction, size uint8, target uint64) uint64 {
	if made.kind&Conditional == 0 {
		target = b.Jump(made.pc, size, made.kind, target)
	} else if b.Direction(made.pc, uint8(bit(target < made.pc))) == 0 {
		target = FallThrough
	}
	made.vote = vote(0).went(bit(target != FallThrough))
	return target
}
