package linux

import (
	"io"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// maxTransfer is the most that Linux moves in one call.
const maxTransfer = 0x7fff_f000

// mover is a file's read or write.
type mover func(data []byte) (int, errno.Errno)

// transfer is a read or a write in progress.
type transfer struct {
	spans []span
	done  int64
}

// next returns where the next chunk lies in the guest, and room for it; the room is empty at the end.
func (t *transfer) next(p *Process) (uint64, []byte) {
	for len(t.spans) > 0 && t.spans[0].Size == 0 {
		t.spans = t.spans[1:]
	}
	if len(t.spans) == 0 {
		return 0, nil
	}
	return t.spans[0].Address, p.chunk(min(t.spans[0].Size, uint64(maxTransfer-t.done)))
}

func (t *transfer) advance(n int) {
	t.spans[0].Address += uint64(n)
	t.spans[0].Size -= uint64(n)
	t.done += int64(n)
}

// outcome is the count so far or, if nothing has moved, the error.
func (t *transfer) outcome(failure errno.Errno) result {
	if t.done > 0 {
		return result(t.done)
	}
	return fail(failure)
}

// fill reads into the guest until its buffers are full or the source runs short.
func (p *Process) fill(spans []span, read mover) result {
	for t := (transfer{spans: spans}); ; {
		address, data := t.next(p)
		if len(data) == 0 {
			return result(t.done)
		}
		if data = data[:p.reachable(address, uint64(len(data)), riscv.Write)]; len(data) == 0 {
			return t.outcome(errno.EFAULT) // before anything is taken from the source
		}
		n, failure := read(data)
		p.reached(p.memory.Write(address, data[:n]))
		if t.advance(n); n < len(data) {
			return t.outcome(failure)
		}
	}
}

// drain writes from the guest until its buffers are empty, or returns the error that stopped it.
func (p *Process) drain(t *transfer, write mover) errno.Errno {
	for {
		address, data := t.next(p)
		if len(data) == 0 {
			return 0
		}
		if data = data[:p.reachable(address, uint64(len(data)), riscv.Read)]; len(data) == 0 {
			return errno.EFAULT
		}
		p.reached(p.memory.Read(address, data))
		n, failure := write(data)
		if t.advance(n); failure != 0 || n == 0 {
			return failure
		}
	}
}

func (p *Process) readSpans(fd uint64, spans []span) result {
	d := p.description(fd)
	insist(d.canRead(), errno.EBADF)
	return p.block(wait{what: "data to read", deadline: event.Never, restartable: true, try: func() (result, bool) {
		r := p.fill(spans, d.read)
		if f, ok := d.file.(interface{ unread() int64 }); r == fail(errno.EFAULT) && ok && f.unread() <= 0 {
			_, failure := d.read(p.chunk(1)) // with nothing to copy, a bad buffer is not noticed
			r = fail(failure)
		}
		return r, r != fail(errno.EAGAIN) || d.flags&oNonblock != 0
	}})
}

func (p *Process) writeSpans(fd uint64, spans []span) result {
	d, t := p.description(fd), &transfer{spans: spans}
	insist(d.canWrite(), errno.EBADF)
	if f, ok := d.file.(*regular); ok && d.flags&oAppend != 0 {
		f.offset = f.size()
	}
	return p.awaitRoom(d, t, func() errno.Errno { return p.drain(t, d.write) })
}

// awaitRoom carries a transfer to a description through. Each try goes as far as it can, and says what stopped it.
func (p *Process) awaitRoom(d *description, t *transfer, try func() errno.Errno) result {
	writer := p.current
	return p.block(wait{
		what: "room to write", deadline: event.Never, restartable: true,
		interrupted: func() result { return t.outcome(errno.EINTR) },
		try: func() (result, bool) {
			failure := try()
			if failure == errno.EPIPE {
				enqueue(&writer.pending, siginfo{Signal: sigPipe, Detail: fromSelf})
			}
			return t.outcome(failure), failure != errno.EAGAIN || d.flags&oNonblock != 0
		},
	})
}

func (p *Process) loadSpans(address, count uint64) []span {
	const most = 1024
	insist(count <= most, errno.EINVAL)
	spans := make([]span, count)
	for i := range spans {
		spans[i] = load[span](p, address+16*uint64(i))
	}
	return spans
}

func (p *Process) read(a args) result   { return p.readSpans(a[0], []span{{a[1], a[2]}}) }
func (p *Process) write(a args) result  { return p.writeSpans(a[0], []span{{a[1], a[2]}}) }
func (p *Process) readv(a args) result  { return p.readSpans(a[0], p.loadSpans(a[1], a[2])) }
func (p *Process) writev(a args) result { return p.writeSpans(a[0], p.loadSpans(a[1], a[2])) }

// viewAt returns a regular file with an offset of its own.
func viewAt(d *description, offset uint64) *regular {
	insist(d.opened.Kind != sandbox.Folder, errno.EISDIR)
	f, ok := d.file.(*regular)
	insist(ok, errno.ESPIPE)
	insist(int64(offset) >= 0, errno.EINVAL)
	view := *f
	view.offset = int64(offset)
	return &view
}

func (p *Process) readSpansAt(fd uint64, spans []span, offset uint64) result {
	d := p.description(fd)
	insist(d.canRead(), errno.EBADF)
	return p.fill(spans, viewAt(d, offset).read)
}

func (p *Process) writeSpansAt(fd uint64, spans []span, offset uint64) result {
	d, t := p.description(fd), &transfer{spans: spans}
	insist(d.canWrite(), errno.EBADF)
	view := viewAt(d, offset)
	if d.flags&oAppend != 0 { // against POSIX, but as in Linux
		view.offset = view.size()
	}
	return t.outcome(p.drain(t, view.write))
}

func (p *Process) pread64(a args) result  { return p.readSpansAt(a[0], []span{{a[1], a[2]}}, a[3]) }
func (p *Process) pwrite64(a args) result { return p.writeSpansAt(a[0], []span{{a[1], a[2]}}, a[3]) }
func (p *Process) preadv(a args) result   { return p.readSpansAt(a[0], p.loadSpans(a[1], a[2]), a[3]) }
func (p *Process) pwritev(a args) result  { return p.writeSpansAt(a[0], p.loadSpans(a[1], a[2]), a[3]) }

func (p *Process) lseek(a args) result {
	const nextData, nextHole = 3, 4
	d, to := p.description(a[0]), int64(a[1])
	var offset *int64
	switch f := d.file.(type) {
	case *regular:
		offset = &f.offset
	case *folder:
		offset = &f.offset
	case *device:
		return 0
	default:
		return fail(errno.ESPIPE)
	}
	switch a[2] {
	case io.SeekStart:
	case io.SeekCurrent:
		to += *offset
	case io.SeekEnd:
		to += d.info().Size
	case nextData, nextHole: // no file has holes
		size := d.info().Size
		if insist(uint64(to) < uint64(size), errno.ENXIO); a[2] == nextHole {
			to = size
		}
	default:
		return fail(errno.EINVAL)
	}
	insist(to >= 0, errno.EINVAL)
	*offset = to
	return result(to)
}
