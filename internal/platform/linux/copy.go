package linux

import "github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"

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

// upTo returns the transfer of count bytes, or of as many as are left.
func (source copyEnd) upTo(count uint64) *transfer {
	return &transfer{spans: []span{{Size: min(count, uint64(max(0, source.unread())))}}}
}

// copyFrom goes on with a transfer until either end stops it. The source's offset passes only what was written.
func (p *Process) copyFrom(source copyEnd, write mover, t *transfer) (failure errno.Errno) {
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
	return failure
}

func (p *Process) sendfile(a args) result {
	out, in := p.description(a[0]), p.description(a[1])
	insist(in.canRead() && out.canWrite(), errno.EBADF)
	insist(out.flags&oAppend == 0, errno.EINVAL)
	source := p.copyEnd(in, a[2])
	t := source.upTo(a[3])
	return p.awaitRoom(out, t, func() errno.Errno {
		if failure := p.copyFrom(source, out.write, t); t.done == 0 {
			return failure
		}
		return 0 // unlike write, it waits only for its first byte
	})
}

func (p *Process) copyFileRange(a args) result {
	in, out := p.description(a[0]), p.description(a[2])
	insist(uint32(a[5]) == 0, errno.EINVAL)
	source, target := p.copyEnd(in, a[1]), p.copyEnd(out, a[3])
	insist(in.canRead() && out.canWrite() && out.flags&oAppend == 0, errno.EBADF)
	t, apart := source.upTo(a[4]), max(source.offset-target.offset, target.offset-source.offset)
	insist(source.node != target.node || t.spans[0].Size <= uint64(apart), errno.EINVAL)
	failure := p.copyFrom(source, target.write, t)
	storeIfAsked(p, target.offsetAt, target.offset)
	return t.outcome(failure)
}
