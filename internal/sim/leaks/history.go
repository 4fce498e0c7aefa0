package leaks

// kind is a way in which an instruction can show a secret.
type kind uint8

const (
	branch  kind = iota // the value is where it went, plus 1 if that took a jump to the very next instruction
	address             // that it touched
	latency             // in cycles

	// Those of a unit or an offload, whose insides cannot be followed.
	unitTraffic // the number of accesses, packed with their bytes
	unitAddress
	unitSize
	unitCost // its latency, packed with the time for which it keeps the unit busy

	returned // where to is the caller's affair, so it has no value
)

var kindNames = [...]string{"branch", "address", "latency", "address", "address", "address", "latency", "branch"}

// step is one thing that an instruction did.
type step struct {
	pc    uint64
	kind  kind
	value uint64
}

// sighting is the value of a step in one run.
type sighting struct {
	value   uint64
	secrets *planting
}

// history is all a region's steps, whether or not they seem to come from a secret. So it shows leaks through data that
// cannot be followed, as when it went through a pipe, or only decided a branch before the region.
type history struct {
	count   int
	digest  uint64
	kept    []keptStep // only by the first run
	differs bool       // from that, in some step
	parted  bool       // so that no later step can be compared
}

// readTime comes when the program reads a clock or polls a device. After a leak, what it finds there follows from that.
func (h *history) readTime() { h.parted = h.parted || h.differs }

type keptStep struct {
	sighting
	place uint64 // a digest of its pc, its kind and the instructions before it
}

const mostKeptSteps = 1 << 22

func mix(digest, value uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	digest = (digest ^ value) * odd
	return (digest ^ digest>>32) * odd
}

// addToHistory compares a step with the first run's, for as long as the two runs go the same way.
func (p *Probe) addToHistory(s step) {
	h, own := &p.history, p.check.own
	now := keptStep{sighting{s.value, p.latest}, mix(s.pc<<3|uint64(s.kind), p.timed)}
	switch {
	case p == own && h.count < mostKeptSteps:
		h.kept = append(h.kept, now)
	case h.parted || p.repeats || h.count >= len(own.history.kept):
	case own.history.kept[h.count].place != now.place:
		h.parted, p.check.diverted = true, true
	case own.history.kept[h.count].value != s.value:
		p.check.evidence.blame(p, s, own.history.kept[h.count].sighting)
		h.differs, h.parted = true, s.kind == branch || s.kind == unitTraffic
	}
	h.count++
	h.digest = mix(h.digest^now.place, s.value)
}
