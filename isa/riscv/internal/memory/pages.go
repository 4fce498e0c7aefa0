package memory

import "slices"

// page is a touched page.
type page struct {
	data       *[PageSize]byte // nil until touched
	watched    *halfwordSet    // the instructions that the hart has decoded here, if any
	touchedAt  uint64          // the hart's progress then
	frame      uint32
	permission Permission
}

func (p *page) physical(address uint64) uint64 { return uint64(p.frame)*PageSize + address%PageSize }

const (
	leafPages = 128
	leafSize  = leafPages * PageSize
)

type leaf struct {
	key   uint64 // its address / leafSize
	pages [leafPages]page
	used  int
}

// pageTable holds the touched pages.
type pageTable struct {
	leaves map[uint64]*leaf
	recent [1024]*leaf // direct mapped, in front of the map
}

func (t *pageTable) leaf(key uint64) *leaf {
	slot := &t.recent[key%uint64(len(t.recent))]
	if *slot == nil || (*slot).key != key {
		*slot = t.leaves[key]
	}
	return *slot
}

// find returns the page of an address, or nil if it is untouched.
func (t *pageTable) find(address uint64) *page {
	if l := t.leaf(address / leafSize); l != nil {
		if p := &l.pages[address/PageSize%leafPages]; p.data != nil {
			return p
		}
	}
	return nil
}

func (t *pageTable) insert(address uint64, p page) *page {
	l := t.leaf(address / leafSize)
	if l == nil {
		l = &leaf{key: address / leafSize}
		t.leaves[l.key] = l
	}
	l.used++
	slot := &l.pages[address/PageSize%leafPages]
	*slot = p
	return slot
}

func (t *pageTable) remove(address uint64) {
	l := t.leaf(address / leafSize)
	l.pages[address/PageSize%leafPages] = page{}
	if l.used--; l.used == 0 {
		delete(t.leaves, l.key)
		t.recent[l.key%uint64(len(t.recent))] = nil
	}
}

// each visits the touched pages of a range in address order. The visitor may remove the page that it is given.
func (t *pageTable) each(start, end uint64, visit func(address uint64, p *page)) {
	for _, key := range t.leavesWithin(start/leafSize, (end+leafSize-1)/leafSize) {
		l := t.leaves[key]
		for address := max(start, key*leafSize); address < min(end, (key+1)*leafSize); address += PageSize {
			if p := &l.pages[address/PageSize%leafPages]; p.data != nil {
				visit(address, p)
			}
		}
	}
}

// leavesWithin walks the range or the table, whichever is shorter.
func (t *pageTable) leavesWithin(first, end uint64) []uint64 {
	var keys []uint64
	if end-first <= uint64(len(t.leaves)) {
		for key := first; key < end; key++ {
			if t.leaves[key] != nil {
				keys = append(keys, key)
			}
		}
		return keys
	}
	for key := range t.leaves {
		if first <= key && key < end {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
