package engine

import "github.com/cyclesweep/cyclesweep/isa"

// strides guesses the addresses of loads on a wrong path, which no hart runs. The wrong-path load that matters
// most is the one past the end of a loop over an array, since it is the likeliest to miss. So a load that has
// just taken the same stride twice is taken to do so again.
type strides [1 << 10]struct {
	last           uint64
	stride, before int32
}

func (s *strides) note(pc, address uint64) {
	load := &s[pc/2%uint64(len(s))]
	load.last, load.stride, load.before = address, int32(address-load.last), load.stride
}

// next gives up at the end of a page, since the addresses are physical.
func (s *strides) next(pc uint64) (address uint64, likely bool) {
	load := &s[pc/2%uint64(len(s))]
	address = load.last + uint64(load.stride)
	return address, load.stride != 0 && load.stride == load.before && (address^load.last)>>isa.PageBits == 0
}
