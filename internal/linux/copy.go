package linux

import (
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/linux/errno"
)

// copyEnd is one end of a copy between descriptors.
type copyEnd struct {
	*regular
	offsetAt uint64 // where the guest keeps the offset, or zero if it is the description's
}

func (p *Process) copyEnd(d *description, offsetAt uint64) copyEnd {
	f, ok := d.file.(*regular)
	insist(ok, errno.EINVAL)
	if offsetAt != 0 {
		f = viewAt(d, load[uint64](p, offsetAt))
	}
	return copyEnd{f, offsetAt}
}

// copyFrom moves up to count bytes. The source's offset passes only those that were written.
func (p *Process) copyFrom(source copyEnd, write mover, count uint64) result {
	t, failure := transfer{spans: []span{{Size: min(count, uint64(max(0, source.unread())))}}}, errno.Errno(0)
	for _, data := t.next(p); len(data) > 0; _, data = t.next(p) {
		var got, put int
		if got, failure = source.read(data); got > 0 {
			put, failure = write(data[:got])
		}
		source.offset -= int64(got - put)
		if t.advance(put); put < len(data) {
			break
		}
	}
	storeIfAsked(p, source.offsetAt, source.offset)
	return t.outcome(failure)
}

func (p *Process) sendfile(a args) result {
	out, in, writer := p.description(a[0]), p.description(a[1]), p.current
	insist(in.canRead() && out.canWrite(), errno.EBADF)
	insist(out.flags&oAppend == 0, errno.EINVAL)
	source := p.copyEnd(in, a[2])
	return p.block(wait{what: "room to write", deadline: event.Never, restartable: true, try: func() (result, bool) {
		r := p.copyFrom(source, out.write, a[3])
		if r == fail(errno.EPIPE) {
			enqueue(&writer.pending, siginfo{Signal: sigPipe, Detail: fromSelf})
		}
		return r, r != fail(errno.EAGAIN) || out.flags&oNonblock != 0
	}})
}

func (p *Process) copyFileRange(a args) result {
	in, out := p.description(a[0]), p.description(a[2])
	insist(uint32(a[5]) == 0, errno.EINVAL)
	source, target := p.copyEnd(in, a[1]), p.copyEnd(out, a[3])
	insist(in.canRead() && out.canWrite() && out.flags&oAppend == 0, errno.EBADF)
	count, apart := min(a[4], uint64(max(0, source.unread()))), max(source.offset-target.offset, target.offset-source.offset)
	insist(source.node != target.node || count <= uint64(apart), errno.EINVAL)
	r := p.copyFrom(source, target.write, count)
	storeIfAsked(p, target.offsetAt, target.offset)
	return r
}
