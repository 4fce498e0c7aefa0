package memory

import "math/bits"

// frameAllocator hands out physical frames. The nth new frame is frame n for seed 0, and for any other seed
// the nth of a permutation of them all, which is computed and never stored.
type frameAllocator struct {
	count uint64
	seed  uint64
	next  uint64   // the ordinal of the next new frame
	freed []uint32 // used again first, newest first
}

func newFrameAllocator(count, seed uint64) frameAllocator {
	return frameAllocator{count: count, seed: seed}
}

func (a *frameAllocator) take() (uint32, bool) {
	if n := len(a.freed); n > 0 {
		frame := a.freed[n-1]
		a.freed = a.freed[:n-1]
		return frame, true
	}
	ordinal, ok := a.reserve(1)
	if !ok {
		return 0, false
	}
	return a.frame(ordinal), true
}

func (a *frameAllocator) release(frame uint32) { a.freed = append(a.freed, frame) }

// reserve sets aside a run of ordinals, and returns the first.
func (a *frameAllocator) reserve(frames uint64) (uint64, bool) {
	if frames > a.count-a.next {
		return 0, false
	}
	a.next += frames
	return a.next - frames, true
}

// frame applies a Feistel network, again and again until the result is in range, which keeps it one-to-one.
func (a *frameAllocator) frame(ordinal uint64) uint32 {
	if a.seed == 0 {
		return uint32(ordinal)
	}
	const rounds = 4
	half := (bits.Len64(a.count-1) + 1) / 2
	mask := uint64(1)<<half - 1
	key := mix(a.seed)
	for {
		left, right := ordinal>>half, ordinal&mask
		for round := range uint64(rounds) {
			left, right = right, left^mix(key+right*rounds+round)&mask
		}
		if ordinal = left<<half | right; ordinal < a.count {
			return uint32(ordinal)
		}
	}
}

// mix is SplitMix64's output function.
func mix(v uint64) uint64 {
	v = (v ^ v>>30) * 0xbf58476d1ce4e5b9
	v = (v ^ v>>27) * 0x94d049bb133111eb
	return v ^ v>>31
}
