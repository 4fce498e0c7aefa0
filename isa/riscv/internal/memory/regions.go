package memory

import "fmt"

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
	if err := m.checkRoom(); err != nil {
		return err
	}
	if err := m.Unmap(address, size); err != nil || size == 0 {
		return err
	}
	end := address + roundUp(size)
	m.setRegions(address, end, region{Mapping: Mapping{address, end, permission}})
	return nil
}

// Unmap removes whatever is mapped in a range.
func (m *Memory) Unmap(address, size uint64) error {
	end, err := checkRange(address, size)
	if err != nil || size == 0 {
		return err
	}
	if r := m.regionAt(address); r != nil && r.Start < address && end < r.End {
		if err := m.checkRoom(); err != nil {
			return err
		}
	}
	m.dropPages(address, end)
	m.setRegions(address, end)
	return nil
}

// Protect changes the permission of a range, all of which must be mapped.
func (m *Memory) Protect(address, size uint64, permission Permission) error {
	parts, end, err := m.mapped(address, size)
	if err != nil || size == 0 {
		return err
	}
	m.pages.each(address, end, func(at uint64, p *page) {
		if p.watched != nil && permission&Execute == 0 {
			m.watcher.Changed()
		}
		p.permission = permission
		m.tlb.forget(at)
	})
	for i := range parts {
		parts[i].Permission = permission
	}
	m.setRegions(address, end, parts...)
	return nil
}

// Discard makes the mapped pages of a range read as zeros again, and gives back the memory behind them.
func (m *Memory) Discard(address, size uint64) error {
	end, err := checkRange(address, size)
	if err == nil {
		m.dropPages(address, end)
	}
	return err
}

// Move takes a wholly mapped range, with its contents, permissions and frames, to an address where it replaces
// whatever was there. The two ranges may not overlap.
func (m *Memory) Move(from, to, size uint64) error {
	parts, end, err := m.mapped(from, size)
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
	for i := range parts {
		parts[i].Start += to - from
		parts[i].End += to - from
	}
	m.setRegions(from, end)
	m.setRegions(to, to+end-from, parts...)
	return nil
}

// Place gives a mapped range its frames now, in address order, instead of on first touch. A loader calls it on
// each segment before filling it. It costs no host memory, and skips what has been placed already.
func (m *Memory) Place(address, size uint64) error {
	parts, end, err := m.mapped(address, size)
	if err != nil || size == 0 {
		return err
	}
	for i := range parts {
		r := &parts[i]
		if r.placed {
			continue
		}
		if r.firstOrdinal, r.placed = m.frames.reserve((r.End - r.Start) / PageSize); !r.placed {
			return fmt.Errorf("%w: %d KiB do not fit in the machine's memory", ErrOutOfMemory, (end-address)>>10)
		}
	}
	m.setRegions(address, end, parts...)
	return nil
}

// Mappings returns the mapped parts of a range, in address order. The range need not be aligned.
func (m *Memory) Mappings(address, size uint64) []Mapping {
	var found []Mapping
	for _, r := range m.regionsWithin(address, address+min(size, ^address)) {
		found = append(found, r.Mapping)
	}
	return found
}

// FindFree returns the highest unmapped range of a size that lies between two page-aligned addresses.
func (m *Memory) FindFree(size, low, high uint64) (uint64, bool) {
	if size > AddressLimit {
		return 0, false
	}
	size = roundUp(size)
	high = m.regions.lowerCeiling(high, size)
	if high < low || high-low < size {
		return 0, false
	}
	return high - size, true
}
