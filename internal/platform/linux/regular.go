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
	defer f.trackEnd()()
	following := f.unwrittenCopies(start, int64(len(data)))
	n, failure := transferred(f.content.WriteAt(data, start))
	f.offset += int64(n)
	p.tree.Touch(f.node)
	p.sharing(f.node, start, int64(n), func(m fileMapping, _ riscv.Permission) { following = append(following, m) })
	for _, m := range following {
		p.reached(p.memory.Fill(m.start, data[m.offset-start:][:m.end-m.start]))
	}
	return n, failure
}

// unwrittenCopies returns the parts of private mappings that still show a range of the file, page by page.
// Linux copies such a page only when the program writes to it.
func (f *regular) unwrittenCopies(offset, size int64) (parts []fileMapping) {
	for _, m := range f.process.files.of(f.node, offset, size) {
		for page := pageDown(m.start); page < m.end && !m.shared; page += riscv.PageSize {
			var inFile, inMemory [riscv.PageSize]byte
			_, _ = f.content.ReadAt(inFile[:], m.offset+int64(page-m.start)) // zeros follow its end
			if f.process.pastEndOfFile(page) || f.process.memory.Read(page, inMemory[:]) == nil && inMemory == inFile {
				parts = append(parts, m.within(page, page+riscv.PageSize))
			}
		}
	}
	return parts
}

// trackEnd comes before a change to the file, and returns what moves the guard past its end afterwards.
func (f *regular) trackEnd() func() {
	p := f.process
	if len(p.files.byFile[f.node]) == 0 {
		return func() {}
	}
	old := int64(pageUp(uint64(f.size())))
	return func() {
		now := int64(pageUp(uint64(f.size())))
		p.guardEnds(p.files.of(f.node, min(old, now), max(old-now, now-old)))
	}
}

func (f *regular) resize(size int64) errno.Errno {
	if !f.mayReach(uint64(size)) {
		return errno.EFBIG
	}
	p, old := f.process, f.size()
	defer f.trackEnd()()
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
