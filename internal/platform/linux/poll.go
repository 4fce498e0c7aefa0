package linux

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

// events are the bits that poll and epoll share, and epoll's own.
type events uint32

const (
	readable      events = 0x1
	writable      events = 0x4
	broken        events = 0x8
	hungUp        events = 0x10
	notOpen       events = 0x20
	oneShot       events = 1 << 30
	edgeTriggered events = 1 << 31

	unmaskable = broken | hungUp
)

func (e events) when(condition bool) events {
	if condition {
		return e
	}
	return 0
}

func (p *Process) eventsOf(fd int32) events {
	if int(fd) >= len(p.descriptors) || p.descriptors[fd].open == nil {
		return notOpen
	}
	ready, _ := p.descriptors[fd].open.poll()
	return ready
}

func (p *Process) ppoll(a args) result {
	type pollfd struct {
		FD            int32
		Wanted, Ready uint16
	}
	insist(a[1] <= maxDescriptors, errno.EINVAL)
	fds := make([]pollfd, a[1])
	for i := range fds {
		fds[i] = load[pollfd](p, a[0]+8*uint64(i))
	}
	deadline := p.deadlineAfter(a[2])
	p.maskDuringCall(a[3])
	return p.block(wait{what: "a descriptor or a signal", deadline: deadline, try: func() (count result, done bool) {
		for i, fd := range fds {
			if fds[i].Ready = 0; fd.FD >= 0 {
				fds[i].Ready = uint16(p.eventsOf(fd.FD) & (events(fd.Wanted) | unmaskable | notOpen))
			}
			if fds[i].Ready != 0 {
				count++
			}
		}
		store(p, a[0], fds)
		return count, count > 0
	}})
}

func (p *Process) pselect6(a args) result {
	insist(uint32(a[0]) <= maxDescriptors, errno.EINVAL)
	limit, sets, deadline := int32(a[0]), a[1:4], p.deadlineAfter(a[4])
	var wanted [3][]uint64
	for i, address := range sets {
		for word := uint64(0); address != 0 && word*64 < uint64(limit); word++ {
			wanted[i] = append(wanted[i], load[uint64](p, address+8*word))
		}
	}
	if a[5] != 0 {
		p.maskDuringCall(load[uint64](p, a[5]))
	}
	interrupted := func() result {
		p.storeTimeLeft(a[4], deadline)
		return fail(errno.EINTR)
	}
	return p.block(wait{what: "a descriptor or a signal", deadline: deadline, interrupted: interrupted, try: func() (count result, done bool) {
		var ready [3][]uint64
		for i, satisfying := range [3]events{readable | unmaskable, writable | broken, 0} {
			ready[i] = make([]uint64, len(wanted[i]))
			for fd := range min(limit, int32(64*len(wanted[i]))) {
				if bit := uint64(1) << (fd % 64); wanted[i][fd/64]&bit != 0 {
					insist(p.eventsOf(fd) != notOpen, errno.EBADF)
					if p.eventsOf(fd)&satisfying != 0 {
						ready[i][fd/64] |= bit
						count++
					}
				}
			}
		}
		if done = count > 0 || deadline <= p.machine.Now(); done {
			for i, address := range sets {
				storeIfAsked(p, address, ready[i])
			}
			p.storeTimeLeft(a[4], deadline)
		}
		return count, done
	}})
}

// storeTimeLeft updates the timeout of select, as a loop that calls it again expects. As in Linux, it may be read-only.
func (p *Process) storeTimeLeft(address uint64, deadline event.Picoseconds) {
	if deadline != event.Never {
		p.attempt(func() (result, bool) {
			store(p, address, toTimespec(max(0, deadline-p.machine.Now())))
			return 0, true
		})
	}
}

type epollEvent struct {
	Events events
	_      uint32
	Data   uint64
}

type interest struct {
	epollEvent
	fd       uint32
	open     *description
	reported int // the file's count of news when it was last reported
}

type epoll struct {
	inert
	interests []*interest
}

func (p *Process) epollCreate1(a args) result {
	return p.install(&epoll{}, p.newPipeInfo(), a[0]&oCloseOnExec|readWrite)
}

func (p *Process) epollAt(fd uint64) *epoll {
	e, ok := p.description(fd).file.(*epoll)
	insist(ok, errno.EINVAL)
	e.interests = slices.DeleteFunc(e.interests, func(in *interest) bool { return in.open.references == 0 })
	return e
}

func (p *Process) epollCtl(a args) result {
	const add, remove, modify = 1, 2, 3
	e, d, fd := p.epollAt(a[0]), p.description(a[2]), uint32(a[2])
	switch d.file.(type) {
	case *regular, *folder, *device, *epoll:
		return fail(errno.EPERM)
	}
	i := slices.IndexFunc(e.interests, func(in *interest) bool { return in.fd == fd && in.open == d })
	switch a[1] {
	case add:
		insist(i < 0, errno.EEXIST)
		e.interests = append(e.interests, &interest{load[epollEvent](p, a[3]), fd, d, -1})
	case modify:
		insist(i >= 0, errno.ENOENT)
		e.interests[i] = &interest{load[epollEvent](p, a[3]), fd, d, -1}
	case remove:
		insist(i >= 0, errno.ENOENT)
		e.interests = slices.Delete(e.interests, i, i+1)
	default:
		return fail(errno.EINVAL)
	}
	return 0
}

func (p *Process) epollPwait(a args) result {
	e, most, deadline := p.epollAt(a[0]), int(int32(a[2])), event.Never
	insist(most > 0, errno.EINVAL)
	if milliseconds := int32(a[3]); milliseconds >= 0 {
		deadline = later(p.machine.Now(), event.Picoseconds(milliseconds)*event.Millisecond)
	}
	p.maskDuringCall(a[4])
	return p.block(wait{what: "an epoll event", deadline: deadline, try: func() (result, bool) {
		found := e.harvest(most)
		store(p, a[1], found)
		return result(len(found)), len(found) > 0
	}})
}

func (e *epoll) harvest(most int) []epollEvent {
	var found []epollEvent
	for _, in := range e.interests {
		ready, count := in.open.poll()
		ready &= in.Events | unmaskable
		spent := in.Events&oneShot != 0 && in.reported >= 0 || in.Events&edgeTriggered != 0 && in.reported == count
		if ready != 0 && !spent && in.open.references > 0 && len(found) < most {
			found = append(found, epollEvent{Events: ready, Data: in.Data})
			in.reported = count
		}
	}
	return found
}
