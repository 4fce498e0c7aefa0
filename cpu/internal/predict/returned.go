package predict

// Returned takes an address off the return stack, for a call whose return the pipeline never saw.
// Whatever is pending after that call was on a wrong path.
func (p *Predictor) Returned(to uint64) {
	if b := p.Bimodal; b != nil {
		if b.stack[0] == to {
			b.stack = append(b.stack[:copy(b.stack, b.stack[1:])], 0)
		}
		return
	}
	t := &p.tournament
	for i := p.next; i != p.oldest && t.stack[t.top] != to; i-- {
		// Its effect on the stack is taken back now, and the rest when the pipeline drops it.
		switch made := &p.pending[(i-1)%MaxPending]; {
		case made.kind&Call != 0:
			t.moveTop(-1)
			made.kind &^= Call
		case made.kind&Return != 0:
			t.moveTop(1)
			t.stack[t.top] = made.popped
			made.kind &^= Return | Indirect
		}
	}
	if t.stack[t.top] == to {
		t.moveTop(-1)
	}
}
