package linux

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

// events are the bits that poll and epoll share, and epoll's own.
type events uint32

const (
	readable       events = 0x1
	writable       events = 0x4
	broken         events = 0x8
	hungUp         events = 0x10
	notOpen        events = 0x20
	readableNormal events = 0x40
	writableNormal events = 0x100
	oneShot        events = 1 << 30
	edgeTriggered  events = 1 << 31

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
	ready, _ := p.descriptors[fd].open.events()
	return ready
}

// events is poll, with the second names that POSIX has for readable and writable.
func (d *description) events() (events, int) {
	ready, news := d.poll()
	return ready | readableNormal.when(ready&readable != 0) | writableNormal.when(ready&writable != 0), news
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
