package predict

// CopyTraining takes all that another predictor of the same Config has learnt. It keeps what describes where its own
// program is: the return stack, the global history and the path.
func (p *Predictor) CopyTraining(from *Predictor) {
	if p.Bimodal != nil {
		copy(p.Bimodal.counters, from.Bimodal.counters)
		copy(p.Bimodal.targets, from.Bimodal.targets)
		return
	}
	t, other := &p.tournament, &from.tournament
	copy(t.localHistories, other.localHistories)
	copy(t.local, other.local)
	copy(t.global, other.global)
	copy(t.targets, other.targets)
	copy(t.indirect.sets, other.indirect.sets)
}
