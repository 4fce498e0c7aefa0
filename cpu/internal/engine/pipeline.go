package engine

import (
	"encoding/binary"
	"slices"
	"unsafe"
)

// Pipeline is a cycle-by-cycle model of a core. What a Tick does may depend only on its configuration, on what
// Walk visits and on what the World tells it. It never sees the time, so it counts down.
type Pipeline interface {
	// Tick runs one cycle, and says what the cycle is charged to.
	Tick() (*Inst, Cause)
	// Walk saves or restores all state, with Flat and Queue.
	Walk(s *State)
	// Tidy comes before a state is remembered. It subtracts shift from each Word that may still be asked about.
	// It also zeroes what can no longer matter, other Words included, so that equivalent states look alike.
	Tidy(shift Word)
	// Restart drops what was fetched and goes on from pc. Everything that was issued has committed.
	Restart(pc uint64)
	// Quiet reports whether nothing is on its way to or from memory.
	Quiet() bool
}

// Timer counts cycles down. It is small, as everything in a state should be.
type Timer int16

// State is a pipeline's state as bytes. One Walk both saves and restores it.
type State struct {
	bytes     []byte // saved so far, or still to be restored
	restoring bool
}

// Flat visits a value by copying its bytes. It may hold numbers, flags and *Insts, and no other reference.
func Flat[T any](s *State, v *T) { s.visit(unsafe.Pointer(v), unsafe.Sizeof(*v)) }

// Queue visits a slice of such values.
func Queue[T any](s *State, queue *[]T) {
	if s.restoring {
		length := int(binary.LittleEndian.Uint16(s.bytes))
		s.bytes, *queue = s.bytes[2:], slices.Grow((*queue)[:0], length)[:length]
	} else {
		s.bytes = binary.LittleEndian.AppendUint16(s.bytes, uint16(len(*queue)))
	}
	if q := *queue; len(q) > 0 {
		s.visit(unsafe.Pointer(&q[0]), uintptr(len(q))*unsafe.Sizeof(q[0]))
	}
}

// visit may copy an *Inst behind the collector's back, since the program keeps every one alive.
func (s *State) visit(at unsafe.Pointer, size uintptr) {
	if value := unsafe.Slice((*byte)(at), size); s.restoring {
		s.bytes = s.bytes[copy(value, s.bytes):]
	} else {
		s.bytes = append(s.bytes, value...)
	}
}
