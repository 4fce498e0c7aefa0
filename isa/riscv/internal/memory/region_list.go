package memory

import (
	"fmt"
	"slices"
	"sort"

	"github.com/cyclesweep/cyclesweep/isa"
)

// This file keeps Memory.regions sorted, disjoint and as short as it can be.

func roundUp(size uint64) uint64 { return (size + PageSize - 1) &^ (PageSize - 1) }

func checkRange(address, size uint64) (end uint64, err error) {
	if address%PageSize != 0 || address > AddressLimit || size > AddressLimit-address {
		return 0, ErrRange
	}
	return address + roundUp(size), nil
}

// checkRoom refuses a change that may make more regions, once there are too many.
func (m *Memory) checkRoom() error {
	if len(m.regions) >= maxRegions {
		return fmt.Errorf("%w: more than %d mappings", ErrOutOfMemory, maxRegions)
	}
	return nil
}

// checkMapped comes before a change that splits regions at both ends of a range.
func (m *Memory) checkMapped(address, size uint64) (end uint64, err error) {
	if end, err = checkRange(address, size); err != nil {
		return 0, err
	}
	for i := m.search(address); address < end; i++ {
		if i == len(m.regions) || m.regions[i].Start > address {
			return 0, ErrUnmapped
		}
		address = m.regions[i].End
	}
	return end, m.checkRoom()
}

// search returns the index of the first region that ends after an address.
func (m *Memory) search(address uint64) int {
	return sort.Search(len(m.regions), func(i int) bool { return m.regions[i].End > address })
}

func (m *Memory) regionAt(address uint64) *region {
	if i := m.search(address); i < len(m.regions) && m.regions[i].Start <= address {
		return &m.regions[i]
	}
	return nil
}

// split makes an address a boundary, and returns the index of the first region at or above it.
func (m *Memory) split(address uint64) int {
	i := m.search(address)
	if i == len(m.regions) || m.regions[i].Start >= address {
		return i
	}
	upper := m.regions[i]
	upper.firstOrdinal += (address - upper.Start) / PageSize
	upper.Start, m.regions[i].End = address, address
	m.regions = slices.Insert(m.regions, i+1, upper)
	return i + 1
}

// join merges region i into the one before it, if nothing tells them apart.
func (m *Memory) join(i int) {
	if i == 0 || i >= len(m.regions) {
		return
	}
	lower, upper := &m.regions[i-1], &m.regions[i]
	if lower.End == upper.Start && lower.Permission == upper.Permission && !lower.placed && !upper.placed {
		lower.End = upper.End
		m.regions = slices.Delete(m.regions, i, i+1)
	}
}

func (m *Memory) insert(r region) {
	i := m.search(r.Start)
	m.regions = slices.Insert(m.regions, i, r)
	m.join(i + 1)
	m.join(i)
}

func (m *Memory) placedFrame(r *region, address uint64) (uint32, bool) {
	if m.untranslated {
		return uint32(address % (1 << isa.PhysicalBits) / PageSize), true
	}
	if !r.placed {
		return 0, false
	}
	return m.frames.frame(r.firstOrdinal + (address-r.Start)/PageSize), true
}

func (m *Memory) dropPages(start, end uint64) {
	m.pages.each(start, end, func(at uint64, p *page) {
		m.retire(at, p)
		if !m.regionAt(at).placed {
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
