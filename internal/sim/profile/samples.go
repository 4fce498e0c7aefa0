package profile

import "github.com/cyclesweep/cyclesweep/cpu"

// Samples are costs, by call stack. A big program has millions of locations, each with two or three kinds of cost,
// so each has a short list of them. The zero value is empty.
type Samples struct {
	first  column[int32] // by location: its list, as a place in counts plus one
	counts column[count]
	free   int32 // a list of counts that are not in use
}

type count struct {
	amount uint64
	next   int32 // as in first
	kind   kind
}

// kind is a cpu.Cause, for cycles, or one of these.
type kind uint8

const (
	instructions kind = cpu.Causes + iota
	fetchMisses
	dataMisses
	kinds
)

func (s *Samples) add(at place, what kind, amount uint64) {
	if amount == 0 {
		return
	}
	for s.first.length <= int32(at) {
		s.first.append(0)
	}
	link := s.first.at(int32(at))
	for *link != 0 {
		c := s.counts.at(*link - 1)
		if c.kind == what {
			c.amount += amount
			return
		}
		link = &c.next
	}
	if *link = s.free; *link == 0 {
		*link = s.counts.append(count{}) + 1
	}
	c := s.counts.at(*link - 1)
	s.free, *c = c.next, count{amount: amount, kind: what}
}

// move takes each location's costs to another place, which is not a later one.
func (s *Samples) move(to []place) {
	for at := range min(s.first.length, int32(len(to))) { // any later place was emptied by an earlier move
		next := *s.first.at(at)
		for *s.first.at(at) = 0; next != 0; {
			c := s.counts.at(next - 1)
			old := *c
			c.next, s.free, next = s.free, next, old.next
			s.add(to[at], old.kind, old.amount)
		}
	}
}

func (s *Samples) of(at place) (amounts [kinds]uint64) {
	for next := *s.first.at(int32(at)); next != 0; {
		c := s.counts.at(next - 1)
		amounts[c.kind], next = c.amount, c.next
	}
	return amounts
}

// Add adds other samples to these.
func (s *Samples) Add(other *Samples) {
	for at := range place(other.first.length) {
		for what, amount := range other.of(at) {
			s.add(at, kind(what), amount)
		}
	}
}

// column is a slice that grows without moving, and so without leaving copies of itself as garbage.
type column[T any] struct {
	chunks []*[columnChunk]T
	length int32
}

const columnChunk = 1 << 12

func (c *column[T]) at(i int32) *T { return &c.chunks[uint32(i)/columnChunk][uint32(i)%columnChunk] }

func (c *column[T]) append(value T) int32 {
	if int(c.length) == len(c.chunks)*columnChunk {
		c.chunks = append(c.chunks, new([columnChunk]T))
	}
	*c.at(c.length) = value
	c.length++
	return c.length - 1
}
