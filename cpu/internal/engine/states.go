package engine

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"unsafe"
)

// stateTable numbers the states that the pipeline has been in. They are most of a memo, and mostly zeros, so it keeps
// them packed: each group of lanes becomes a mask, and the lanes that are not zero.
type stateTable struct {
	states []knownState
	packed []lane
	slots  []stateSlot // a hash table, at most half full
}

type lane = uint16

const groupLanes = 16

type knownState struct {
	from, to uint32 // in packed
	hash     uint32
	first    uint32 // its first question; zero until it has been left once
}

type stateSlot struct {
	hash   uint32
	number uint32 // from 1
}

var stateSeed = maphash.MakeSeed()

// number returns the number of a state, new or not. It may write zeros after the state.
func (t *stateTable) number(state []byte) uint32 {
	if 2*len(t.states) >= len(t.slots) {
		t.rehash(max(64, 4*len(t.slots)))
	}
	state = append(state, make([]byte, -len(state)&(2*groupLanes-1))...)
	groups := unsafe.Slice((*[groupLanes]lane)(unsafe.Pointer(&state[0])), len(state)/(2*groupLanes))
	t.packed = reserve(t.packed, (len(groups)+1)*(groupLanes+1), lanesPerStep*MaxSteps)
	from := len(t.packed)
	packed := pack(t.packed[from:cap(t.packed)], groups)
	hash := uint32(maphash.Bytes(stateSeed, unsafe.Slice((*byte)(unsafe.Pointer(&packed[0])), 2*len(packed))))
	for i := hash; ; i++ {
		switch slot := &t.slots[i&uint32(len(t.slots)-1)]; {
		case slot.number == 0:
			t.packed = t.packed[:from+len(packed)]
			t.states = append(reserve(t.states, 1, MaxSteps/stepsPerState), knownState{from: uint32(from), to: uint32(len(t.packed)), hash: hash})
			*slot = stateSlot{hash, uint32(len(t.states))}
			return slot.number - 1
		case slot.hash == hash && slices.Equal(t.lanes(slot.number-1), packed):
			return slot.number - 1
		}
	}
}

func (t *stateTable) lanes(number uint32) []lane {
	return t.packed[t.states[number].from:t.states[number].to]
}

// pack does not branch on a lane, which a host could not predict.
func pack(room []lane, groups [][groupLanes]lane) []lane {
	used := 0
	for g := range groups {
		out, n, mask := (*[2 * groupLanes]lane)(room[used:]), uint32(1), uint32(0)
		put := func(value lane) {
			kept := -uint32(value) >> 31
			out[n%(2*groupLanes)] = value
			n, mask = n+kept, 2*mask+kept
		}
		for _, four := range (*[groupLanes / 4]uint64)(unsafe.Pointer(&groups[g])) {
			put(lane(four))
			put(lane(four >> 16))
			put(lane(four >> 32))
			put(lane(four >> 48))
		}
		out[0], used = bits.Reverse16(lane(mask)), used+int(n)
	}
	return room[:used]
}

// unpack puts a state in a buffer, and some zeros after it.
func (t *stateTable) unpack(buffer []byte, number uint32) []byte {
	buffer = buffer[:0]
	for packed := t.lanes(number); len(packed) > 0; {
		var group [groupLanes / 4]uint64
		n := 1
		for mask := packed[0]; mask != 0; mask, n = mask&(mask-1), n+1 {
			i := bits.TrailingZeros16(mask) % groupLanes
			group[i/4] |= uint64(packed[n]) << (i % 4 * 16)
		}
		buffer, packed = append(buffer, (*[2 * groupLanes]byte)(unsafe.Pointer(&group))[:]...), packed[n:]
	}
	return buffer
}

// keep drops the states whose new number is gone, and closes the gaps.
func (t *stateTable) keep(numbers []uint32) {
	states, packed := t.states[:0], t.packed[:0]
	for old, s := range t.states {
		if numbers[old] != gone {
			from := len(packed)
			packed = append(packed, t.packed[s.from:s.to]...)
			states = append(states, knownState{from: uint32(from), to: uint32(len(packed)), hash: s.hash})
		}
	}
	t.states, t.packed = states, packed
	t.rehash(len(t.slots))
}

func (t *stateTable) rehash(size int) {
	t.slots = extend(t.slots[:0], size, size)
	for number, s := range t.states {
		i := s.hash
		for t.slots[i&uint32(size-1)].number != 0 {
			i++
		}
		t.slots[i&uint32(size-1)] = stateSlot{s.hash, uint32(number + 1)}
	}
}
