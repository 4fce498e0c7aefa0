package linux

import (
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

const usualDescriptors, maxDescriptors = 1024, 4096

// The flags of open.
const (
	readOnly     = 0
	writeOnly    = 1
	readWrite    = 2
	accessMode   = 3
	oCreate      = 0x40
	oExclusive   = 0x80
	oTruncate    = 0x200
	oAppend      = 0x400
	oNonblock    = 0x800
	oDirectory   = 0x10000
	oNoFollow    = 0x20000
	oCloseOnExec = 0x80000
	oPath        = 0x200000
	oTemporary   = 0x400000
)

// file is anything that a descriptor can stand for. Where it would have to wait, it returns EAGAIN.
type file interface {
	read(data []byte) (int, errno.Errno)
	write(data []byte) (int, errno.Errno)
	// poll says what would not wait now, with a number that is new whenever there is news.
	poll() (events, int)
	close()
}

// inert gives a file the methods that it has no use for.
type inert struct{}

func (inert) read([]byte) (int, errno.Errno)  { return 0, errno.EINVAL }
func (inert) write([]byte) (int, errno.Errno) { return 0, errno.EINVAL }
func (inert) poll() (events, int)             { return readable | writable, 0 }
func (inert) close()                          {}

// description is an open file, which descriptors and mappings may share.
type description struct {
	file
	opened     sandbox.Info
	flags      uint64
	lock       lockKind
	references int
}

func (d *description) canRead() bool  { return d.flags&accessMode != writeOnly && d.flags&oPath == 0 }
func (d *description) canWrite() bool { return d.flags&accessMode != readOnly }

func (d *description) info() sandbox.Info {
	info := d.opened
	if f, ok := d.file.(*regular); ok {
		info.Size = f.size()
	}
	return info
}

func (d *description) drop() {
	if d.references--; d.references == 0 {
		d.close()
	}
}

type descriptor struct {
	open        *description // nil if the number is free
	closeOnExec bool
}

// description returns what a descriptor stands for.
func (p *Process) description(fd uint64) *description {
	insist(uint32(fd) < uint32(len(p.descriptors)) && p.descriptors[uint32(fd)].open != nil, errno.EBADF)
	return p.descriptors[uint32(fd)].open
}

// install gives a new file the lowest free descriptor, or closes it if there is none.
func (p *Process) install(f file, info sandbox.Info, flags uint64) result {
	d := &description{file: f, opened: info, flags: flags & (accessMode | oAppend | oNonblock | oPath), references: 1}
	defer d.drop()
	return p.duplicate(d, 0, flags&oCloseOnExec != 0)
}

// newPipeInfo describes a pipe, or anything else that lives only in the kernel.
func (p *Process) newPipeInfo() sandbox.Info { return p.tree.Unnamed(sandbox.Pipe, 0o600) }

func (p *Process) duplicate(d *description, lowest int, closeOnExec bool) result {
	for fd := lowest; fd < int(p.limits[limitDescriptors].Soft); fd++ {
		for fd >= len(p.descriptors) {
			p.descriptors = append(p.descriptors, descriptor{})
		}
		if p.descriptors[fd].open == nil {
			p.descriptors[fd] = descriptor{d, closeOnExec}
			d.references++
			return result(fd)
		}
	}
	return fail(errno.EMFILE)
}

func (p *Process) release(fd int) {
	if fd < len(p.descriptors) && p.descriptors[fd].open != nil {
		p.descriptors[fd].open.drop()
		p.descriptors[fd] = descriptor{}
	}
}

func (p *Process) close(a args) result {
	p.description(a[0])
	p.release(int(uint32(a[0])))
	return 0
}

func (p *Process) closeRange(a args) result {
	const onlyOnExec = 4
	first, last := uint32(a[0]), uint32(a[1])
	insist(first <= last, errno.EINVAL)
	for fd := range p.descriptors {
		if uint32(fd) < first || uint32(fd) > last {
			continue
		}
		if p.descriptors[fd].closeOnExec = true; a[2]&onlyOnExec == 0 {
			p.release(fd)
		}
	}
	return 0
}

func (p *Process) dup(a args) result { return p.duplicate(p.description(a[0]), 0, false) }

func (p *Process) dup3(a args) result {
	d, to := p.description(a[0]), uint32(a[1])
	insist(uint64(to) < p.limits[limitDescriptors].Soft, errno.EBADF)
	insist(to != uint32(a[0]), errno.EINVAL)
	p.release(int(to))
	return p.duplicate(d, int(to), a[2]&oCloseOnExec != 0)
}
