package predict

import "math"

// indirectTargets predicts the indirect jumps that are not returns, from the path that led to them.
type indirectTargets struct {
	sets      [][2]target
	path      [MaxPending]uint64 // the latest targets, predicted ones included
	last      uint8
	pathShift int
	random    libcRandom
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
	ways[t.random.next()%2] = target{address: address, tag: tag}
}

// libcRandom is glibc's rand, unseeded, with which gem5 picks the way to replace. Each of its numbers is the sum
// of those 3 and 31 before it.
type libcRandom struct {
	latest [32]uint32 // a ring
	count  uint32
}

func newLibcRandom() libcRandom {
	const seeds, repeated, discarded = 31, 3, 310
	r, seed := libcRandom{count: seeds + repeated}, uint64(1)
	for i := range r.count {
		if r.latest[i%32] = uint32(seed); i == seeds-1 {
			seed = 1
		} else {
			seed = seed * 16807 % math.MaxInt32
		}
	}
	for range discarded {
		r.next()
	}
	return r
}

func (r *libcRandom) next() uint32 {
	sum := r.latest[(r.count-3)%32] + r.latest[(r.count-31)%32]
	r.latest[r.count%32] = sum
	r.count++
	return sum >> 1
}
