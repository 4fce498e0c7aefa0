package linux

import (
	"io"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// content holds the bytes of a regular file.
type content interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
	Truncate(size int64) error
	size() int64
}

type hostFile struct{ *sandbox.File }

func (f hostFile) size() int64 { return f.Size() }

// regular is a file in a granted folder or in memory. It keeps its shared mappings in step with it.
type regular struct {
	inert
	process *Process
	node    *sandbox.Node
	content content
	offset  int64
}

func (f *regular) size() int64   { return f.content.size() }
func (f *regular) unread() int64 { return f.size() - f.offset }
func (f *regular) close()        { f.content.Close() }

func (f *regular) read(data []byte) (int, errno.Errno) {
	n, failure := transferred(f.content.ReadAt(data, f.offset))
	f.overlayMapped(data[:n], f.offset)
	f.offset += int64(n)
	return n, failure
}

// overlayMapped brings what was read from the content up to date with what the guest has stored in mappings.
func (f *regular) overlayMapped(data []byte, offset int64) {
	p := f.process
	p.sharing(f.node, offset, int64(len(data)), func(m fileMapping, permission riscv.Permission) {
		if permission&riscv.Write != 0 {
			p.reached(p.memory.Read(m.start, data[m.offset-offset:][:m.end-m.start]))
		}
	})
}

// mayReach reports whether the file may end at an offset. Hosts differ in their own limits, and some fill a hole.
func (f *regular) mayReach(end uint64) bool { return end <= diskSize || end <= uint64(f.size()) }

func (f *regular) write(data []byte) (int, errno.Errno) {
	if !f.mayReach(uint64(f.offset) + uint64(len(data))) {
		return 0, errno.EFBIG
	}
	p, start := f.process, f.offset
	n, failure := transferred(f.content.WriteAt(data, start))
	f.offset += int64(n)
	p.tree.Touch(f.node)
	p.sharing(f.node, start, int64(n), func(m fileMapping, _ riscv.Permission) {
		p.reached(p.memory.Fill(m.start, data[m.offset-start:][:m.end-m.start]))
	})
	return n, failure
}

func (f *regular) resize(size int64) errno.Errno {
	if !f.mayReach(uint64(size)) {
		return errno.EFBIG
	}
	p, old := f.process, f.size()
	if err := f.content.Truncate(size); err != nil {
		return errno.Of(err, errno.EIO)
	}
	p.tree.Touch(f.node)
	p.sharing(f.node, size, old-size, func(m fileMapping, _ riscv.Permission) {
		whole := min(pageUp(m.start), m.end)
		p.reached(p.memory.Fill(m.start, make([]byte, whole-m.start)))
		if whole < m.end {
			p.reached(p.memory.Discard(whole, m.end-whole))
		}
	})
	return 0
}

func (p *Process) truncate(a args) result {
	fd := p.openat(args{atWorkingFolder, a[0], writeOnly})
	if fd < 0 {
		return fd
	}
	defer p.release(int(fd))
	return p.ftruncate(args{uint64(fd), a[1]})
}

func (p *Process) ftruncate(a args) result {
	d := p.description(a[0])
	f, ok := d.file.(*regular)
	insist(ok && d.canWrite() && int64(a[1]) >= 0, errno.EINVAL)
	return fail(f.resize(int64(a[1])))
}

// fallocate only makes a file longer: the host sets no room aside.
func (p *Process) fallocate(a args) result {
	const keepSize = 1
	d, end := p.description(a[0]), int64(a[2]+a[3])
	insist(int64(a[2]) >= 0 && int64(a[3]) > 0, errno.EINVAL)
	insist(a[1]&^keepSize == 0, errno.EOPNOTSUPP)
	insist(d.canWrite(), errno.EBADF)
	insist(end > 0, errno.EFBIG)
	if f := viewAt(d, 0); a[1] != keepSize && end > f.size() {
		return fail(f.resize(end))
	}
	return 0
}
