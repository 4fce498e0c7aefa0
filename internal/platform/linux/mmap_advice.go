package linux

import (
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// wholeRange returns the end of a range, which must have no hole.
func (p *Process) wholeRange(start, size uint64) uint64 {
	next, end := start, start+pages(start, size)
	for _, m := range p.memory.Mappings(start, end-start) {
		if m.Start == next {
			next = m.End
		}
	}
	insist(next == end, errno.ENOMEM)
	return end
}

func (p *Process) msync(a args) result {
	const later, invalidate, now = 1, 2, 4
	insist(a[2]&^(later|invalidate|now) == 0 && a[2]&(later|now) != later|now, errno.EINVAL)
	p.writeBack(a[0], p.wholeRange(a[0], a[1]))
	return 0
}

// mlock also serves munlock. Nothing is ever swapped out, so they only check their range.
func (p *Process) mlock(a args) result {
	p.wholeRange(pageDown(a[0]), a[1]+a[0]%riscv.PageSize)
	return 0
}

// madvise knows the advice of Linux 6.1. Most of it changes nothing that a program can see.
func (p *Process) madvise(a args) result {
	const dontNeed, free, remove, populateRead, populateWrite, dontNeedLocked, last = 4, 8, 9, 22, 23, 24, 25
	start, advice := a[0], uint32(a[2])
	insist(advice <= dontNeed || advice >= free && advice <= last, errno.EINVAL)
	end := start + pages(start, a[1])
	switch backed := p.files.at(start, end); advice {
	case dontNeed, dontNeedLocked: // before the check for holes, as in Linux
		p.discardPrivate(start, end, backed)
	case free:
		insist(len(backed) == 0, errno.EINVAL)
	case remove:
		for _, m := range backed {
			insist(m.shared && (m.source == nil || m.source.canWrite()), errno.EACCES)
		}
		insist(len(backed) > 0 || start == p.wholeRange(start, a[1]), errno.EINVAL)
		for _, m := range backed {
			p.reached(p.memory.Discard(m.start, m.end-m.start))
		}
		p.writeBack(start, end)
	case populateRead, populateWrite:
		need := map[uint32]riscv.Permission{populateRead: riscv.Read, populateWrite: riscv.Write}[advice]
		insist(p.reachable(start, p.wholeRange(start, a[1])-start, need) == end-start, errno.EINVAL)
		for page := start; page < end; page += riscv.PageSize {
			_, err := p.memory.Translate(page, need)
			p.reached(err)
		}
	}
	p.wholeRange(start, a[1])
	return 0
}

// discardPrivate takes the private pages of a range back to zeros, or to what their file holds.
func (p *Process) discardPrivate(start, end uint64, backed []fileMapping) {
	for _, m := range backed {
		if m.shared {
			p.reached(p.memory.Discard(m.end, end-m.end))
			end = m.start
		}
	}
	p.reached(p.memory.Discard(start, end-start))
	for _, m := range backed {
		if !m.shared {
			p.readIn(m)
		}
	}
}
