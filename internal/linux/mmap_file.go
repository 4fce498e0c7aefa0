package linux

import (
	"github.com/cyclesweep/cyclesweep/internal/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// fileMapping is a range that was copied in from a file. If it is shared, it is copied out again by msync,
// munmap and the end of the process.
type fileMapping struct {
	start, end uint64
	source     *description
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
	if d.info().Path == "/dev/zero" {
		return nil
	}
	_, isRegular := d.file.(*regular)
	insist(isRegular, errno.ENODEV)
	return d
}

func (p *Process) mapFile(m fileMapping) {
	m.source.references++
	p.files = append(p.files, m)
	p.readIn(m)
}

func (p *Process) readIn(m fileMapping) {
	for file := m.source.file.(*regular); !m.empty(); {
		data := p.chunk(m.end - m.start)
		n, _ := file.readAt(data, m.offset)
		if n == 0 {
			return
		}
		p.reached(p.memory.Fill(m.start, data[:n]))
		m = m.within(m.start+uint64(n), m.end)
	}
}

// writeBack copies what is shared and writable in a range to its files. It never makes a file longer.
func (p *Process) writeBack(start, end uint64) {
	for _, whole := range p.files {
		m := whole.within(start, end)
		if m.empty() || !m.shared || !m.source.canWrite() {
			continue
		}
		file := m.source.file.(*regular)
		for _, mapped := range p.memory.Mappings(m.start, min(m.end-m.start, uint64(max(0, file.info().Size-m.offset)))) {
			for part := m.within(mapped.Start, mapped.End); mapped.Permission&riscv.Write != 0 && !part.empty(); {
				data := p.chunk(part.end - part.start)
				if p.memory.Read(part.start, data) == nil {
					file.writeAt(data, part.offset)
				}
				part = part.within(part.start+uint64(len(data)), part.end)
			}
		}
	}
}

// unmapFiles writes a range back and forgets its files.
func (p *Process) unmapFiles(start, end uint64) {
	p.writeBack(start, end)
	var kept []fileMapping
	for _, m := range p.files {
		for _, part := range [...]fileMapping{m.within(0, start), m.within(end, userTop)} {
			if !part.empty() {
				part.source.references++
				kept = append(kept, part)
			}
		}
		m.source.drop()
	}
	p.files = kept
}
