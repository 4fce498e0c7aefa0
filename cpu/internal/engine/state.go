package engine

import (
	"encoding/binary"
	"slices"
)

// State is a pipeline's state as bytes. One Walk method both saves and restores it: each call here either
// writes its argument or overwrites it.
type State struct {
	bytes     []byte
	read      int
	restoring bool
	world     *World
}

// Byte visits a small number.
func Byte[T ~uint8](s *State, v *T) {
	if s.restoring {
		*v = T(s.bytes[s.read])
		s.read++
	} else {
		s.bytes = append(s.bytes, byte(*v))
	}
}

// Number visits a number that is not negative.
func Number[T ~int | ~int32 | ~int64 | ~uint16 | ~uint32 | ~uint64](s *State, v *T) {
	if s.restoring {
		value, size := binary.Uvarint(s.bytes[s.read:])
		*v = T(value)
		s.read += size
	} else {
		s.bytes = binary.AppendUvarint(s.bytes, uint64(*v))
	}
}

// Bools visits up to eight flags.
func (s *State) Bools(flags ...*bool) {
	var packed uint8
	for i, flag := range flags {
		if *flag {
			packed |= 1 << i
		}
	}
	Byte(s, &packed)
	if s.restoring {
		for i, flag := range flags {
			*flag = packed>>i&1 != 0
		}
	}
}

// Inst visits an instruction, which may be nil.
func (s *State) Inst(inst **Inst) {
	var id uint32
	if *inst != nil {
		id = (*inst).id
	}
	Number(s, &id)
	if s.restoring {
		*inst = s.world.byID[id]
	}
}

// Word visits a place in the trace, by its age.
func (s *State) Word(word *Word) {
	age := s.world.Age(*word)
	Number(s, &age)
	if s.restoring {
		*word = s.world.nextWord - Word(age)
	}
}

// Queue visits a slice. When it is restored, each element starts from its zero value.
func Queue[T any](s *State, queue *[]T, visit func(*T, *State)) {
	length := len(*queue)
	Number(s, &length)
	if s.restoring {
		*queue = slices.Grow((*queue)[:0], length)[:length]
		clear(*queue)
	}
	for i := range *queue {
		visit(&(*queue)[i], s)
	}
}
