package predict

// This file has shortcuts for Warm. Once a prediction has been put right, little of it is left.

// Settled reports whether no prediction is pending, as after any Warm.
func (p *Predictor) Settled() bool { return p.oldest == p.next }

// WarmQuickly is Warm.
func (p *Predictor) WarmQuickly(b *Branch, next uint64) {
	t, taken := &p.tournament, bit(next != FallThrough)
	switch {
	case !p.Settled():
		p.Warm(b.PC, b.Size, b.Kind, b.Target(), next)
	case p.Bimodal != nil && b.Kind == Conditional:
		p.Bimodal.Resolve(b.PC, taken != 0, false)
	case p.Bimodal == nil && b.Kind == Conditional:
		if taken != 0 {
			*entry(t.targets, b.PC>>2) = target{next, t.targetTag(b.PC)}
		}
		history := entry(t.localHistories, b.PC>>2)
		trainBoth(entry(t.local, uint64(*history)), entry(t.global, uint64(t.history)), taken)
		*history, t.history = *history<<1|uint32(taken), t.history<<1|uint32(taken)
	case p.Bimodal == nil && b.Kind == Indirect|Return:
		t.moveTop(-1)
		global := entry(t.global, uint64(t.history))
		*global = rules.global[uint8(vote(0).went(taken))|uint8(*global)]
		t.history = t.history<<1 | uint32(taken)
	default:
		p.Warm(b.PC, b.Size, b.Kind, b.Target(), next)
	}
}

func trainBoth(local *counter, global *globalEntry, taken direction) {
	v := uint8(poll(*global, *local, 0).went(taken))
	*global, *local = rules.global[v|uint8(*global)], rules.local[v|uint8(*local)]
}
