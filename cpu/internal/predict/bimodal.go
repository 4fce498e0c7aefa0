package predict

// bimodal is CVA6's predictor. Its tables have no tags and are indexed by half-word.
type bimodal struct {
	counters []bimodalEntry
	targets  []uint64 // zero is empty
	stack    []uint64 // the top first; zero is empty
}

type bimodalEntry struct {
	direction counter
	valid     bool
}

func newBimodal(c BimodalConfig) bimodal {
	return bimodal{
		counters: make([]bimodalEntry, c.Counters),
		targets:  make([]uint64, c.Targets),
		stack:    make([]uint64, c.ReturnStack),
	}
}

func (b *bimodal) predict(made *prediction, end, target uint64, stats *Stats) uint64 {
	switch {
	case made.kind&Conditional != 0:
		e := entry(b.counters, made.pc>>1)
		if e.valid && !e.direction.high() || !e.valid && target >= made.pc {
			target = 0
		}
	case made.kind&Return != 0:
		target = b.stack[0]
		if made.kind&Shadowed == 0 {
			copy(b.stack, b.stack[1:])
			b.stack[len(b.stack)-1] = 0
		}
	case made.kind&Indirect != 0:
		target = *entry(b.targets, made.pc>>1)
		stats.TargetHits += uint64(bit(target != 0))
	}
	if made.kind&(Call|Shadowed) == Call {
		copy(b.stack[1:], b.stack)
		b.stack[0] = end
	}
	made.taken = target != 0
	if target == 0 {
		return FallThrough
	}
	return target
}

func (b *bimodal) correct(made *prediction, next uint64) {
	if made.taken && made.kind&(Indirect|Return) == Indirect {
		*entry(b.targets, made.pc>>1) = next
	}
}

func (b *bimodal) train(made *prediction) {
	if made.kind&Conditional != 0 {
		e := entry(b.counters, made.pc>>1)
		e.direction.train(made.taken)
		e.valid = true
	}
}
