package memory

// regionTree holds disjoint regions in address order. It is a treap whose nodes know the widest gap below them,
// so that adding, removing and finding room all take logarithmic time. The nil tree is empty.
type regionTree struct {
	region
	left, right     *regionTree
	low, high       uint64 // the span of all its regions
	widestGap, rank uint64
	count           int
}

func newRegionTree(r region) *regionTree {
	return (&regionTree{region: r, rank: mix(r.Start)}).update()
}

func (t *regionTree) update() *regionTree {
	t.low, t.high, t.widestGap, t.count = t.Start, t.End, 0, 1
	if l := t.left; l != nil {
		t.low, t.widestGap, t.count = l.low, max(l.widestGap, t.Start-l.high), t.count+l.count
	}
	if r := t.right; r != nil {
		t.high, t.widestGap, t.count = r.high, max(t.widestGap, r.widestGap, r.low-t.End), t.count+r.count
	}
	return t
}

// concat returns one tree of two, of which the second lies wholly above the first.
func concat(lower, upper *regionTree) *regionTree {
	switch {
	case lower == nil:
		return upper
	case upper == nil:
		return lower
	case lower.rank > upper.rank:
		lower.right = concat(lower.right, upper)
		return lower.update()
	}
	upper.left = concat(lower, upper.left)
	return upper.update()
}

// split parts the regions that start below an address from the rest.
func (t *regionTree) split(address uint64) (lower, upper *regionTree) {
	switch {
	case t == nil:
		return nil, nil
	case t.Start < address:
		t.right, upper = t.right.split(address)
		return t.update(), upper
	}
	lower, t.left = t.left.split(address)
	return lower, t.update()
}

// replace returns the tree with other regions in place of those that start within a range.
func (t *regionTree) replace(start, end uint64, others []region) *regionTree {
	lower, rest := t.split(start)
	_, upper := rest.split(end)
	for _, r := range others {
		lower = concat(lower, newRegionTree(r))
	}
	return concat(lower, upper)
}

func (t *regionTree) at(address uint64) *region {
	for t != nil {
		switch {
		case address < t.Start:
			t = t.left
		case address >= t.End:
			t = t.right
		default:
			return &t.region
		}
	}
	return nil
}

// appendOverlapping appends, whole and in order, the regions that overlap a range.
func (t *regionTree) appendOverlapping(found []region, start, end uint64) []region {
	if t == nil || t.high <= start || t.low >= end {
		return found
	}
	if found = t.left.appendOverlapping(found, start, end); t.Start < end && start < t.End {
		found = append(found, t.region)
	}
	return t.right.appendOverlapping(found, start, end)
}

// lowerCeiling returns the highest address up to ceiling that has size bytes below it free of this tree's regions.
func (t *regionTree) lowerCeiling(ceiling, size uint64) uint64 {
	switch {
	case t == nil || t.low >= ceiling || t.high+size <= ceiling:
		return ceiling
	case t.widestGap < size:
		return t.low
	}
	if ceiling = t.right.lowerCeiling(ceiling, size); t.End+size <= ceiling {
		return ceiling
	}
	return t.left.lowerCeiling(min(ceiling, t.Start), size)
}
