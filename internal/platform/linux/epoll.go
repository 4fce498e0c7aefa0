package linux

import (
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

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
	case *regular, *folder, *device:
		return fail(errno.EPERM)
	}
	insist(d.file != file(e), errno.EINVAL)
	i := slices.IndexFunc(e.interests, func(in *interest) bool { return in.fd == fd && in.open == d })
	switch a[1] {
	case add:
		insist(i < 0, errno.EEXIST)
		e.interests = append(e.interests, &interest{load[epollEvent](p, a[3]), fd, d, -1})
		if _, nests := d.file.(*epoll); nests && p.epollsNestTooDeep() {
			e.interests = e.interests[:len(e.interests)-1]
			return fail(errno.ELOOP)
		}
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

// epollsNestTooDeep also finds a cycle, which is endlessly deep.
func (p *Process) epollsNestTooDeep() bool {
	const deepest = 5
	level := map[*epoll]bool{}
	for _, d := range p.descriptors {
		if d.open != nil {
			if e, ok := d.open.file.(*epoll); ok {
				level[e] = true
			}
		}
	}
	for range deepest {
		below := map[*epoll]bool{}
		for e := range level {
			for _, in := range e.interests {
				if inner, ok := in.open.file.(*epoll); ok {
					below[inner] = true
				}
			}
		}
		level = below
	}
	return len(level) > 0
}

// due returns the events that are to be reported now, and the file's count of news.
func (in *interest) due() (events, int) {
	if in.open.references == 0 {
		return 0, 0
	}
	ready, news := in.open.events()
	spent := in.Events&oneShot != 0 && in.reported >= 0 || in.Events&edgeTriggered != 0 && in.reported == news
	return (ready & (in.Events | unmaskable)).when(!spent), news
}

func (e *epoll) poll() (ready events, news int) {
	for _, in := range e.interests {
		due, count := in.due()
		ready, news = ready|readable.when(due != 0), news+count
	}
	return ready, news
}

// harvest puts what it reports behind the rest, so that a busy file starves no other.
func (e *epoll) harvest(most int) (found []epollEvent) {
	var reported []*interest
	e.interests = slices.DeleteFunc(e.interests, func(in *interest) bool {
		due, news := in.due()
		if due == 0 || len(found) == most {
			return false
		}
		found, reported, in.reported = append(found, epollEvent{Events: due, Data: in.Data}), append(reported, in), news
		return true
	})
	e.interests = append(e.interests, reported...)
	return found
}
