package leaks

// label names a byte of a secret that a value was computed from, or is zero for a value that is public.
// Of several such bytes it names the first.
type label uint32

const (
	offsetBits  = 20
	mostSecrets = 1<<(32-offsetBits) - 1
)

func labelOf(secret, offset int) label { return label((secret+1)<<offsetBits | offset) }

func (l label) secret() int { return int(l>>offsetBits) - 1 }
func (l label) offset() int { return int(l % (1 << offsetBits)) }

func (l label) or(other label) label { return min(l-1, other-1) + 1 }

const shadowPage = 1 << 10

// shadow has a label for each byte of memory.
type shadow struct {
	pages  map[uint64]*[shadowPage]label
	recent [64]struct {
		key  uint64 // the page's number plus one
		page *[shadowPage]label
	}
}

// page returns nil for one that has never held a secret, unless it is needed.
func (s *shadow) page(address uint64, needed bool) *[shadowPage]label {
	number := address / shadowPage
	recent := &s.recent[number%uint64(len(s.recent))]
	if recent.key != number+1 {
		recent.key, recent.page = number+1, s.pages[number]
	}
	if recent.page == nil && needed {
		recent.page = new([shadowPage]label)
		s.pages[number] = recent.page
	}
	return recent.page
}

// each visits the labels of an extent, a page at a time.
func (s *shadow) each(e extent, needed bool, visit func([]label)) {
	for e.size > 0 {
		start := e.address % shadowPage
		size := min(e.size, shadowPage-start)
		if page := s.page(e.address, needed); page != nil {
			visit(page[start : start+size])
		}
		e = extent{e.address + size, e.size - size}
	}
}

func (s *shadow) set(e extent, l label) {
	s.each(e, l != 0, func(labels []label) {
		for i := range labels {
			labels[i] = l
		}
	})
}
