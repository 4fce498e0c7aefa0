package predict

// indirectTargets predicts the indirect jumps that are not returns, from the path that led to them.
type indirectTargets struct {
	sets      [][2]target
	path      [MaxPending]uint64 // the latest targets, predicted ones included
	last      uint8
	pathShift int
	random    uint32
}

func usesPath(made *prediction) bool { return made.kind&(Indirect|Return) == Indirect }

func (t *indirectTargets) push(address uint64) {
	t.last++
	t.path[t.last] = address
}

func (t *indirectTargets) set(made *prediction) (ways *[2]target, tag uint64) {
	index := made.pc>>2 ^ uint64(made.global&pathHistory)
	for age := range pathLength {
		index ^= t.path[t.last-uint8(age)] >> (2 + age*t.pathShift)
	}
	return entry(t.sets, index), made.pc >> 2 & tagMask
}

// find returns zero if there is no entry.
func (t *indirectTargets) find(made *prediction) uint64 {
	ways, tag := t.set(made)
	for _, way := range ways {
		if way.tag == tag && way.address != 0 {
			return way.address
		}
	}
	return 0
}

func (t *indirectTargets) learn(made *prediction, address uint64) {
	ways, tag := t.set(made)
	for i := range ways {
		if ways[i].tag == tag {
			ways[i].address = address
			return
		}
	}
	t.random ^= t.random << 13
	t.random ^= t.random >> 17
	t.random ^= t.random << 5
	ways[t.random>>31] = target{address: address, tag: tag}
}
