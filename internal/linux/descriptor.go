package linux

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/linux/sandbox"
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

func (p *Process) fcntl(a args) result {
	const (
		dupFD, getFD, setFD, getFlags, setFlags, getLock, setLock, awaitLock = 0, 1, 2, 3, 4, 5, 6, 7
		dupFDCloseOnExec, setPipeSize, getPipeSize                           = 1030, 1031, 1032
		changeable                                                           = oAppend | oNonblock
		unlocked                                                             = int16(2)
	)
	d := p.description(a[0])
	switch command, entry := int32(a[1]), &p.descriptors[uint32(a[0])]; command {
	case dupFD, dupFDCloseOnExec:
		insist(uint64(uint32(a[2])) < p.limits[limitDescriptors].Soft, errno.EINVAL)
		return p.duplicate(d, int(uint32(a[2])), command == dupFDCloseOnExec)
	case getFD:
		if entry.closeOnExec {
			return 1
		}
	case setFD:
		entry.closeOnExec = a[2]&1 != 0
	case getFlags:
		return result(d.flags)
	case setFlags:
		d.flags = d.flags&^changeable | a[2]&changeable
	case getLock: // there is no other process to hold one
		store(p, a[2], unlocked)
	case setLock, awaitLock:
	case getPipeSize, setPipeSize:
		insist(command == getPipeSize || uint32(a[2]) <= pipeCapacity, errno.EPERM)
		return pipeCapacity
	default:
		return fail(errno.EINVAL)
	}
	return 0
}

// ioctl knows no terminal, so that a program buffers alike wherever its output goes.
func (p *Process) ioctl(a args) result {
	const waiting, setNonblocking, keepOnExec, closeOnExec = 0x541b, 0x5421, 0x5450, 0x5451
	switch d, request := p.description(a[0]), uint32(a[1]); request {
	case setNonblocking:
		if d.flags &^= oNonblock; load[int32](p, a[2]) != 0 {
			d.flags |= oNonblock
		}
	case keepOnExec, closeOnExec:
		p.descriptors[uint32(a[0])].closeOnExec = request == closeOnExec
	case waiting:
		f, ok := d.file.(interface{ unread() int64 })
		insist(ok, errno.ENOTTY)
		store(p, a[2], int32(f.unread()))
	default:
		return fail(errno.ENOTTY)
	}
	return 0
}

// accepted answers a call on a descriptor that has nothing to do here: a flush or advice.
func (p *Process) accepted(a args) result {
	p.description(a[0])
	return 0
}

type lockKind uint32

const sharedLock, exclusiveLock, noLock lockKind = 1, 2, 8

// flock's locks belong to descriptions, so one process can be its own rival.
func (p *Process) flock(a args) result {
	const noWaiting = 4
	d, wanted := p.description(a[0]), lockKind(a[1]&^noWaiting)
	insist(wanted == sharedLock || wanted == exclusiveLock || wanted == noLock, errno.EINVAL)
	if d.lock = 0; wanted == noLock {
		return 0
	}
	return p.block(wait{what: "a file's lock", deadline: event.Never, restartable: true, try: func() (result, bool) {
		for _, other := range p.descriptors {
			if o := other.open; o != nil && o.opened.Node == d.opened.Node && o.lock != 0 && max(o.lock, wanted) == exclusiveLock {
				return fail(errno.EAGAIN), a[1]&noWaiting != 0
			}
		}
		d.lock = wanted
		return 0, true
	}})
}
