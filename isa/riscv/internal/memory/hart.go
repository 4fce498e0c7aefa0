package memory

import (
	"math/bits"
	"sync"
	"unsafe"
)

const tlbEntries = 1 << 14

// TLB lets a hart reach memory without a call. Both halves are direct mapped.
type TLB struct {
	Loads, Stores Windows
}

// spareTLBs saves a sweep of small runs a third of its garbage.
var spareTLBs sync.Pool

func newTLB() *TLB {
	if t, ok := spareTLBs.Get().(*TLB); ok {
		*t = TLB{} // only now, so that a process with one run never touches all of it
		return t
	}
	return new(TLB)
}

// Release lets a later Memory take over this one's TLB. Neither it nor its hart may be used again.
func (m *Memory) Release() {
	spareTLBs.Put(m.tlb)
	m.tlb = nil
}

// Windows is one half of a TLB.
type Windows [tlbEntries]Window

// Fold is how far down the top of a 32-bit address is moved into the index of its window. Otherwise the stack and
// the libraries, which begin a round distance apart, would keep taking one another's.
const Fold = 14

// For returns the only window that may hold an address.
func (w *Windows) For(address uint64) *Window {
	low := uint32(address)
	return &w[(low^low>>Fold)/PageSize%tlbEntries]
}

// Window is a stretch of one page that may be accessed directly: all of it, unless stores must keep clear of
// instructions. An access of 1<<n bytes lies within it if address-Start < Fits[n], so one comparison checks the
// tag, the permission and the crossing of a page. The zero Window holds nothing.
type Window struct {
	Start    uint64
	Physical uint64
	Host     unsafe.Pointer
	Fits     [4]uint16
}

// Holds reports whether an access of 1, 2, 4 or 8 bytes lies within the window.
func (w *Window) Holds(address uint64, width uint8) bool {
	return address-w.Start < uint64(w.Fits[bits.TrailingZeros8(width)&3])
}

func (w *Window) open(p *page, pageAddress, from, to uint64) {
	// Indexing the data would check it for nil by reading it, which is a cache miss on the host.
	w.Start, w.Physical, w.Host = pageAddress+from, p.physical(from), unsafe.Add(unsafe.Pointer(p.data), from)
	for n := range w.Fits {
		w.Fits[n] = uint16(max(0, int(to-from)+1-1<<n))
	}
}

func (t *TLB) forget(address uint64) {
	t.Loads.For(address).Fits = [4]uint16{}
	t.Stores.For(address).Fits = [4]uint16{}
}

// Watcher hears of changes to code.
type Watcher struct {
	// Changed follows when watched instructions are written, moved, unmapped or made not executable.
	Changed func()
	// Changing comes before an executable page is written, or first touched. It may not come again for that page
	// until Rearm.
	Changing func(address uint64)
	// Remapped tells of a range that is, or was until now, partly executable, and whose pages or permissions change.
	Remapped func(start, end uint64)
}

// Port is the side of a Memory that only its hart uses.
type Port struct {
	*Memory
	TLB     *TLB
	watched []uint64 // the addresses of pages
	holes   []Mapping
}

// Attach connects a Memory to its one hart. Progress is a count that grows as the hart runs.
func Attach(m *Memory, progress *uint64, watcher Watcher) Port {
	m.progress, m.watcher = progress, watcher
	return Port{Memory: m, TLB: m.tlb}
}

// Refill is Translate for a Read or a Write, and also opens a window around the address if there can be one.
func (port *Port) Refill(address uint64, need Permission) (uint64, error) {
	p, err := port.touch(address, need)
	if err != nil {
		return 0, err
	}
	offset := address % PageSize
	start, end := address-offset, address-offset+PageSize
	for _, hole := range port.holes {
		if hole.End <= address {
			start = max(start, hole.End)
		} else {
			end = min(end, max(hole.Start, address))
		}
	}
	base := address - offset
	switch from, to := start-base, end-base; {
	case need == Read:
		port.TLB.Loads.For(address).open(p, base, from, to)
	case p.watched == nil:
		port.TLB.Stores.For(address).open(p, base, from, to)
	case !p.watched.overlaps(offset, 1):
		gapFrom, gapTo := p.watched.gapAround(offset)
		port.TLB.Stores.For(address).open(p, base, max(from, gapFrom), min(to, gapTo))
	}
	return p.physical(address), nil
}

// Exclude keeps every window clear of a range, so that the hart sees each access to it.
func (port *Port) Exclude(start, end uint64) {
	port.holes = append(port.holes, Mapping{Start: start, End: end})
	for n := range min((end-1)/PageSize-start/PageSize+1, 2*tlbEntries) {
		port.TLB.forget(start + n*PageSize)
	}
}

// Seed returns that of the Options.
func (port *Port) Seed() uint64 { return port.frames.seed }

// Frame is a page of code as it is now.
type Frame struct {
	Data     *[PageSize]byte // nil if the page has a frame but is untouched, and so holds zeros
	Physical uint64
}

// Peek returns the executable page at an address without touching it, or false if there is none with a frame.
func (port *Port) Peek(address uint64) (Frame, bool) {
	if p := port.pages.find(address); p != nil {
		return Frame{p.data, p.physical(0)}, p.permission.allows(Execute)
	}
	r := port.regionAt(address)
	if r == nil || !r.Permission.allows(Execute) {
		return Frame{}, false
	}
	frame, ok := port.placedFrame(r, address)
	return Frame{Physical: uint64(frame) * PageSize}, ok
}

// Readable returns the physical address of data without touching it, or false if it could not be read or had no
// frame yet at an earlier progress. The mappings must not have changed since.
func (port *Port) Readable(address, progress uint64) (uint64, bool) {
	if p := port.pages.find(address); p != nil && p.touchedAt <= progress {
		return p.physical(address), p.permission.allows(Read)
	}
	r := port.regionAt(address)
	if r == nil || !r.Permission.allows(Read) {
		return 0, false
	}
	frame, ok := port.placedFrame(r, address)
	return uint64(frame)*PageSize + address%PageSize, ok
}

// Watch marks the halfword at an address, on a touched page, as part of a decoded instruction.
func (port *Port) Watch(address uint64) {
	p := port.pages.find(address)
	if p.watched == nil {
		p.watched = new(halfwordSet)
		port.watched = append(port.watched, address)
	}
	p.watched[address%PageSize/128] |= 1 << (address / 2 % 64)
	port.Rearm(address)
}

// Rearm has the next store to a page take the slow way, where the Watcher hears of it.
func (port *Port) Rearm(address uint64) { port.TLB.Stores.For(address).Fits = [4]uint16{} }

// UnwatchAll undoes every Watch.
func (port *Port) UnwatchAll() {
	for _, address := range port.watched {
		if p := port.pages.find(address); p != nil {
			p.watched = nil
		}
	}
	port.watched = port.watched[:0]
}

// halfwordSet has a bit for each two bytes of a page.
type halfwordSet [PageSize / 2 / 64]uint64

func (s *halfwordSet) overlaps(offset, size uint64) bool {
	for i := offset / 2; i <= (offset+size-1)/2; i++ {
		if s[i/64]>>(i%64)&1 != 0 {
			return true
		}
	}
	return false
}

// gapAround returns the longest range of offsets that holds the given one and no member.
func (s *halfwordSet) gapAround(offset uint64) (from, to uint64) {
	word, below := int(offset/128), uint64(1)<<(offset/2%64)-1
	from, to = 0, PageSize
	for i, mask := word, below; i >= 0; i, mask = i-1, ^uint64(0) {
		if members := s[i] & mask; members != 0 {
			from = 2 * uint64(i*64+bits.Len64(members))
			break
		}
	}
	for i, mask := word, ^below; i < len(s); i, mask = i+1, ^uint64(0) {
		if members := s[i] & mask; members != 0 {
			to = 2 * uint64(i*64+bits.TrailingZeros64(members))
			break
		}
	}
	return from, to
}
