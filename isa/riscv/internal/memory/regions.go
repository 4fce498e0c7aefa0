package memory

import (
	"fmt"
	"slices"
	"sort"
)

// maxRegions is Linux's default limit on a process's mappings.
const maxRegions = 65530

// Mapping is a run of pages with one permission.
type Mapping struct {
	Start, End uint64
	Permission Permission
}

type region struct {
	Mapping
	placed       bool   // its frames were set aside by Place
	firstOrdinal uint64 // of those frames
}

// Map makes a range read as zeros, replacing whatever was there.
func (m *Memory) Map(address, size uint64, permission Permission) error {
	if err := m.Unmap(address, size); err != nil || size == 0 {
		return err
	}
	m.insert(region{Mapping: Mapping{address, address + roundUp(size), permission}})
	return nil
}

// Unmap removes whatever is mapped in a range.
func (m *Memory) Unmap(address, size uint64) error {
	end, err := m.checkRange(address, size)
	if err != nil || size == 0 {
		return err
	}
	m.dropPages(address, end)
	first, last := m.split(address), m.split(end)
	m.regions = slices.Delete(m.regions, first, last)
	return nil
}

// Protect changes the permission of a range, all of which must be mapped.
func (m *Memory) Protect(address, size uint64, permission Permission) error {
	end, err := m.checkMapped(address, size)
	if err != nil || size == 0 {
		return err
	}
	m.pages.each(address, end, func(at uint64, p *page) {
		if p.watched != nil && permission&Execute == 0 {
			m.watcher()
		}
		p.permission = permission
		m.tlb.forget(at)
	})
	first, last := m.split(address), m.split(end)
	for i := last - 1; i >= first; i-- {
		m.regions[i].Permission = permission
		m.join(i + 1)
	}
	m.join(first)
	return nil
}

// Discard makes the mapped pages of a range read as zeros again, and gives back the memory behind them.
func (m *Memory) Discard(address, size uint64) error {
	end, err := m.checkRange(address, size)
	if err == nil {
		m.dropPages(address, end)
	}
	return err
}

// Move takes a wholly mapped range, with its contents, permissions and frames, to an address where it replaces
// whatever was there. The two ranges may not overlap.
func (m *Memory) Move(from, to, size uint64) error {
	end, err := m.checkMapped(from, size)
	if err != nil || size == 0 {
		return err
	}
	if to < end && from < to+(end-from) {
		return ErrRange
	}
	if err := m.Unmap(to, size); err != nil {
		return err
	}
	m.pages.each(from, end, func(at uint64, p *page) {
		m.retire(at, p)
		m.pages.insert(at-from+to, *p)
		m.pages.remove(at)
	})
	first, last := m.split(from), m.split(end)
	moved := slices.Clone(m.regions[first:last])
	m.regions = slices.Delete(m.regions, first, last)
	for _, r := range moved {
		r.Start, r.End = r.Start-from+to, r.End-from+to
		m.insert(r)
	}
	return nil
}

// Place gives a mapped range its frames now, in address order, instead of on first touch. A loader calls it on
// each segment before filling it. It costs no host memory, and skips what has been placed already.
func (m *Memory) Place(address, size uint64) error {
	end, err := m.checkMapped(address, size)
	if err != nil {
		return err
	}
	first, last := m.split(address), m.split(end)
	for i := first; i < last; i++ {
		r := &m.regions[i]
		if r.placed {
			continue
		}
		if r.firstOrdinal, r.placed = m.frames.reserve((r.End - r.Start) / PageSize); !r.placed {
			return fmt.Errorf("%w: %d KiB do not fit in the machine's memory", ErrOutOfMemory, (end-address)>>10)
		}
	}
	return nil
}

// Mappings returns the mapped parts of a range, in address order. The range need not be aligned.
func (m *Memory) Mappings(address, size uint64) []Mapping {
	end := address + min(size, ^address)
	var found []Mapping
	for _, r := range m.regions[m.search(address):] {
		if max(r.Start, address) >= end {
			break
		}
		found = append(found, Mapping{max(r.Start, address), min(r.End, end), r.Permission})
	}
	return found
}

// FindFree returns the highest unmapped range of a size that lies between two page-aligned addresses.
func (m *Memory) FindFree(size, low, high uint64) (uint64, bool) {
	if size > AddressLimit {
		return 0, false
	}
	size = roundUp(size)
	for i := min(m.search(high), len(m.regions)-1); i >= 0 && m.regions[i].End+size > high; i-- {
		high = min(high, m.regions[i].Start)
	}
	if high < low || high-low < size {
		return 0, false
	}
	return high - size, true
}

func roundUp(size uint64) uint64 { return (size + PageSize - 1) &^ (PageSize - 1) }

func (m *Memory) checkRange(address, size uint64) (end uint64, err error) {
	if address%PageSize != 0 || address > AddressLimit || size > AddressLimit-address {
		return 0, ErrRange
	}
	end = address + roundUp(size)
	if len(m.regions) >= maxRegions && !m.wholeRegion(address, end) {
		return 0, fmt.Errorf("%w: more than %d mappings", ErrOutOfMemory, maxRegions)
	}
	return end, nil
}

func (m *Memory) wholeRegion(start, end uint64) bool {
	r := m.regionAt(start)
	return r != nil && r.Start == start && r.End == end
}

func (m *Memory) checkMapped(address, size uint64) (end uint64, err error) {
	if end, err = m.checkRange(address, size); err != nil {
		return 0, err
	}
	for i := m.search(address); address < end; i++ {
		if i == len(m.regions) || m.regions[i].Start > address {
			return 0, ErrUnmapped
		}
		address = m.regions[i].End
	}
	return end, nil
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
		m.watcher()
	}
}
