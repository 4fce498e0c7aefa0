package linux

import (
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// fileMapping is a range that was copied in from a file. If it is shared, reads and writes of the file
// see it, and it is copied out again by msync, munmap and the end of the process.
type fileMapping struct {
	start, end uint64
	source     *description // nil for shared anonymous memory
	offset     int64
	shared     bool
}

func (m fileMapping) empty() bool { return m.start >= m.end }

// within returns the part of the mapping that lies in a range.
func (m fileMapping) within(start, end uint64) fileMapping {
	if start > m.start {
		m.offset, m.start = m.offset+int64(start-m.start), start
	}
	m.end = min(m.end, end)
	return m
}

// mappable returns the file to map, or nil for /dev/zero.
func (p *Process) mappable(fd, offset uint64, changesFile bool) *description {
	d := p.description(fd)
	insist(offset%riscv.PageSize == 0 && offset < 1<<62, errno.EINVAL)
	insist(d.canRead() && (d.canWrite() || !changesFile), errno.EACCES)
	if d.opened.Path == "/dev/zero" {
		return nil
	}
	_, isRegular := d.file.(*regular)
	insist(isRegular, errno.ENODEV)
	return d
}

// sharing visits each part of a file's range that is in a shared mapping, with the permission that it has now.
func (p *Process) sharing(file *sandbox.Node, offset, size int64, visit func(fileMapping, riscv.Permission)) {
	for _, m := range p.files.of(file, offset, size) {
		if !m.shared {
			continue
		}
		for _, mapped := range p.memory.Mappings(pageDown(m.start), m.end-pageDown(m.start)) {
			visit(m.within(mapped.Start, mapped.End), intended(mapped.Permission))
		}
	}
}

// wouldDiverge reports whether a new shared mapping would be a second copy of something that may change in memory.
func (p *Process) wouldDiverge(m fileMapping, permission riscv.Permission) (diverges bool) {
	p.sharing(m.source.opened.Node, m.offset, int64(m.end-m.start), func(other fileMapping, has riscv.Permission) {
		replaced := other.start >= m.start && other.end <= m.end
		diverges = diverges || !replaced && (has|permission)&riscv.Write != 0
	})
	return diverges
}

func (p *Process) mapFile(m fileMapping) {
	p.files.add(m)
	if m.source != nil {
		p.readIn(m)
	}
	p.guardEnds([]fileMapping{m})
}

// withheld is how far the permission of a page past its file's end is shifted. It then allows nothing, and can be restored.
const withheld = 3

func intended(permission riscv.Permission) riscv.Permission {
	return (permission | permission>>withheld) & allPermissions
}

// guardEnds makes the pages that lie past the end of their file fault, and no others.
func (p *Process) guardEnds(mappings []fileMapping) {
	for _, m := range mappings {
		if m.source == nil {
			continue
		}
		size := int64(pageUp(uint64(m.source.info().Size)))
		end := m.start + uint64(min(max(0, size-m.offset), int64(m.end-m.start)))
		for i, part := range [...]fileMapping{m.within(0, end), m.within(end, userTop)} {
			for _, mapped := range p.memory.Mappings(part.start, part.end-part.start) {
				if wanted := intended(mapped.Permission) << (i * withheld); wanted != mapped.Permission {
					insist(p.memory.Protect(mapped.Start, mapped.End-mapped.Start, wanted) == nil, errno.ENOMEM)
				}
			}
		}
	}
}

func (p *Process) pastEndOfFile(address uint64) bool {
	mapped := p.memory.Mappings(address, 1)
	return len(mapped) > 0 && mapped[0].Permission > allPermissions
}

func (p *Process) readIn(m fileMapping) {
	for file := m.source.file.(*regular); !m.empty(); {
		data := p.chunk(m.end - m.start)
		n, _ := file.content.ReadAt(data, m.offset)
		if !m.shared {
			file.overlayMapped(data[:n], m.offset)
		}
		if n == 0 {
			return
		}
		p.reached(p.memory.Fill(m.start, data[:n]))
		m = m.within(m.start+uint64(n), m.end)
	}
}

// writeBack copies what is shared and writable in a range to its files. It never makes a file longer.
func (p *Process) writeBack(start, end uint64) {
	for _, m := range p.files.at(start, end) {
		if !m.shared || m.source == nil || !m.source.canWrite() {
			continue
		}
		file := m.source.file.(*regular)
		for _, mapped := range p.memory.Mappings(m.start, min(m.end-m.start, uint64(max(0, file.size()-m.offset)))) {
			for part := m.within(mapped.Start, mapped.End); mapped.Permission&riscv.Write != 0 && !part.empty(); {
				data := p.chunk(part.end - part.start)
				if p.memory.Read(part.start, data) == nil {
					_, _ = file.content.WriteAt(data, part.offset) // as in Linux, munmap does not report it
				}
				part = part.within(part.start+uint64(len(data)), part.end)
			}
		}
	}
}

// unmapFiles writes a range back and forgets its files.
func (p *Process) unmapFiles(start, end uint64) {
	p.writeBack(start, end)
	p.files.forget(start, end)
}

// moveFiles follows mremap, which has moved a range and made it longer.
func (p *Process) moveFiles(from, to, oldSize, size uint64) {
	moved := p.files.at(from, from+oldSize)
	if to != from {
		for _, m := range moved {
			m.start, m.end = m.start-from+to, m.end-from+to
			p.files.add(m)
		}
		p.files.forget(from, from+oldSize)
	}
	if len(moved) > 0 && moved[0].end == from+oldSize && size > oldSize {
		added := moved[0].within(from+oldSize, userTop)
		added.start, added.end = to+oldSize, to+size
		p.mapFile(added)
	}
}
