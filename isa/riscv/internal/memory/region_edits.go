package memory

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/isa"
)

func roundUp(size uint64) uint64 { return (size + PageSize - 1) &^ (PageSize - 1) }

func checkRange(address, size uint64) (end uint64, err error) {
	if address%PageSize != 0 || address > AddressLimit || size > AddressLimit-address {
		return 0, ErrRange
	}
	return address + roundUp(size), nil
}

// checkRoom refuses a change that may make more regions, once there are too many.
func (m *Memory) checkRoom() error {
	if m.regions != nil && m.regions.count >= maxRegions {
		return fmt.Errorf("%w: more than %d mappings", ErrOutOfMemory, maxRegions)
	}
	return nil
}

// mapped returns the regions of a range that is about to be changed. It must have no hole.
func (m *Memory) mapped(address, size uint64) (parts []region, end uint64, err error) {
	if end, err = checkRange(address, size); err != nil {
		return nil, 0, err
	}
	parts = m.regionsWithin(address, end)
	for _, r := range parts {
		if r.Start == address {
			address = r.End
		}
	}
	if address < end {
		return nil, 0, ErrUnmapped
	}
	return parts, end, m.checkRoom()
}

func (m *Memory) regionAt(address uint64) *region { return m.regions.at(address) }

func (r region) within(start, end uint64) region {
	if start > r.Start {
		r.firstOrdinal, r.Start = r.firstOrdinal+(start-r.Start)/PageSize, start
	}
	r.End = min(r.End, end)
	return r
}

func (m *Memory) regionsWithin(start, end uint64) []region {
	if start >= end {
		return nil
	}
	parts := m.regions.appendOverlapping(nil, start, end)
	for i := range parts {
		parts[i] = parts[i].within(start, end)
	}
	return parts
}

// setRegions makes parts the only regions in a range, and joins neighbours that nothing tells apart.
func (m *Memory) setRegions(start, end uint64, parts ...region) {
	if slices.ContainsFunc(slices.Concat(m.regionsWithin(start, end), parts), func(r region) bool { return r.Permission&Execute != 0 }) {
		m.watcher.Remapped(start, end)
	}
	from, to := start, end+1
	if below := m.regionAt(start - 1); below != nil {
		from, parts = below.Start, append([]region{below.within(0, start)}, parts...)
	}
	if above := m.regionAt(end); above != nil {
		parts = append(parts, above.within(end, AddressLimit))
	}
	var joined []region
	for _, r := range parts {
		if last := len(joined) - 1; last >= 0 && joined[last].continuesInto(r) {
			joined[last].End = r.End
		} else {
			joined = append(joined, r)
		}
	}
	m.regions = m.regions.replace(from, to, joined)
}

func (r region) continuesInto(next region) bool {
	return r.End == next.Start && r.Permission == next.Permission && !r.placed && !next.placed
}

// Pin makes each page that a range reaches its own frame, and keeps other pages out of those frames.
// It must come before they are touched.
func (m *Memory) Pin(address, size uint64) {
	m.pinned = append(m.pinned, Mapping{Start: address &^ (PageSize - 1), End: roundUp(address + size)})
}

func (m *Memory) isPinned(address uint64) bool {
	return slices.ContainsFunc(m.pinned, func(p Mapping) bool { return p.Start <= address && address < p.End })
}

// farAway moves a frame to the top half of physical memory, which changes neither its set in a cache nor its DRAM bank.
const farAway = 1 << (isa.PhysicalBits - isa.PageBits - 1)

func (m *Memory) placedFrame(r *region, address uint64) (uint32, bool) {
	if m.untranslated || m.isPinned(address) {
		return uint32(address % (1 << isa.PhysicalBits) / PageSize), true
	}
	if !r.placed {
		return 0, false
	}
	return m.frames.frame(r.firstOrdinal + (address-r.Start)/PageSize), true
}

func (m *Memory) dropPages(start, end uint64) {
	m.pages.each(start, end, func(at uint64, p *page) {
		if m.retire(at, p); p.permission&Execute != 0 {
			m.watcher.Remapped(at, at+PageSize)
		}
		if !m.regionAt(at).placed && !m.isPinned(uint64(p.frame)*PageSize) {
			m.frames.release(p.frame)
		}
		m.spare = append(m.spare, p.data)
		m.touched--
		m.pages.remove(at)
	})
}

// retire ends every shortcut to a page that is about to leave its address.
func (m *Memory) retire(address uint64, p *page) {
	m.tlb.forget(address)
	if p.watched != nil {
		p.watched = nil
		m.watcher.Changed()
	}
}
