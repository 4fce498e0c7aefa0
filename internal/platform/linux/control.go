package linux

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

func (p *Process) fcntl(a args) result {
	const (
		dupFD, getFD, setFD, getFlags, setFlags, getLock, setLock, awaitLock = 0, 1, 2, 3, 4, 5, 6, 7
		dupFDCloseOnExec, setPipeSize, getPipeSize                           = 1030, 1031, 1032
		getOwnLock, setOwnLock, awaitOwnLock                                 = 36, 37, 38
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
	case getLock, getOwnLock: // there is no other process to hold one
		store(p, a[2], unlocked)
	case setLock, awaitLock, setOwnLock, awaitOwnLock:
	case getPipeSize, setPipeSize:
		pipe := pipeOf(d)
		if command == setPipeSize {
			pipe.resize(uint32(a[2]))
		}
		return result(pipe.capacity)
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
		counter, ok := d.file.(*perfCounter)
		insist(ok, errno.ENOTTY)
		return p.controlCounter(counter, request, a[2])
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
