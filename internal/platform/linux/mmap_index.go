package linux

import (
	"cmp"
	"slices"
	"sort"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

// mappingIndex finds fileMappings by address and by file, without looking at the others.
type mappingIndex struct {
	byAddress []*fileMapping // the highest first, since mmap works downwards
	byFile    map[*sandbox.Node][]*fileMapping
	longest   map[*sandbox.Node]int64
}

func highestFirst(a, b *fileMapping) int { return cmp.Compare(b.start, a.start) }
func inFileOrder(a, b *fileMapping) int {
	return cmp.Or(cmp.Compare(a.offset, b.offset), highestFirst(a, b))
}

func (x *mappingIndex) add(m fileMapping) {
	at, _ := slices.BinarySearchFunc(x.byAddress, &m, highestFirst)
	x.byAddress = slices.Insert(x.byAddress, at, &m)
	if m.source == nil {
		return
	}
	if x.byFile == nil {
		x.byFile, x.longest = map[*sandbox.Node][]*fileMapping{}, map[*sandbox.Node]int64{}
	}
	m.source.references++
	file := m.source.opened.Node
	at, _ = slices.BinarySearchFunc(x.byFile[file], &m, inFileOrder)
	x.byFile[file], x.longest[file] = slices.Insert(x.byFile[file], at, &m), max(x.longest[file], int64(m.end-m.start))
}

// overlapping returns the places in byAddress of the mappings that overlap a range.
func (x *mappingIndex) overlapping(start, end uint64) (first, last int) {
	first = sort.Search(len(x.byAddress), func(i int) bool { return x.byAddress[i].start < end })
	return first, max(first, sort.Search(len(x.byAddress), func(i int) bool { return x.byAddress[i].end <= start }))
}

// forget takes a range out.
func (x *mappingIndex) forget(start, end uint64) {
	first, last := x.overlapping(start, end)
	gone := slices.Clone(x.byAddress[first:last])
	x.byAddress = slices.Delete(x.byAddress, first, last)
	for _, m := range gone {
		if m.source != nil {
			file := m.source.opened.Node
			at, _ := slices.BinarySearchFunc(x.byFile[file], m, inFileOrder)
			x.byFile[file] = slices.Delete(x.byFile[file], at, at+1)
		}
		for _, rest := range [...]fileMapping{m.within(0, start), m.within(end, userTop)} {
			if !rest.empty() {
				x.add(rest)
			}
		}
		if m.source != nil {
			m.source.drop()
		}
	}
}

// at returns the parts of mappings that lie in a range of addresses, the highest first.
func (x *mappingIndex) at(start, end uint64) (parts []fileMapping) {
	first, last := x.overlapping(start, end)
	for _, m := range x.byAddress[first:last] {
		parts = append(parts, m.within(start, end))
	}
	return parts
}

// of returns the parts of mappings that show a range of a file.
func (x *mappingIndex) of(file *sandbox.Node, offset, size int64) (parts []fileMapping) {
	all := x.byFile[file]
	first := sort.Search(len(all), func(i int) bool { return all[i].offset > offset-x.longest[file] })
	for _, m := range all[first:] {
		if m.offset >= offset+size {
			break
		}
		if from, to := max(offset, m.offset), min(offset+size, m.offset+int64(m.end-m.start)); from < to {
			parts = append(parts, m.within(m.start+uint64(from-m.offset), m.start+uint64(to-m.offset)))
		}
	}
	return parts
}
